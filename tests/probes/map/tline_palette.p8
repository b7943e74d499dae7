pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- tline reads the draw palette in its own way, and keeps its precision through reset()
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
function say(label,...)
 for i=1,select("#",...) do label=label.." "..tostr((select(i,...))) end
 printh(label)
end
srand(3) for i=0,0x2ffc,4 do poke4(i,rnd(-1)) end
function band8() for y=0,7 do tline(0,y,127,y,0,y/8) end end
for colour=0,15 do poke(0x5f00+colour,colour*16+15-colour) end
band8() sum("high_nibbles")
map(0,0,0,0,16,1) sum("high_nibbles_in_map")
fillp(0x5a5a.4) band8() sum("patterned")
say("returns",tline(),tline(16),tline(nil),tline(40),tline(5))
reset() say("after_reset",tline(13))
printh("done")
