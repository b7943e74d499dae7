pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a digest of what the rules, hbof, hbsep and hbpush give for random arguments. The answers are from the exported cart on PICO-8.
-- A parameter is a seed, and makes it print each result.
if (stat(6)!="") srand(stat(6))
function int(low,high) return low+flr(rnd(high-low+1)) end
function number(limit) return rnd{int(-limit,limit),rnd(2*limit)-limit} end
function maybe(v) if (rnd()<.5) return v end
function box()
 local x,y=number(4),number(4)
 return x,y,x+abs(number(9)),y+abs(number(9))
end

-- tiles 8 to 13 are masked
for n=1,13 do fset(n,rnd{1,1,1,2,3}) end
for i=1,50 do mset(int(0,11),int(0,11),int(4,13)) end
for x=0,11 do mset(x,7,rnd{4,8,9,10,11}) mset(x,8,4) end
places={{0,0},{40,40},{40,50},{40,50}}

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

function rules(objects)
 return {solid=maybe(rnd{1,1,3}),oneway=maybe(2),list=objects,step=maybe(int(0,3)),nudge=maybe(int(0,4)),nudge_up=maybe(int(0,4))}
end
function move(a,dx,dy,r)
 local nx,ny,other,cells=hbmove(a,dx,dy,r)
 note(nx,ny,other,cells and #cells,a.x,a.y)
 for c in all(cells) do note(c.x,c.y,c.nx,c.ny) end
end

try("hbmap",100,function() note(hbmap(object(40),int(1,3))) end)
try("hbray",50,function() note(hbray(at[1]+number(30),at[2]+number(30),at[1]+number(30),at[2]+number(30),int(1,3))) end)
try("rules",200,function()
 local a,limit=object(30),rnd{1,4,20}
 move(a,maybe(0) or number(limit),number(limit),rules(maybe(list(5,30))))
end)
try("arguments",60,function() local a=object(30) note(hbmove(a,number(9),number(9),1,2,list(5,30))) note(a.x,a.y) end)
try("walks",20,function()
 local a,r,dx={x=int(0,80),y=int(30,48),hb={1,0,int(1,7),int(0,7)}},rules(),number(3)
 move(a,0,20,r)
 for i=1,12 do move(a,dx,rnd{0,.2,1},r) end
end)
try("hbsep",200,function() note(hbsep(object(6),object(6))) end)
try("hbof",60,function()
 local l=list(6,6)
 local a=l[1] or object(6)
 a.spr=int(0,4)
 local sword=hbof(a,"sword")
 a.x+=number(3)
 note(hbget(sword)) note(unpack(hball(sword,l)))
 for p,q in hbpairs({sword},l) do note(p,q) end
 move(sword,number(9),number(9),{list=l})
 note(a.x,a.y)
end)
try("hbpush",120,function()
 local a,l=object(20),list(3,20)
 -- a heap on top of it, and things at its sides
 local x1,y1,x2=hbget(a)
 for i=1,x1 and int(0,5) or 0 do
  add(l,{id=10+i,x=x1+rnd{-4,0,2,x2-x1+1,-8}+rnd(),y=flr(y1)+rnd{0,-4,-4,-8},hb={0,0,3,3}})
 end
 local solids={a}
 for o in all(l) do add(solids,maybe(o)) end
 note(unpack(hbpush(a,maybe(0) or number(6),maybe(0) or number(6),l,maybe(rules(maybe(solids))))))
 note(a.x,a.y)
 for o in all(l) do note(o.x,o.y) end
end)
printh("done")
__gfx__
00000000000000000000000000000000000000000000000007777770000000000000000770000000000000007707700077777777000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000000000007777000000000000000707777077777770000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000000000077777700000000000000007000077777700000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000000000777777770000000000000700070777777000000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000000007777777777000000000770000000077770000000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000000077777777777700000077770000700777700000000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000000777777777777770007777777070000777000000000000000000000000000000
00000000000000000000000000000000000000000000000007777770000000007777777777777777777777770707000070000000000000000000000000000000
__meta:hitbox__
1 1 0 6 7
2 0 4 7 9
3 -2 3 12 14 size=2x2
4 0 0 7 7
6 size=2x1
1-3 6 2 14 5 name=sword
8-12 mask
13 mask=9
