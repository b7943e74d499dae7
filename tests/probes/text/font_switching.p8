pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- changing the font forgets sizes and offsets
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
-- the results, then home x, the pen and the cursor
function try(label,...)
 local x,y=print(...)
 for v in all{tostr(x),tostr(y),peek(0x5f24,4)} do label..=" "..v end
 sum(label)
end
srand(3) for i=0x5680,0x5dfc,4 do poke4(i,rnd(-1)) end
cls() poke(0x5600,6,8,7,2,1)
try("width","\^x2a\014a",20,30,7)
try("height","\^y2\014a\nb",20,30,7)
try("same_font","\^x9a\015bc",20,30,7)
try("one_off_offset","\014\^:ff818181818181ff",20,30,7)
poke(0x5f58,0x81,0,0,0x53) try("default_offset","ab",20,30,7) try("offset_forgotten","a\015b",20,30,7)
printh("done")
