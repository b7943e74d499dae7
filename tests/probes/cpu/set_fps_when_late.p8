pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the first frame has the time of two, and _set_fps ends the slow rate
local n,log=0,""
function _update60() if (n==5) _set_fps(60)
end
function _draw()
 n+=1 log..=" "..stat(7)
 if (n==1 or n==5) for i=1,90 do cls() end
 if (n==9) printh(log)
end
