-- the collision functions for stock pico-8. `bonk8 export` copies the paragraphs that a game needs, less
-- these comments. each gives what the native one gives, for arguments that the native one accepts.

-- for sprite n: its box at [n], named boxes at [n..":"..name], its box as a tile at [n+.5], and
-- its last column and row at [n+.25]. the export fills in the text
local sheet={}
for s in all(split("BOXES"," ")) do
 s=split(s)
 sheet[deli(s,1)]=s
end

-- an object's box in the world, from its floored position if whole is set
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

-- the pixels that an object's box covers, if there are any
local function pixels(o)
 local l,t,r,b=bounds(o,1)
 if (l and flr(l)<=r and flr(t)<=b) return flr(l),flr(t),flr(r),flr(b)
end

-- whether an object's sprite has a pixel at x,y
local function covers(o,x,y)
 if (not o.spr) return 1
 local n=flr(o.spr)
 local w,h=unpack(sheet[n+.25] or {7,7})
 x-=flr(o.x) y-=flr(o.y)
 if (x<0 or y<0 or x>w or y>h or n!=n&255) return
 x,y=n%16*8+(o.flip_x and w-x or x),n\16*8+(o.flip_y and h-y or y)
 return x|y<128 and sget(x,y)>0
end

-- the flagged tiles that touch a box, by rows: {l,t,r,b,nil,one way}
local function tiles(l,t,r,b,solid,oneway)
 local found,page,w={},@0x5f56,(@0x5f57-1)%256+1
 local pages=page>127 and 256-page or page&208==16 and 16-page%16 or page\16==2 and 64-page or 32
 for y=max(t\8)*8,min(b,(pages*128\(w/2)-1)*8),8 do
  for x=max(l\8)*8,min(r,w*8-8),8 do
   local n=mget(x/8,y/8)
   if fget(n)&(solid|oneway)>0 then
    local i,j,k,m=unpack(sheet[n+.5] or {0,0,7,7})
    i,j,k,m=x+flr(max(i)),y+flr(max(j)),x+flr(min(k,7)),y+flr(min(m,7))
    if (max(i,l)<=min(k,r) and max(j,t)<=min(m,b)) add(found,{i,j,k,m,nil,fget(n)&solid==0})
   end
  end
 end
 return found
end

-- the boxes of a list's objects, but for one: {l,t,r,b,object,one way}
local function listed(list,skip)
 local found={}
 for i=1,list and #list or 0 do
  local o=list[i]
  if o and not rawequal(o,skip) then
   local l,t,r,b=pixels(o)
   if (l) add(found,{l,t,r,b,o,o.oneway})
  end
 end
 return found
end

local function overlap(a,b,mode)
 local l,t,r,d=bounds(a,mode)
 local i,j,k,m=bounds(b,mode)
 if (not l or not i or t>m or j>d or l>k or i>r) return false
 if (mode!="pixel") return true
 for y=flr(max(t,j)),min(d,m) do
  for x=flr(max(l,i)),min(r,k) do
   if (covers(a,x,y) and covers(b,x,y)) return true
  end
 end
 return false
end

collided=overlap

function hbfirst(a,list,mode)
 for i=1,#list do
  local b=list[i]
  if (b and not rawequal(a,b) and overlap(a,b,mode)) return b,i
 end
 return nil
end

function hball(a,list,mode)
 local found={}
 for i=1,#list do
  local b=list[i]
  if (b and not rawequal(a,b) and overlap(a,b,mode)) add(found,b)
 end
 return found
end

function hbpairs(as,bs,mode)
 if (type(bs)=="string") bs,mode=nil,bs
 local list,boxes,found,n=bs or as,{},{},0
 for i=1,#list do
  boxes[i]=list[i] and {bounds(list[i],mode)} or {}
 end
 for i=1,#as do
  local a,l,t,r,d=as[i]
  if (a) l,t,r,d=bounds(a,mode)
  for j=bs and 1 or i+1,l and #list or 0 do
   local h=boxes[j]
   if (h[1] and h[1]<=r and h[3]>=l and h[2]<=d and h[4]>=t and not rawequal(a,list[j])) add(found,{a,list[j]})
  end
 end
 return function()
  while n<#found do
   n+=1
   local a,b=unpack(found[n])
   if (count(as,a)>0 and count(list,b)>0 and overlap(a,b,mode)) return a,b
  end
 end
end

function hbmap(a,flags)
 local l,t,r,b=pixels(a)
 local h=l and tiles(l,t,r,b,flr(flags),0)[1]
 if (h) return h[1]\8,h[2]\8
 return nil
end

function hbmove(a,dx,dy,solid,oneway,list)
 local box,walls,normal,other={pixels(a)},{},{0,0},{}
 local l,t,r,b=unpack(box)
 local d,moved,u,v={dx,dy},{0,0},flr(a.x%1+dx),flr(a.y%1+dy)
 if l then
  walls=listed(list,a)
  for h in all(tiles(l+min(u)-1,t+min(v)-1,r+max(u)+1,b+max(v)+1,flr(solid or 1),flr(oneway))) do
   add(walls,h)
  end
 end
 -- stops axis i if a wall is flush ahead; else takes a step of that length
 local function step(i,length)
  local s,j=sgn(d[i]),3-i
  if (normal[i]!=0 or d[i]==0) return
  for h in all(walls) do
   if (s>0 and h[i]-1==box[i+2] or s<0 and h[i+2]+1==box[i])
   and h[j]<=box[j+2] and h[j+2]>=box[j] and (not h[6] or s*i==2) then
    normal[i],other[i]=-s,h[5]
    return
   end
  end
  s*=length
  box[i]+=s box[i+2]+=s moved[i]+=s
 end
 if l then
  step(1,0) step(2,0)
  u,v=abs(u),abs(v)
  local e,across,down=v/2-u/2,u,v
  while across|down>0 do
   if e<=0 then step(1,1) e+=v across-=1 else step(2,1) e-=u down-=1 end
  end
 end
 a.x=normal[1]==0 and a.x+dx or flr(a.x)+moved[1]
 a.y=normal[2]==0 and a.y+dy or flr(a.y)+moved[2]
 return normal[1],normal[2],other[2] or other[1]
end

function hbray(x0,y0,x1,y1,flags,list)
 x0,y0,x1,y1=flr(x0),flr(y0),flr(x1),flr(y1)
 local n,up,objects=max(abs(x1-x0),abs(y1-y0)),y1<y0,listed(list)
 if (up) x0,y0,x1,y1=x1,y1,x0,y0
 for i=0,n do
  if (up) i=n-i
  local x,y=flr(x0+.5+(x1-x0)/n*i),flr(y0+.5+(y1-y0)/n*i)
  for h in all(objects) do
   if (x>=h[1] and x<=h[3] and y>=h[2] and y<=h[4]) return x,y,h[5]
  end
  if (tiles(x,y,x,y,flr(flags or 1),0)[1]) return x,y,nil
 end
 return nil
end

function hbget(a,name)
 local l,t,r,b=bounds(type(a)=="table" and a or {x=0,y=0,spr=a,hb=name})
 if (l) return l,t,r,b
 return nil
end

function hbset(n,l,t,r,b,name)
 n,l=flr(n),{l,t,r,b}
 if name then sheet[n..":"..name]=l else sheet[n],sheet[n+.5]=l,l end
end

function hbdraw(a,colour)
 local l,t,r,b=bounds(a,1)
 if (l) rect(l,t,r,b,colour or @0x5f25)
end
