pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a digest of what every function gives for random arguments. The answers are from the exported cart on PICO-8.
-- A parameter is a seed, and makes it print each result.
if (stat(6)!="") srand(stat(6))
function int(low,high) return low+flr(rnd(high-low+1)) end
function number(limit) return rnd{int(-limit,limit),rnd(2*limit)-limit} end
function maybe(v) if (rnd()<.5) return v end
function box()
 local x,y=number(4),number(4)
 return x,y,x+abs(number(9)),y+abs(number(9))
end

-- sprites 0 to 7 are sparse, and tiles 1 to 7 have their own number as flags
for i=1,200 do sset(int(0,63),int(0,15),int(1,15)) end
for n=1,7 do fset(n,n) end
for i=1,40 do mset(int(0,11),int(0,11),int(1,7)) mset(int(122,127),int(58,63),int(1,7)) end
places={{0,0},{40,40},{40,40},{1000,490},{-32000,32000}}

function object(spread)
 local o={x=at[1]+number(spread),y=at[2]+number(spread),spr=rnd{0,1,2,3.5,4,5,6,7,-1},flip_x=maybe(0),flip_y=maybe(true)}
 local kind,x1,y1,x2,y2=int(1,7),box()
 if (kind==1) o.hb={x1,y1,x2,y2}
 if (kind==2) o.hb,o.spr={x1=x1,y1=y1,x2=x2,y2=y2}
 if (kind==3) o.hb="sword"
 o.oneway=maybe(maybe(true))
 return kind==4 and setmetatable({},{__index=o}) or o
end
function list(n,spread)
 local objects={}
 for i=1,int(0,n) do add(objects,object(spread)).id=i end
 return objects
end
function mode() return maybe(rnd{"screen","pixel"}) end

function note(...)
 local line=select("#",...)..":"
 for i=1,select("#",...) do
  local v=select(i,...)
  line..=" "..tostr(type(v)=="table" and v.id or v,1)
 end
 if (stat(6)!="") printh(line)
 for i=1,#line do digest=(digest<<>5)+ord(line,i) end
end
function try(label,times,f)
 digest=0
 for i=1,times do at=rnd(places) f() end
 printh(label.." "..tostr(digest,1))
end

try("collided",400,function() note(collided(object(5),object(5),mode())) end)
try("at_the_ends",100,function() at={32767,-32768} note(collided(object(9),object(9),maybe"screen")) end)
try("hbfirst",100,function() local l=list(6,9) note(hbfirst(maybe(l[1]) or object(9),l,mode())) end)
try("hball",100,function() local l=list(6,9) note(unpack(hball(maybe(l[2]) or object(9),l,mode()))) end)
try("hbpairs",60,function()
 local as,bs=list(24,16),maybe(list(24,16))
 for a,b in hbpairs(as,bs,mode()) do
  note(a,b)
  if (rnd()<.2) del(as,a)
  if (rnd()<.2) del(bs or as,b)
  if (rnd()<.1) b.x+=9
 end
end)
try("hbmap",300,function() note(hbmap(object(40),int(1,7))) end)
try("hbmove",400,function()
 local a,limit=object(30),rnd{1,4,40}
 note(hbmove(a,number(limit),number(limit),maybe(int(0,3)),maybe(int(0,7)),maybe(list(9,30))))
 note(a.x,a.y)
end)
try("fast",6,function() at={40,40} local a=object(30) note(hbmove(a,number(2000),number(200),7)) note(a.x,a.y) end)
try("hbray",150,function()
 local x,y=unpack(at)
 note(hbray(x+number(50),y+number(50),x+number(50),y+number(50),maybe(int(0,7)),maybe(list(5,30))))
end)
try("hbget",100,function() note(hbget(object(9))) note(hbget(int(-1,8),maybe"sword")) end)
try("hbset",40,function()
 local n,name,x1,y1,x2,y2=int(0,7),maybe"sword",box()
 hbset(n,x1,y1,x2,y2,name)
 note(hbget(n,name)) note(hbmap(object(30),7))
end)
cls()
try("hbdraw",40,function() at={64,64} hbdraw(object(60),maybe(int(1,15))) end)
for address=0x6000,0x7ffc,4 do digest=(digest<<>5)+$address end
printh("screen "..tostr(digest,1))
printh("done")
__gfx__
00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
00000000000000000000000000000000000000000000000007000000000000000000000000000000000000000000000000000000000000000000000000000000
00000000000000000000000000000000000000000070000000000000000000000000000000000000000000000000000000000000000000000000000000000000
00000000000000000000000000000000000000000000700000000000000700000000000000000000000000000000000000000000000000000000000000000000
__meta:hitbox__
1 1 0 6 7
2 0 4 7 9
3 -2 3 12 14 size=2x2
4 0 0 7 7
6 size=2x1
1-3 6 2 14 5 name=sword
