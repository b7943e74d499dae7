pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- what the start and the main loop cost, with one update to a frame and with two
local s,n,a,b,d,e=stat,0,0,0,0,0
printh("top "..tostr(s(1),2).." "..tostr(s(2),2))
function _init() printh("init "..tostr(s(1),2).." "..tostr(s(2),2)) end
function _update60() for i=1,n do end a=s(1) b=s(2) end
function _draw() for i=1,n*2 do end d=s(1) e=s(2) n+=1
 if (n>16) return
 printh(n.." "..tostr(a,2).." "..tostr(b,2).." "..tostr(d,2).." "..tostr(e,2).." "..s(7))
 if (n>8) for i=1,80 do cls() end
end
