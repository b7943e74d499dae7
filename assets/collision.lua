-- the collision functions for stock pico-8. `bonk8 export` copies the paragraphs that a game needs, less
-- these comments. each gives what the native one gives, for arguments that the native one accepts.
-- the lines from `if` to `else` or `end` in a comment are for a game that needs that part.

-- for sprite n: its box at [n], named boxes at [n..":"..name], its box as a tile at [n+.5], the
-- boxes of its mask at [n+.75], and its last column and row at [n+.25]. the export fills in the text
local sheet={}
for s in all(split("BOXES"," ")) do
 s=split(s)
 sheet[deli(s,1)]=s
end

-- the object that hbof made this one from
local function owner(o)
 return o and getmetatable(o)==o and o.hbof or o
end

--if hbof
local rawequal=function(a,b)
 return rawequal(owner(a),owner(b))
end
--end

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

-- adds the flagged tiles that touch a box to a list, by rows: {l,t,r,b,nil,one way}
local function tiles(found,l,t,r,b,solid,oneway)
 local page,w=@0x5f56,(@0x5f57-1)%256+1
 local pages=page>127 and 256-page or page&208==16 and 16-page%16 or page\16==2 and 64-page or 32
 for y=max(t&-8),min(b,(pages*128\(w/2)-1)*8),8 do
  for x=max(l&-8),min(r,w*8-8),8 do
   local n=mget(x/8,y/8)
   if fget(n)&(solid|oneway)>0 then
    --if masks
    local pieces=sheet[n+.75] or sheet[n+.5] or {0,0,7,7}
    for p=1,#pieces,4 do
    local i,j,k,m=unpack(pieces,p,p+3)
    --else
    local i,j,k,m=unpack(sheet[n+.5] or {0,0,7,7})
    --end
    i,j,k,m=x+flr(max(i)),y+flr(max(j)),x+flr(min(k,7)),y+flr(min(m,7))
    if (max(i,l)<=min(k,r) and max(j,t)<=min(m,b)) add(found,{i,j,k,m,nil,fget(n)&solid==0})
    --if masks
    end
    --end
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
 local h=l and tiles({},l,t,r,b,flr(flags),0)[1]
 if (h) return h[1]\8,h[2]\8
 return nil
end

-- the first wall that a step of s along axis i would take a box deeper into
--if rules
local function blocker(box,walls,i,s,only)
--else
local function blocker(box,walls,i,s)
--end
 local function ways_out(h,i)
  return box[i+2]-h[i]+1,h[i+2]-box[i]+1
 end
 local j=3-i
 --if rules
 local low,high,first,last=box[j],box[j+2],box[i]+s,box[i+2]+s
 for h in all(only and {only} or walls) do
  if h[j]<=high and h[j+2]>=low and h[i]<=last and h[i+2]>=first then
 --else
 for h in all(walls) do
 --end
  local aside,back,on=min(ways_out(h,j)),ways_out(h,i)
  if (s<0) back,on=on,back
  if aside>0 and back>=0 and back+1<on and (not h[6] or s*i==2 and back==0) then
   if (h[6] or not h[5] and aside*2>box[j+2]-box[j]) return h
   -- a tile that lines up with one that the box is in as deeply is the same wall
   for g in all(walls) do
    if (g[j]==h[j] and not (h[5] or g[5] or g[6]) and min(min(ways_out(g,i)),min(ways_out(g,j)))>=aside) back=aside
   end
   if (aside>back) return h
  end
  --if rules
  end
  --end
 end
end

local function shifted(box,i,s)
 box={unpack(box)}
 box[i]+=s box[i+2]+=s
 return box
end

-- calls step with the axis of each pixel on the line to u,v
local function staircase(u,v,step)
 u,v=abs(u),abs(v)
 local e,across,down=(v-u)/2,u,v
 while across|down>0 do
  if e<=0 then step(1) e+=v across-=1 else step(2) e-=u down-=1 end
 end
end

--if rules
local function move(a,dx,dy,solid,oneway,list)
 local rules,box,d,normal,other,at,walls=type(solid)=="table" and solid,{pixels(a)},{dx,dy},{0,0},{},{}
 if (rules) solid,oneway,list=rules.solid,rules.oneway,rules.list
 local u,v,l,t,r,b=flr(a.x%1+dx),flr(a.y%1+dy),unpack(box)
 local function stop(i,s,h)
  if (h) normal[i],other[i],at[i]=-s,h[5],box
 end
 --if give
 local climb,nudge,nudge_up=0,0,0
 if (rules) climb,nudge,nudge_up=flr(rules.step),flr(rules.nudge),flr(rules.nudge_up)
 if (dy<0) nudge_up=max(nudge,nudge_up) else nudge_up=dy>0 and nudge or 0
 -- the box after the least shift to one side that frees a step
 local function clearance(i,s,side,most)
  local to=box
  for n=1,most do
   if (blocker(to,walls,3-i,side)) return
   to=shifted(to,3-i,side)
   if (not blocker(to,walls,i,s)) return to,n
  end
 end
 --end
 -- stops axis i if it is blocked; else takes a step, unless this is the test before the first
 local function step(i,is_test)
  local s=sgn(d[i])
  if (normal[i]!=0 or d[i]==0) return
  local h,to=blocker(box,walls,i,s),box
  if h then
   --if step
   to=i==1 and clearance(i,s,-1,climb)
   --else
   to=nil
   --end
   --if nudge
   if not to then
    local most=i==1 and nudge or nudge_up
    for side=-1,1,2 do
     if side*d[3-i]>=0 then
      local free,n=clearance(i,s,side,most)
      if (free) to,most=free,n-1
     end
    end
    if (to and is_test and d[3-i]==0) box=to
   end
   --end
   if (not to) return stop(i,s,h)
  end
  if (is_test) return
  box=shifted(to,i,s)
  --if step
  if (climb==0 or normal[2]>=0) return
  -- on the ground: up onto a one-way surface that it has just met, or else down
  to=box
  for n=1,h and 0 or climb do
   if (blocker(to,walls,2,-1)) break
   to=shifted(to,2,-1)
   h=blocker(to,walls,2,1)
   if (h and h[6] and not blocker(shifted(to,1,-s),walls,2,1)) box=to return stop(2,1,h)
  end
  for n=0,climb do
   to=shifted(box,2,n)
   h=blocker(to,walls,2,1)
   if (h) box=to return stop(2,1,h)
  end
  --end
 end
 local x,y,cells=u,v
 if l then
  --if give
  x,y=nudge_up*(abs(v)+1)+1,dx==0 and 1 or (climb+nudge)*(abs(u)+1)+1
  --else
  x,y=1,1
  --end
  walls=tiles(listed(list,a),l+min(u)-x,t+min(v)-y,r+max(u)+x,b+max(v)+y,solid or 1,flr(oneway))
  step(1,1) step(2,1)
  --if step
  if (climb>0 and dy==0) stop(2,1,blocker(box,walls,2,1))
  --end
  staircase(u,v,step)
  x,y=box[1]-l,box[2]-t
 end
 a.x=normal[1]==0 and a.x+dx+x-u or flr(a.x)+x
 a.y=normal[2]==0 and a.y+dy+y-v or flr(a.y)+y
 if (not rules) return normal[1],normal[2],other[2] or other[1]
 for h in all(walls) do
  for i=1,2 do
   if at[i] and not h[5] and blocker(at[i],walls,i,-normal[i],h) then
    cells=cells or {}
    local cell=cells[#cells]
    x,y=h[1]\8,h[2]\8
    if (not cell or cell.x!=x or cell.y!=y) cell=add(cells,{x=x,y=y,nx=0,ny=0})
    cell[i==1 and "nx" or "ny"]=normal[i]
   end
  end
 end
 return normal[1],normal[2],other[2] or other[1],cells
end
--end

--if rules
hbmove=move
--else
function hbmove(a,dx,dy,solid,oneway,list)
 local box,d,normal,other,u,v={pixels(a)},{dx,dy},{0,0},{},flr(a.x%1+dx),flr(a.y%1+dy)
 local l,t,r,b=unpack(box)
 if l then
  local walls=tiles(listed(list,a),l+min(u)-1,t+min(v)-1,r+max(u)+1,b+max(v)+1,solid or 1,flr(oneway))
  -- stops axis i if it is blocked; else takes a step of that length
  local function step(i,length)
   if (d[i]==0) return
   local s=sgn(d[i])
   local h=blocker(box,walls,i,s)
   if (h) d[i],normal[i],other[i]=0,-s,h[5] return
   s*=length
   box[i]+=s box[i+2]+=s
  end
  step(1,0) step(2,0)
  u,v=abs(u),abs(v)
  local e,across,down=(v-u)/2,u,v
  while across|down>0 do
   if e<=0 then step(1,1) e+=v across-=1 else step(2,1) e-=u down-=1 end
  end
 end
 local nx,ny=unpack(normal)
 a.x=nx==0 and a.x+dx or a.x\1+box[1]-l
 a.y=ny==0 and a.y+dy or a.y\1+box[2]-t
 return nx,ny,other[2] or other[1]
end
--end

function hbpush(a,dx,dy,list,rules)
 rules=rules or {}
 local x,y,is_crushed,crushed=a.x,a.y,{},{}
 local function is_solid(o)
  return count(rules.list or {},o)>0
 end
 if pixels(a) then
  staircase(flr(x%1+dx),flr(y%1+dy),function(i)
   local s,has_had_turn=sgn(i==1 and dx or dy),{}
   local u,v=(2-i)*s,(i-1)*s
   -- moves what is in p's way, then p, and then what stands on it
   local function shove(p,is_forced)
    has_had_turn[p]=true
    local walls,riders=listed{p},{}
    for n=1,#list do
     local o=list[n]
     local h=not has_had_turn[o] and listed{o}[1]
     if h and blocker(h,walls,i,-s) and (rawequal(p,a) or v<0 or is_solid(p) or is_solid(o)) then
      shove(o,is_forced)
     elseif h and blocker(h,walls,2,1) then
      add(riders,o)
     end
    end
    if rawequal(p,a) then
     a.x+=u a.y+=v
    elseif select(i,move(p,u,v,rules))!=0 then
     if (is_forced) is_crushed[p]=true
     return
    end
    for o in all(riders) do
     if (not has_had_turn[o]) shove(o)
    end
   end
   shove(a,true)
  end)
 end
 a.x,a.y=x+dx,y+dy
 for i=1,#list do
  if (is_crushed[list[i]]) is_crushed[add(crushed,list[i])]=nil
 end
 return crushed
end

function hbsep(a,b)
 local l,t,r,d=pixels(a)
 local i,j,k,m=pixels(b)
 if (not l or not i or t>m or j>d or l>k or i>r) return nil
 local x,y=r-i>k-l and k-l+1 or i-r-1,d-j>m-t and m-t+1 or j-d-1
 if (abs(x)<abs(y)) return x,0
 return 0,y
end

function hbof(a,name)
 a=owner(a)
 local view={hb=name,hbof=a,__index=a,__newindex=a}
 return setmetatable(view,view)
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
  if (tiles({},x,y,x,y,flr(flags or 1),0)[1]) return x,y,nil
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
