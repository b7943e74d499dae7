pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- with the sheet moved, rows 32 to 63 are read in the old place and written in the new
function p(label,...)
 for i=1,select("#",...) do label=label.." "..tostr((select(i,...))) end
 printh(label)
end
memset(0,0x11,0x1000) memset(0x1000,0,0x1000) memset(0x6000,0x22,0x2000) poke(0x1000,1) poke(0x7000,2) fset(1,1) fset(2,2)
poke(0x5f54,0x60) p("mget",mget(0,32)) mset(1,32,7)
poke(0x5f54,0) p("mset",@0x1001,@0x7001)
memset(0x8000,0x33,0x2000) poke(0x9000,2) poke(0x5f54,0x80)
for l=1,2 do cls() map(0,32,0,0,1,1,l) tline(0,9,7,9,0,32,1/8,0,l) p("map",l,pget(0,0),pget(0,9)) end
poke(0x5f54,0) cls(3) poke(0x5f55,0) clip(0,0,32,32) cls(0) rect(0,0,31,31,1) clip() poke(0x5f55,0x60) p(@0,@1,@0x6000,sget(0,0))
printh("done")
