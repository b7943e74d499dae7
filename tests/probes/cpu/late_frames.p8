pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a frame is judged by its last update and its draw, and two good ones in a row end the slow rate
local function burn(frames) for i=1,frames*10 do for j=1,13970 do end end end
local n,costs=0,{0,1.3,1.3,1.3,1.3,1.3,1.3,.7,.7,.7,.7,.7}
function _update() n+=1 burn(costs[n] or 0) end
function _draw() if (n<18) printh(n.." "..stat(7).." "..flr(t()*30+.5))
end
printh("done")
