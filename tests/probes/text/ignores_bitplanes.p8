pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- print writes whole colours, whatever 0x5f5e says
for text in all{"h","\#3h","\^wh","\^o3ffh"} do
 cls(5) poke(0x5f5e,0x76) print(text,1,1,11) poke(0x5f5e,255)
 printh(tostr(peek4(0x6040),1))
end
printh("done")
