pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- run() starts again within the same frame's time, so the first frame after it may be late
local function burn(frames) for i=1,frames*10 do for j=1,6980 do end end end
local n=0
function _update60()
 n+=1
 burn(.7)
 if (n<4) printh(stat(6).." "..n.." "..flr(t()*60+.5).." "..stat(7))
 if (n==3 and stat(6)=="") run"again"
end
printh("done")
