pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- backgrounds, inversion, outlines and underlines in cells over 8x8, and under the draw state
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
cls()
try("background","\#2\^xb\^yba",20,30,7)
try("inverted","\#2\^i\^xb\^yba",20,30,7)
try("big","\#2\^w\^t\^x9\^y9a",20,30,7)
try("underlined","\^u\^xb\^o8ff\^i\^yba",20,30,7)
try("cropped_outline","\^x2\^o8ffab",20,30,7)
try("outline_keeps_its_pen","a\^o!ff\f8b",20,30,7)
try("stripes","\^=\^w\^ta",20,30,7)
fillp(0x5a5a.2) cls(1) try("patterned","\#2\^uabc",20,30,0x37) fillp()
poke(0x5f5e,0x33) cls(12) try("planes","\#2\^uabc",20,30,7) poke(0x5f5e,255)
color(0x37) cls(1) try("background_is_not_the_pens","\^#abc",20,30)
clip(9,9,50,50) try("clear_is_clipped","\^c3a",20,30,7)
printh("done")
