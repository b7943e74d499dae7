pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- running out of time counts before a flip inside a callback, and not after one
local function burn(frames) for i=1,frames*68 do cls() end end
local cases={
 function() burn(2) flip() end,
 function() flip() burn(2) end,
 function() burn(1.5) flip() burn(.7) end,
 function() burn(.7) flip() burn(.7) end,
 function() end}
local n,log=0,""
function _update60() end
function _draw()
 n+=1 log..=" "..stat(7)
 if (n%4==0 and cases[n/4]) printh(log) log="" cases[n/4]()
end
