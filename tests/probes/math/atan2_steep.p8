pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- directions nearer to upright than to level, where the slope is truncated twice
local sum=0
for i=1,6000 do
 local x=rnd(100)
 sum=(sum<<>7)+atan2(x,x+rnd(50))
 if (i%1000==0) printh(tostr(sum,1))
end
printh("done")
