pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the first frame after run() from the main loop is late, but not after run() before it, or after a reset
local start,n,log=@0x4300,0,""
poke(0x4300,start+1)
if (start==0) run()
function _update60()
 if (n!=4) return
 printh(start..":"..log)
 if (start==1) run()
 if (start==2) extcmd"reset"
end
function _draw() n+=1 log..=" "..stat(7) end
