pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- when the sheet is the screen, spr and sspr read it as it was before
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
srand(3) for i=0,0x2ffc,4 do poke4(i,rnd(-1)) end
function try(label,f) memcpy(0x6000,0,0x2000) poke(0x5f54,0x60) f() poke(0x5f54,0) sum(label) end
try("right",function() spr(0,3,0,8,8) end)
try("down",function() spr(0,1,1,16,16) end)
try("flipped",function() spr(0,0,0,16,16,true,true) end)
try("zoom_in",function() sspr(0,0,128,128,-2,-2,132,132) end)
try("zoom_out",function() sspr(0,0,128,128,2,2,124,124) end)
printh("done")
