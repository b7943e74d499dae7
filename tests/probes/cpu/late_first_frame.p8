pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the first frame has only what _init left of its time
local function burn(frames) for i=1,frames*100 do for j=1,1390 do end end end
local n=0
function _init() burn(1.95) end
function _update60() n+=1 burn(.1) if (n<6) printh(n.." "..stat(7).." "..flr(t()*60+.5))
end
printh("done")
