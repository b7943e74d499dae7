pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- waits in every kind of place, and says what that cost

function say(what,...)
 local line=what
 for value in all{...} do line..=" "..tostr(value) end
 printh(line.." t="..t().." cpu="..tostr(stat(1),1))
end
function spin() for i=1,30000 do x=i*i+i*i end for i=1,30000 do x=i end end

function trial(wait)
 local function slow(f) return function(...) wait() return f(...) end end
 local function give(value) return slow(function() return value end) end
 local meta={
  __index=slow(function(_,key) return key==1 and "first" or key=="x" and 3 or nil end),
  __newindex=slow(rawset),__len=give(2),__eq=give(true),__lt=give(false),
  __add=give(5),__unm=give(6),__and=give(7),__concat=give("joined"),__call=give(8),
  __tostring=give("told"),__pairs=slow(function() return next,{9} end)
 }
 local a,b=setmetatable({},meta),setmetatable({},meta)
 say("operators",a.x,#a,a==b,a<b,a<=b,1<=a,a+1,-a,a&1,"<"..a..">",a())
 a.y=4
 for i in slow(function(_,i) if (not i) return 1 end) do say("iterator",i,a.y) end
 say("lists",add(a,"z"),count({b,1,b},a),del({1,b},a)==b,deli(a),#pack(unpack(b)),rnd(b))
 for item in all(b) do say("all",item) end
 for key,value in pairs(b) do say("pairs",key,value) end
 say("text",tostr(b),print(b,0,0))

 local kept={x=0,y=0,hb={0,0,7,7}}
 local thing=setmetatable({},{
  __index=slow(function(self,key) if (key=="hb") rawset(self,key,kept.hb)
   return kept[key] end),
  __newindex=slow(function(_,key,value) kept[key]=value end)
 })
 say("collision",collided(thing,kept),select(2,hbfirst(kept,{{x=99,y=0,hb=kept.hb},thing})),#hball(kept,{thing,thing}))
 hbmove(thing,2,3)
 for p,q in hbpairs({kept},{thing}) do say("pair",q==thing,kept.x,kept.y) end
end

function nested(action)
 local inner=cocreate(function(n) action() return yield(n+1) end)
 local outer=cocreate(function() say("inner",coresume(inner,1)) yield() return coresume(inner,"back") end)
 coresume(outer)
 flip()
 say("outer",coresume(outer))
end

cartdata("everywhere")
local weak=setmetatable({},{__mode="k"})
for wait in all{flip,spin} do
 weak[{}]=wait
 trial(wait)
 nested(function() trial(wait) end)
 dset(0,dget(0)+1)
 cstore(0,0x5e00,4)
end
local yielding=cocreate(function() local a=setmetatable({},{__lt=yield,__concat=yield}) return a<=a,1 ..a end)
for i=1,3 do say("yields",coresume(yielding,i==3 and i)) flip() end
local failing=cocreate(function() local up=1 held=function() return up end tostr(setmetatable({},{__tostring=function() flip() return #up end})) end)
say("fails",coresume(failing))
flip()
?"\^d1\as4cegslow\^2text"
reload(0x4300,0,4)
say("end",held(),costatus(failing),$0x4300,dget(0))
