pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- values of 0x5f2c, 0x5f5f and 0x5f55 that the manual does not list, and their mixtures, one a frame
for i=0,0x1ffc,4 do poke4(0x6000+i,rnd(-1)) poke4(i,rnd(-1)) end
for i=0,15 do poke(0x5f60+i,rnd(16)) poke(0x5f70+i,rnd(256)) end
for mode in all{4,8,9,17,33,64,65,67,70,128,132,137,193,199,255} do poke(0x5f2c,mode) flip() end
for lines in all{1,0x11,0x20,0x50,0x90,0xb3} do poke(0x5f2c,0) poke(0x5f5f,lines) flip() end
for lines in all{0x10,0x35} do
 for mode in all{2,6,130,133} do poke(0x5f5f,lines) poke(0x5f2c,mode) flip() end
end
reset()
for page in all{0,1,0x80} do poke(0x5f55,page) flip() end
