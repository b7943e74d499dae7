pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a pixel is clipped where the line passes exactly along the top or left edge
local function show(label,x,y,...)
 cls() clip(x,y,50,50) line(...)
 for j=y,y+9 do for i=x,x+9 do
  if (pget(i,j)>0) label..=" "..i-x..","..j-y
 end end
 printh(label)
end
show("top",0,0,1,-2,5,0,7)
show("left",0,0,-1,2,1,6,7)
show("leaving",0,0,1,1,-1,5,7)
show("inner_top",20,30,21,28,25,30,7)
show("inner_left",20,30,19,32,21,36,7)
printh("done")
