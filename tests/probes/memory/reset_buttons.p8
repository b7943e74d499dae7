pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- reset() lets go of the buttons until the next frame
local n=0
function _update()
 n+=1
 if (n==20) poke(0x5f4d,1,2,3,4,5,6,7) reset() printh($0x5f4c .." "..$0x5f50 .." "..btn().." "..btnp())
 if (n==21) printh(btn().." "..btnp())
end
