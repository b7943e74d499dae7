pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- holds every kind of object, and waits in every way.
-- its states name it by its checksum, so it must never change.

function say(...)
 local line=tostr(t(),1).." "..tostr(stat(1),1)
 for i=1,select("#",...) do line..=" "..tostr((select(i,...))) end
 printh(line)
 print(line,0,rnd(120),7)
end

if @0x4300>0 then
 reload(0x4301,0,1)
 cartdata("every_kind")
 say("back",@0x4301,dget(0),dget(1))
 stop("\^1the end",0,0)
end
cartdata("every_kind")
dset(0,1.5)
poke(0,42) cstore(0,0,1)
?"\as9x5c2egc3egc4eg"

-- objects, which are looked at again after the waits
local shared=0
function counter() return function() shared+=1 return shared end end
function closed(n) return function() n+=1 return n end end
long="a string that is too long to be shared by all who spell it"
holes={true,false,-3,0.25,sin,[long..1]=long,[counter]=closed(7),gone={}}
holes[{}]=1 holes[closed(1)]=2
for key in pairs(holes) do if (type(key)=="table") holes[key]=nil
end
stat(0)
weak=setmetatable({kept=holes,lost={}},{__mode="v"})
items,nothing=all{1,2,3},all{}
items()
fresh=cocreate(closed(1))
yielded=cocreate(function(n) opened=function() return n end n+=yield(n) return n end)
finished=cocreate(closed(2))
failed=cocreate(function() return #shared end)
say(coresume(yielded,5)) say(coresume(finished)) say(coresume(failed))
flip()

-- each of these calls `inner` from inside one built-in function or instruction
function via(name,value,inner) return setmetatable({},{[name]=function() inner() return value end}) end
box={x=0,y=0,hb={0,0,7,7}}
function guarded(inner)
 return setmetatable({y=0,hb=box.hb},{__index=function(_,key) if (key=="x") inner() return 1
 end})
end
layers={
 function(inner) say(coresume(cocreate(inner))) end,
 function(inner) say(rnd(via("__index","drawn",inner))) end,
 function(inner) say(tostr(via("__tostring","told",inner))) end,
 function(inner) local a=via("__eq",true,inner) say(count({1,a,a},setmetatable({},getmetatable(a)))) end,
 function(inner) say(all(via("__len",0,inner))()) end,
 function(inner) say(collided(box,guarded(inner))) end,
 function(inner) say(#hball(box,{box,guarded(inner)})) end,
 function(inner) local a=via("__lt",false,inner) say(a<=a) end,
 function(inner) say("<"..via("__concat","joined",inner)) end,
 function(inner) via("__newindex",nil,inner).x=1 end,
 function(inner) say(via("__add",3,inner)+1) end,
 function(inner) for _ in inner do end end,
 function(inner,...) return (function(...) inner() end)(...) end,
}
function through(depth,wait)
 if (depth>#layers) wait() return
 local is_first=true
 layers[depth](function() if (is_first) is_first=false through(depth+1,wait)
 end)
end
through(1,flip)
through(1,function() for i=1,30000 do x=i*i*i*i*i end end)

-- overspends by more than a frame, with no jump at which to wait
function burn() unpack({},1,30000) unpack({},1,30000) unpack({},1,30000) unpack({},1,30000) unpack({},1,30000) end
burn() say("paid")
burn() flip() say("flipped")
burn() yield() say("yielded")
say(#hball(guarded(burn),{box}))
for a,b in hbpairs({box,{x=1,y=1,hb=box.hb},{x=2,y=2,hb=box.hb}}) do say(a.x,b.x) burn() end
burn() _update_framerate() say("judged")
?"\^d1slow"
say("printed")

-- the replay chooses the first item, and then the second while that waits
menuitem(1,"one",function(buttons) for i=1,4 do flip() say("one",buttons) end end)
menuitem(2,"two",function() burn() say("two") return true end)
frames=0
function _update()
 frames+=1
 if (frames==12) burn()
 if frames==20 then
  for key,value in pairs(holes) do say(type(key),type(value)) end
  say(counter()(),holes[counter](),holes[long..1],holes[5](.25),weak.kept==holes,items(),nothing(),opened())
  say(coresume(fresh)) say(coresume(yielded,2)) say(costatus(finished),costatus(failed),trace(failed))
  poke(0x4300,1)
  load("later","home","parameter")
 end
end
function _draw() circfill(rnd(128),rnd(128),3,frames) end
