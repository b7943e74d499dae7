-- the collision functions for stock pico-8. each gives what the native one gives, for arguments that the native one
-- accepts. `bonk8 export` copies the paragraphs that a game needs, less these comments.
--
-- a comment with no space after its dashes is a condition. the lines under it go in only for a game that may use
-- those parts, which src/studio/export/parts.rs lists.
--
-- a paragraph that only gives another name to a function is left out, and its users get the first name.
--
-- two habits save cycles: `x&-1` is flr(x), and loops count, as `all` costs over 20 cycles to start.

-- for sprite n: its box at [n], named boxes at [n..":"..name], its last column and row at [n+.25], its box as a tile
-- at [n+.5], and the boxes of its mask at [n+.75]. those of tiles are a pixel larger all round. the export fills in
-- the text
local sheet={}
for entry in all(split("BOXES"," ")) do
 entry=split(entry)
 sheet[deli(entry,1)]=entry
end

-- the object that hbof made this one from
local function owner(o)
 return rawequal(getmetatable(o),o) and rawget(o,"hbof") or o
end

-- whether two objects are one, whatever their __eq says
--if views
local function same(a,b)
 return rawequal(owner(a),owner(b))
end
--else
local same=rawequal
--end

-- an object's box in the world, if it has one. any mode floors its position first
local function bounds(o,mode)
 --if not plain
 local x,y=o.x&-1,o.y&-1
 --else
 local x,y=o.x,o.y
 --if screen
 if (mode) x&=-1 y&=-1
 --end
 --end
 --if own_boxes or names
 local h=o.hb
 --end
 --if own_boxes
 --if names
 if h and type(h)=="table" then
 --elseif sprites
 if h then
 --end
  --if pixel and sprites
  if (mode=="pixel" and o.spr and o.spr&-256!=0) return
  --end
  --if named_edges
  return x+(h.x1 or h[1]),y+(h.y1 or h[2]),x+(h.x2 or h[3]),y+(h.y2 or h[4])
  --else
  return x+h[1],y+h[2],x+h[3],y+h[4]
  --end
 --if sprites
 end
 --end
 --end
 --if sprites
 --if names or sizes
 local n=o.spr&-1
 --end
 --if names
 local box=sheet[h and n..":"..h or n]
 --else
 local box=sheet[o.spr&-1]
 --end
 --if flip_x or flip_y
 if box then
  local l,t,r,b=unpack(box)
  --if flip_x and sizes
  if o.flip_x then
   local last=(sheet[n+.25] or {7})[1]
   l,r=last-r,last-l
  end
  --elseif flip_x
  if (o.flip_x) l,r=7-r,7-l
  --end
  --if flip_y and sizes
  if o.flip_y then
   local last=(sheet[n+.25] or {7,7})[2]
   t,b=last-b,last-t
  end
  --elseif flip_y
  if (o.flip_y) t,b=7-b,7-t
  --end
  return x+l,y+t,x+r,y+b
 end
 --else
 if (box) return x+box[1],y+box[2],x+box[3],y+box[4]
 --end
 --end
end

-- the pixels that an object's box covers, if there are any. the cart's own boxes are whole and never inside out
--if own_boxes or hbset
local function pixels(o)
 local l,t,r,b=bounds(o,1)
 if (l and l&-1<=r and t&-1<=b) return l&-1,t&-1,r&-1,b&-1
end
--elseif plain
local function pixels(o)
 return bounds(o,1)
end
--else
local pixels=bounds
--end

-- gives a function that tells whether an object has a pixel at x,y. one with no sprite has them everywhere
local function shape(o)
 if (not o.spr) return function() return true end
 --if sizes
 local n,left,top=o.spr&-1,o.x&-1,o.y&-1
 local w,h=unpack(sheet[n+.25] or {7,7})
 --else
 local n,left,top,w,h=o.spr&-1,o.x&-1,o.y&-1,7,7
 --end
 local u,v=n%16*8,n\16*8
 return function(x,y)
  x-=left y-=top
  if (x|y|w-x|h-y<0) return
  --if flip_x
  if (o.flip_x) x=w-x
  --end
  --if flip_y
  if (o.flip_y) y=h-y
  --end
  return u+x|v+y<128 and sget(u+x,v+y)>0
 end
end

local function overlap(a,b,mode)
 local al,at,ar,ab=bounds(a,mode)
 local bl,bt,br,bb=bounds(b,mode)
 --if pixel
 if (not (al and bl and at<=bb and bt<=ab and al<=br and bl<=ar)) return false
 if (mode!="pixel") return true
 local in_a,in_b=shape(a),shape(b)
 for y=max(at,bt)&-1,min(ab,bb) do
  for x=max(al,bl)&-1,min(ar,br) do
   if (in_a(x,y) and in_b(x,y)) return true
  end
 end
 return false
 --else
 return al and bl and at<=bb and bt<=ab and al<=br and bl<=ar or false
 --end
end

collided=overlap

-- the first object of a list that a hits, and its index. given a table, it adds them all to that instead
local function search(a,list,mode,found)
 local al,at,ar,ab=bounds(a,mode)
 for i=1,al and #list or 0 do
  local b=list[i]
  if b then
   local bl,bt,br,bb=bounds(b,mode)
   if bl and at<=bb and bt<=ab and al<=br and bl<=ar and not same(a,b)
   --if pixel
   and (mode!="pixel" or overlap(a,b,mode))
   --end
   then
    if (not found) return b,i
    add(found,b)
   end
  end
 end
 return found
end

function hbfirst(a,list,mode)
 return search(a,list,mode)
end

function hball(a,list,mode)
 return search(a,list,mode,{})
end

-- the object that a list had at an index, unless it has been seen to leave. deleting moves things down, so it is looked
-- for that way
local function still_in(list,copy,index)
 local o=copy[index]
 for i=1,o and #list or 0 do
  if (rawequal(list[(index-i)%#list+1],o)) return o
 end
 copy[index]=nil
end

function hbpairs(as,bs,mode)
 --if screen
 if (type(bs)=="string") bs,mode=nil,bs
 --end
 -- the first pass over the second list notes two edges, which settle most pairs of the later ones
 local list,lefts,rights,firsts,found,n=bs or as,{},{},{},{},0
 local seconds=bs and {} or firsts
 for i=1,#as do
  local a=as[i]
  if a then
   local al,at,ar,ab=bounds(a,mode)
   for j=bs and 1 or i+1,al and #list or 0 do
    local left=lefts[j]
    if not left or left<=ar and al<=rights[j] then
     local b=list[j]
     if b then
      local bl,bt,br,bb=bounds(b,mode)
      lefts[j],rights[j]=bl,br
      if (bl and at<=bb and bt<=ab and al<=br and bl<=ar) firsts[i],seconds[j]=a,b add(found,{i,j})
     end
    end
   end
  end
 end
 return function()
  while n<#found do
   n+=1
   local a=still_in(as,firsts,found[n][1])
   local b=a and still_in(list,seconds,found[n][2])
   if (b and not same(a,b) and overlap(a,b,mode)) return a,b
  end
  return nil
 end
end

-- what a box can meet is kept as walls, so that the box itself can be taken for a point at 0,0. a wall is
-- {left,top,right,bottom}: the moves that would put the box flush with each of its sides. between them, they overlap.

-- the walls that the objects of a list, but for one, are to the box l,t,r,b
local function objects(list,skip,l,t,r,b)
 local walls={}
 for i=1,list and #list or 0 do
  local o=list[i]
  if o and not same(o,skip) then
   local ol,ot,o_r,ob=pixels(o)
   --if oneway
   if (ol) add(walls,{ol-r-1,ot-b-1,o_r-l+1,ob-t+1,object=o,oneway=o.oneway})
   --else
   if (ol) add(walls,{ol-r-1,ot-b-1,o_r-l+1,ob-t+1,object=o})
   --end
  end
 end
 return walls
end

-- the tile in a cell, or outside the map one that has no flags
--if outside
local function tile(x,y)
 local n=mget(x,y)
 if (fget(n)==0 or n!=mget(-1)) return n
 -- the map may have any size, but mset does nothing outside it
 mset(x,y,n+1)
 local is_on_map=mget(x,y)!=n
 mset(x,y,n)
 return is_on_map and n or -1
end
--else
local tile=mget
--end

-- adds the walls that flagged tiles are to the box l,t,r,b, by rows, for the cells that it would touch if it grew
-- by so many pixels on each side
local function tiles(walls,l,t,r,b,left,up,right,down,solid,oneway)
 local flags=solid|(oneway or 0)
 for y=t-up&-8,b+down,8 do
  for x=l-left&-8,r+right,8 do
   local n=tile(x>>3,y>>3)
   if fget(n)&flags>0 then
    --if masks
    local edges=sheet[n+.75] or sheet[n+.5] or {-1,-1,8,8}
    --elseif tile_boxes
    local edges=sheet[n+.5] or {-1,-1,8,8}
    --end
    --if tile_boxes
    for i=1,#edges,4 do
     local wall=add(walls,{x+edges[i]-r,y+edges[i+1]-b,x+edges[i+2]-l,y+edges[i+3]-t})
    --else
     local wall=add(walls,{x-r-1,y-b-1,x-l+8,y-t+8})
    --end
     --if oneway
     if (fget(n)&solid==0) wall.oneway=true
     --end
    --if tile_boxes
    end
    --end
   end
  end
 end
 return walls
end

-- the cell of the first flagged tile that touches a box
local function touched(flags,l,t,r,b)
 if (not l) return nil
 --if tile_boxes
 local walls=tiles({},l,t,r,b,0,0,0,0,flags)
 for i=1,#walls do
  local wall=walls[i]
  if (wall[1]<0 and wall[2]<0 and wall[3]>0 and wall[4]>0) return (wall[1]+r+1)\8,(wall[2]+b+1)\8
 end
 --else
 for y=t\8,b>>3 do
  for x=l\8,r>>3 do
   if (fget(tile(x,y))&flags>0) return x,y
  end
 end
 --end
 return nil
end

function hbmap(a,flags)
 return touched(flags,pixels(a))
end

-- whether a flagged tile is on the row of pixels at `at`, or on that column, from first to last
local function any_tile(flags,at,first,last,is_column)
 at>>=3
 for i=first\8,last>>3 do
  if (fget(is_column and tile(at,i) or tile(i,at))&flags>0) return true
 end
end

-- hbmove among tiles that fill their cells. unless the box starts in one, only a step into new cells needs a test
local function move_on_grid(a,dx,dy,solid,oneway)
 --if numerals
 dx+=0 dy+=0
 --end
 --if rules
 if (type(solid)=="table") solid,oneway=solid.solid,solid.oneway
 --end
 solid=solid or 1
 local fraction_x,fraction_y,nx,ny,l,t,r,b=a.x%1,a.y%1,0,0,pixels(a)
 if l then
  local blocked,period,sx,sy,p,q=any_tile,7,sgn(dx),sgn(dy),0,0
  for row=t&-8,b,8 do
   if any_tile(solid,row,l,r) then
    -- it starts in a wall, so every step is tested for whether it goes deeper
    period,blocked=0,function(flags,edge,first,last,is_x)
     local s,span=sy,b-t+8
     if (is_x) s,span=sx,r-l+8
     for line=first&-8,last,8 do
      -- the ways out of each tile are aside, back, and span+1-back on through it
      local aside,is_ahead,is_seam=min(last+1-line,line+8-first)
      for back=(s>0 and edge or ~edge)&7,span,8 do
       if any_tile(solid,edge-back*s,line,line,is_x) then
        if (back*2<span) is_ahead=true
        if (min(back,span+1-back)>=aside) is_seam=true
       --if oneway
       elseif back==0 and any_tile(flags,edge,line,line,is_x) then
        return true
       --end
       end
      end
      -- a box that only grazes a line of tiles may slide along those that it is already as deep in
      if (is_ahead and (aside*2>last-first or not is_seam)) return true
     end
    end
   end
  end
  -- on each axis: the pixel ahead of the box, and a count of steps that calls for a test when its bits of `period` are 0
  --if oneway
  local ahead_x,ahead_y,across,down,ground=l-1,t-1,l,t,solid
  if (dy>0) ahead_y,down,ground=b+1,~b,bor(solid,oneway)
  --else
  local ahead_x,ahead_y,across,down=l-1,t-1,l,t
  if (dy>0) ahead_y,down=b+1,~b
  --end
  if (dx>0) ahead_x,across=r+1,~r
  -- a flush wall blocks at once, even a move of less than a pixel
  if (across&period==0 and dx!=0 and blocked(solid,ahead_x,t,b,true)) nx=-sx
  --if oneway
  if (down&period==0 and dy!=0 and blocked(ground,ahead_y,l,r)) ny=-sy
  --else
  if (down&period==0 and dy!=0 and blocked(solid,ahead_y,l,r)) ny=-sy
  --end
  local u,v=nx==0 and abs(fraction_x+dx&-1) or 0,ny==0 and abs(fraction_y+dy&-1) or 0
  if u>across&period or v>down&period then
   -- a staircase of steps along the line to u,v
   local drift=v-u>>1
   for _=1,u+v do
    if drift>0 then
     drift-=u
     --if oneway
     if ny!=0 or down&period==0 and blocked(ground,ahead_y+q,l+p,r+p) then
     --else
     if ny!=0 or down&period==0 and blocked(solid,ahead_y+q,l+p,r+p) then
     --end
      ny=-sy
     else
      q+=sy down-=1
     end
    else
     drift+=v
     if nx!=0 or across&period==0 and blocked(solid,ahead_x+p,t+q,b+q,true) then
      nx=-sx
     else
      p+=sx across-=1
     end
    end
   end
  end
  if (nx!=0) dx=p-fraction_x
  if (ny!=0) dy=q-fraction_y
 end
 a.x+=dx
 a.y+=dy
 return nx,ny,nil
end

-- hbmove among any walls, a pixel at a time. for an object that is being pushed, `list` has all that it may meet, and
-- `trail` has each push so far as {object,x,y}, with the walls of all that gives way in its field `loose`
--if push
local function move_among_walls(a,dx,dy,solid,oneway,list,trail)
--else
local function move_among_walls(a,dx,dy,solid,oneway,list)
--end
 --if numerals
 dx+=0 dy+=0
 --end
 --if rules
 local rules=type(solid)=="table" and solid
 --if push
 local is_pushed,is_probing=trail
 if (rules) solid,oneway,list=rules.solid,rules.oneway,is_pushed and list or rules.list
 --else
 if (rules) solid,oneway,list=rules.solid,rules.oneway,rules.list
 --end
 --end
 local fraction_x,fraction_y,nx,ny,l,t,r,b=a.x%1,a.y%1,0,0,pixels(a)
 local u,v,other,cells=abs(fraction_x+dx&-1),abs(fraction_y+dy&-1)
 --if list
 local walls=l and objects(list,a,l,t,r,b)
 --else
 local walls=l and {}
 --end
 --if push
 if l and rules and rules.push and not is_pushed then
  trail={loose=objects(rules.push,a,l,t,r,b)}
  for n=1,#trail.loose do add(walls,trail.loose[n]) end
 end
 --end
 --if step or nudge
 local climb,nudge,nudge_y=0,0,0
 if (rules) climb,nudge,nudge_y=flr(rules.step),flr(rules.nudge),flr(rules.nudge_up)
 nudge_y=dy<0 and max(nudge,nudge_y) or dy>0 and nudge or 0
 -- each pixel of the move may bring a shift across it, and so may the test before the first
 local wide,high=nudge_y*(v+1)+1,dx==0 and 1 or (climb+nudge)*(u+1)+1
 if l and tiles(walls,l,t,r,b,wide-min(dx),high-min(dy),wide+ceil(max(dx)),high+ceil(max(dy)),solid or 1,oneway)[1] then
 --else
 if l and tiles(walls,l,t,r,b,-min(dx),-min(dy),ceil(max(dx)),ceil(max(dy)),solid or 1,oneway)[1] then
 --end
  -- the first wall that a step of s along axis i would take the box deeper into, from p on that axis and q on the other
  local function blocker(i,s,p,q,only)
   local j,walls=3-i,walls
   for n=only or 1,only or #walls do
    local wall=walls[n]
    if wall[j]<q and q<wall[j+2] then
     -- the ways out of the wall: back, on through it, and aside
     local back,on=p-wall[i],wall[i+2]-p
     if (s<0) back,on=on,back
     if back>=0 and back+1<on then
      local aside=min(q-wall[j],wall[j+2]-q)
      local blocks=aside>back
      --if oneway
      if wall.oneway then
       blocks=back==0 and i==2 and s>0
      elseif not wall.object then
      --elseif list
      if not wall.object then
      --end
       -- a wall is many tiles, so there is no way aside unless the box only grazes this one
       if (aside*2>(i==1 and b-t or r-l)) return wall
       -- a tile in line with it, which the box is already as deep in, is the same wall
       for n=1,#walls do
        local next_to=walls[n]
        if p-next_to[i]>=aside and next_to[i+2]-p>=aside and next_to[j]==wall[j] and next_to[j+2]-q>=aside then
         if (not (next_to.object or next_to.oneway)) blocks=false
        end
       end
      --if oneway or list
      end
      --end
      --if push
      for n=1,is_probing and wall.object and #trail.loose or 0 do
       if (same(trail.loose[n].object,wall.object)) blocks=false
      end
      --end
      if (blocks) return wall
     end
    end
   end
  end
  -- for each axis: how far the box has gone, and once it is blocked {normal,object,p,q}
  local at,delta,stops={0,0},{dx,dy},{}
  local function stop(i,s,wall)
   if (wall) stops[i]={-s,wall.object,at[i],at[3-i]}
  end
  --if step or nudge
  -- the least shift to one side that frees a step
  local function clearance(i,s,side,most)
   local p,q=at[i],at[3-i]
   for n=1,most do
    if (blocker(3-i,side,q,p)) return
    q+=side
    if (not blocker(i,s,p,q)) return n*side
   end
  end
  --end
  -- stops axis i if it is blocked. else it takes a step, unless this is the test before the first. a probe only gives
  -- the shift that the step would take, if all that gives way were gone
  local function step(i,is_test)
   if (stops[i] or delta[i]==0) return
   local j,s=3-i,sgn(delta[i])
   --if step or nudge or push
   local wall,shift=blocker(i,s,at[i],at[j]),0
   if wall then
    --if step
    shift=i==1 and clearance(i,s,-1,climb)
    --else
    shift=nil
    --end
    --if nudge
    if not shift then
     local most=i==1 and nudge or nudge_y
     for side=-1,1,2 do
      local n=side*delta[j]>=0 and clearance(i,s,side,most)
      if (n) shift,most=n,abs(n)-1
     end
     if (shift and is_test and delta[j]==0) at[j]+=shift
    end
    --end
    --if push
    if (is_probing) return shift
    --end
    if (not shift) return stop(i,s,wall)
   end
   --if push
   if (is_probing) return 0
   --end
   if (is_test) return
   at[i]+=s at[j]+=shift
   --else
   stop(i,s,blocker(i,s,at[i],at[j]))
   if (not (is_test or stops[i])) at[i]+=s
   --end
   --if step
   if (climb==0 or not stops[2] or stops[2][1]>0) return
   -- on the ground: up onto a one-way surface that it has just met, or else down
   local p,q=at[1],at[2]
   --if oneway
   for n=1,wall and 0 or climb do
    if (blocker(2,-1,q-n+1,p)) break
    wall=blocker(2,1,q-n,p)
    if (wall and wall.oneway and not blocker(2,1,q-n,p-s)) at[2]-=n return stop(2,1,wall)
   end
   --end
   for n=0,climb do
    wall=blocker(2,1,q+n,p)
    if (wall) at[2]+=n return stop(2,1,wall)
   end
   --end
  end
  --if push
  if trail then
   local plain_step,others=step,{}
   for n=1,#walls do others[n]=walls[n].object end
   -- undoes all but so many pushes, and has the walls follow their objects
   local function keep(count)
    while #trail>count do
     local o,x,y=unpack(deli(trail))
     o.x,o.y=x,y
    end
    local moved=objects(others,a,l,t,r,b)
    for n=1,#moved do walls[n]=moved[n] end
   end
   -- first pushes all that is in the way. nothing stays pushed if any of that is stuck, or the step is not taken
   function step(i,is_test)
    local s,unmoved=sgn(delta[i]),#trail
    is_probing=true
    local shift=plain_step(i)
    is_probing=false
    for n=1,shift and #others or 0 do
     if blocker(i,s,at[i],at[3-i]+shift,n) then
      local o=others[n]
      add(trail,{o,o.x,o.y})
      if (select(i,move_among_walls(o,s*(2-i),s*(i-1),rules,nil,others,trail))!=0) keep(unmoved) break
      keep(#trail)
     end
    end
    plain_step(i,is_test)
    if (#trail>unmoved and (stops[i] or is_test and not is_pushed)) keep(unmoved)
   end
  end
  --end
  step(1,true) step(2,true)
  --if step
  if (climb>0 and dy==0) stop(2,1,blocker(2,1,at[2],at[1]))
  --end
  local drift=(v-u)/2
  for _=1,u+v do
   if drift>0 then step(2) drift-=u else step(1) drift+=v end
  end
  local side,floor=stops[1],stops[2]
  if side then nx,dx=side[1],at[1]-fraction_x else dx+=at[1]-u*sgn(dx) end
  if floor then ny,dy=floor[1],at[2]-fraction_y else dy+=at[2]-v*sgn(dy) end
  --if list
  other=floor and floor[2] or side and side[2]
  --end
  --if cells
  for n=1,rules and #walls or 0 do
   local wall=walls[n]
   for i=1,2 do
    local stop=stops[i]
    if stop and not wall.object and blocker(i,-stop[1],stop[3],stop[4],n) then
     cells=cells or {}
     local cell,column,row=cells[#cells],(wall[1]+r+1)\8,(wall[2]+b+1)\8
     if (not cell or cell.x!=column or cell.y!=row) cell=add(cells,{x=column,y=row,nx=0,ny=0})
     cell[i==1 and "nx" or "ny"]=stop[1]
    end
   end
  end
  --end
 end
 a.x+=dx
 a.y+=dy
 --if cells
 if (rules) return nx,ny,other,cells
 --end
 return nx,ny,other
end

--if tile_boxes or list or step or nudge or cells
local move=move_among_walls
--else
local move=move_on_grid
--end

hbmove=move

function hbpush(a,dx,dy,list,rules)
 -- the objects are moved as copies, one for each however many lists it is in. the first is a's
 -- no table is used as a key, which would change the order of the game's own pairs()
 local actors,solids,crushed={},{},{}
 local function enrol(list,role)
  for i=1,list and #list or 0 do
   local o,actor=list[i]
   if o and bounds(o,1) then
    for n=1,#actors do
     if (same(actors[n].object,o)) actor=actors[n]
    end
    actor=actor or add(actors,{
     object=o,start_x=o.x+0,start_y=o.y+0,x=o.x+0,y=o.y+0,spr=o.spr,hb=o.hb,
     --if flip_x
     flip_x=o.flip_x,
     --end
     --if flip_y
     flip_y=o.flip_y,
     --end
     --if oneway
     oneway=o.oneway,
     --end
    })
    actor[role]=true
   end
  end
 end
 enrol({a},"is_pusher")
 local pusher=actors[1]
 if (not pusher) a.x+=dx a.y+=dy return crushed
 enrol(list,"is_loose")
 --if push
 enrol(rules and rules.push,"is_loose")
 --end
 --if list
 enrol(rules and rules.list,"is_solid")
 --if push
 enrol(rules and rules.push,"is_solid")
 --end
 for actor in all(actors) do
  if (actor.is_solid) add(solids,actor)
 end
 --end
 --if push
 rules=setmetatable({list=solids,push=false},{__index=rules or nil})
 --else
 rules=setmetatable({list=solids},{__index=rules or nil})
 --end
 -- whether p would block a step of o's, in the direction of s along axis i
 local function meets(p,o,i,s)
  local l,t,r,b=pixels(o)
  local wall=l and objects({p},o,l,t,r,b)[1]
  if (not wall) return
  local back,on=-wall[i],wall[i+2]
  if (s<0) back,on=on,back
  return back>=0 and back+1<on and min(-wall[3-i],wall[5-i])>back and (not p.oneway or back==0 and i==2 and s>0)
 end
 local u,v=abs(pusher.x%1+dx&-1),abs(pusher.y%1+dy&-1)
 local drift=(v-u)/2
 for turn=1,pixels(a) and u+v or 0 do
  local i,step_x,step_y=1,sgn(dx),0
  if drift>0 then i,step_x,step_y=2,0,sgn(dy) drift-=u else drift+=v end
  -- moves what is in p's way, then p, and then what stands on it
  local function shove(p,is_forced)
   p.turn=turn
   local riders={}
   for o in all(actors) do
    if o.is_loose and o.turn!=turn then
     if (p==pusher or step_y<0 or p.is_solid or o.is_solid) and meets(p,o,i,-step_x-step_y) then
      shove(o,is_forced)
     elseif meets(p,o,2,1) then
      add(riders,o)
     end
    end
   end
   if p==pusher then
    p.x+=step_x p.y+=step_y
   elseif select(i,move(p,step_x,step_y,rules))!=0 then
    if (is_forced) p.is_crushed=true
    return
   end
   for o in all(riders) do
    if (o.turn!=turn) shove(o)
   end
  end
  shove(pusher,true)
 end
 pusher.x,pusher.y=pusher.start_x+dx,pusher.start_y+dy
 for actor in all(actors) do
  local o=actor.object
  if (actor.x!=actor.start_x or actor.y!=actor.start_y) o.x=actor.x o.y=actor.y
  if (actor.is_crushed) add(crushed,o)
 end
 return crushed
end

function hbsep(a,b)
 local al,at,ar,ab=pixels(a)
 local bl,bt,br,bb=pixels(b)
 if (not (al and bl and at<=bb and bt<=ab and al<=br and bl<=ar)) return nil
 local x,y=ar-bl>br-al and br-al+1 or bl-ar-1,ab-bt>bb-at and bb-at+1 or bt-ab-1
 if (abs(x)<abs(y)) return x,0
 return 0,y
end

function hbof(a,name)
 a=owner(a)
 local view={hb=name,hbof=a,__index=a,__newindex=a}
 return setmetatable(view,view)
end

function hbray(x0,y0,x1,y1,flags,list)
 x0&=-1 y0&=-1 x1&=-1 y1&=-1
 -- like line, it counts from its upper end
 local length,first,last,way=max(abs(x1-x0),abs(y1-y0)),0,0,1
 if y1<y0 then x0,y0,x1,y1,first,way=x1,y1,x0,y0,length,-1 else last=length end
 local step_x,step_y=(x1-x0)/length,(y1-y0)/length
 --if ray_list
 local walls=objects(list,{},0,0,0,0)
 --end
 flags=flags or 1
 for i=first,last,way do
  local x,y=x0+.5+step_x*i&-1,y0+.5+step_y*i&-1
  --if ray_list
  for n=1,#walls do
   local wall=walls[n]
   if (wall[1]<x and x<wall[3] and wall[2]<y and y<wall[4]) return x,y,wall.object
  end
  --end
  if (fget(mget(x>>3,y>>3))&flags>0 and touched(flags,x,y,x,y)) return x,y,nil
 end
 return nil
end

function hbget(a,name)
 --if sprites
 local l,t,r,b=bounds(type(a)=="table" and a or {x=0,y=0,spr=a,hb=name})
 --else
 local l,t,r,b=bounds(a)
 --end
 if (l) return l,t,r,b
 return nil
end

function hbset(n,l,t,r,b,name)
 n&=-1
 sheet[name and n..":"..name or n]={l,t,r,b}
 --if tile_boxes
 l,t,r,b=max(l&-1),max(t&-1),min(r&-1,7),min(b&-1,7)
 if (not name) sheet[n+.5]=l<=r and t<=b and {l-1,t-1,r+1,b+1} or {}
 --end
end

--if drawn_rules
function hbdraw(a,colour)
 local function outline(list,is_crossed)
  for i=1,list and #list or 0 do
   if list[i] and bounds(list[i],1) then
    local l,t,r,b=bounds(list[i],1)
    rect(l,t,r,b,unpack{colour or nil})
    if (is_crossed) line(l,t,r,b) line(l,b,r,t)
   end
  end
 end
 if a.x then outline{a} else outline(a.list) outline(a.push,true) end
end
--else
function hbdraw(a,colour)
 local l,t,r,b=bounds(a,1)
 if (l) rect(l,t,r,b,unpack{colour or nil})
end
--end
