pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- what sfx and music return, and do with odd arguments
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
function look(label,...) say(label,...) stats(" playing",16,26) sfx(-1) music(-1) end
for i=0,9 do tune(i,20+i) end
poke(0x3100,0,64,64,64,1,64,64,64)
look("no_arguments",sfx())
sfx(1) look("nil_is_channel_0",sfx(2,nil))
sfx(1) look("stop",sfx(-1))
sfx(1) look("release",sfx(-2))
sfx(1) look("stop_by_number",sfx(1,-2))
sfx(1) look("channel_-3",sfx(1,-3))
sfx(1) look("channel_4",sfx(1,4))
sfx(1) look("stop_channel_-3",sfx(-1,-3))
sfx(1) look("sfx_-3_is_0",sfx(-3))
look("music_no_arguments",music())
music(1) look("music_-2_is_0",music(-2))
printh("done")
