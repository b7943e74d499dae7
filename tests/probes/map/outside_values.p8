pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the tile that 0x5f5a chooses for outside the map is drawn too, and layers are not cut to a byte
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
srand(3) for i=0,0x2ffc,4 do poke4(i,rnd(-1)) end
poke(0x5f36,0x10) poke(0x5f5a,77)
map(-3,-2,0,0,8,8) sum("map")
for y=0,9 do tline(0,y,127,y,120,y/8) end sum("tline")
poke(0x5f36,0) map(0,0,0,0,8,8,256) tline(0,0,127,0,0,0,.125,0,256) sum("layer_256_blank")
printh("done")
