pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a frame is late a little under 100%, and must be under about 98% to end the slow rate
local n,log=0,""
local turns={0,69600,69600,69930,69930,69600,69600,69000,69000,69000,68300,68300,68300,68300}
function _update60() end
function _draw()
 n+=1
 if (n>#turns) return
 log..=" "..stat(7)
 if (n==#turns) printh(log)
 for i=1,23000 do end
 for i=1,23000 do end
 for i=1,n==1 and 0 or turns[n]-46000 do end
end
printh("done")
