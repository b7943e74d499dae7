pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- where an underline starts and ends, with and without padding
function underline(s)
 cls() print(s,8,8,7)
 for y=30,13,-1 do
  local first,last
  for x=0,127 do if (pget(x,y)==7) first,last=first or x,x end
  if (first) return y..":"..first.."-"..last
 end
end
function try(label)
 for s in all{"\^uaa","\^-b\^uaa","\^-b\^w\^uaa","\^w\^ua","\^-b\^t\^ua","\^-b\^u❎","\^b\^ua","\^-b\^x6\^ua","\^-b\^p\^ua"} do
  label..=" "..underline(s)
 end
 printh(label)
end
try"usual"
poke(0x5f58,1) try"unpadded"
poke(0x5f58,0x81) poke(0x5600,6,8,7) memset(0x5680,1,1900) try"custom"
