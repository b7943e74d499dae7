pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a delay of 255 stops the countdown of a held button, even when that is due
local n,log=0,""
local delays={[89]=3,[91]=255,[95]=3,[99]=2,[103]=255,[108]=4}
poke(0x5f5d,2)
function _update()
 n+=1
 if (delays[n]) poke(0x5f5c,delays[n])
 if (n>88 and btnp()>0) log..=" "..n
 if (n==118) printh(log)
end
