pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- when the sheet is the screen, a copy reads its whole source first
for a=0,0x1ffc,4 do poke4(a,rnd(-1)) end
local function show(label,f,...)
 memcpy(0x6000,0,0x2000) poke(0x5f54,0x60) f(...) poke(0x5f54,0)
 local sum=0
 for a=0x6000,0x7ffc,4 do sum=(sum<<>5)+$a end
 printh(label.." "..tostr(sum,1))
end
show("spr_down_right",spr,34,19,18,2,2)
show("spr_up_left",spr,34,13,14,2,2)
show("spr_flipped",spr,34,16,16,2,2,true,true)
show("sspr_grow",sspr,1,1,126,126,0,0,128,128)
show("sspr_shrink",sspr,0,0,128,128,1,1,126,126)
printh("done")
