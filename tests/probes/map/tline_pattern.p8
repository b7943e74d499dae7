pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- under a sprite pattern, tline skips the draw palette but keeps its transparency
for x=0,15 do sset(8+x,0,x) end
mset(0,0,1) mset(1,0,2)
for pattern in all{0,0x1248.4,0xffff.4,0x1248.c,0x0.4} do
 cls(12) fillp(pattern) pal(3,0x9c,2) pal(1,9) palt(0,false) palt(5,true) pal(7,0)
 tline(0,0,15,0,0,0)
 printh(tostr(peek4(0x6000),1).." "..tostr(peek4(0x6004),1))
end
printh("done")
