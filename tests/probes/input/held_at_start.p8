pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a button that is held when a cart starts does not count until it is pressed again
local again,n=stat(6)!="",0
if (again) printh(btn().." "..btnp())
function _update()
 n+=1
 if (not again and n==91) run"again"
 if (again and n<14) printh(n.." "..btn().." "..btnp())
end
