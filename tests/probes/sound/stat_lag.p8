pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- stat(46..56) follow a command only after a tick, unless they were -1
function say(label,...)
 for i=1,select("#",...) do label=label.." "..tostr((select(i,...))) end
 printh(label)
end
function wait(n) for i=1,n do flip() end end
-- sfx n: 32 notes
function tune(n,speed,from,to)
 local a=0x3200+n*68
 for i=0,31 do poke2(a+i*2,0x0a10+i) end
 poke(a+64,0,speed,from or 0,to or 0)
end
function stats(label,from,to)
 for i=from,to do label=label.." "..tostr(stat(i)) end
 printh(label)
end
function both(label) stats(label.."_old",16,26) stats(label.."_new",46,57) end
tune(0,1,7) tune(1,1,6) tune(2,8)
poke(0x3100,0,64,64,64,64,1,64,64,0,64,192,64)
music(0) both("started")
for i=1,6 do wait(1) both("frame_"..i) end
music(0) wait(1) music(1) both("changed")
wait(1) music(-1) both("stopped")
wait(1) sfx(2) wait(1) sfx(-1) both("sfx_stopped")
printh("done")
