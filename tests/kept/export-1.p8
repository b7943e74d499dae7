pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- old
-- collision, from bonk8
do
local sheet={}
for s in all(split("1,0,0,7,7 1.5,0,0,7,7"," ")) do
 s=split(s)
 sheet[deli(s,1)]=s
end
local function bounds(o,whole)
 local x,y,h,n=o.x,o.y,o.hb,flr(o.spr)
 if (whole) x,y=flr(x),flr(y)
 if (type(h)=="table") return x+(h.x1 or h[1]),y+(h.y1 or h[2]),x+(h.x2 or h[3]),y+(h.y2 or h[4])
 h=sheet[h and n..":"..h or n]
 if h then
  local l,t,r,b=unpack(h)
  local w,h=unpack(sheet[n+.25] or {7,7})
  if (o.flip_x) l,r=w-r,w-l
  if (o.flip_y) t,b=h-b,h-t
  return x+l,y+t,x+r,y+b
 end
end
function hbget(a,name)
 local l,t,r,b=bounds(type(a)=="table" and a or {x=0,y=0,spr=a,hb=name})
 if (l) return l,t,r,b
 return nil
end
end
-->8
x=hbget(1)
__meta:hitbox__
-- exported by bonk8, 2ab52418
1 0 0 7 7
