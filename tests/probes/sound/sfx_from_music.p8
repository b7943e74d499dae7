pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- an sfx that is also a part of the music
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
poke(0x3100,1,64,2,3)
music(0) look("takes_its_channel",sfx(3))
music(0,0,15) look("even_if_reserved",sfx(3))
music(0) sfx(3,1) sfx(-1) look("stops_the_part")
music(0) sfx(3,-2) look("stopped_part_goes_first",sfx(9))
sfx(1,3,9) music(0) look("note_of_the_other_copy")
tune(1,1,0,4) music(0) wait(2) look("tick_is_the_furthest_part")
poke(0x3100,1,64,64,64) music(0) sfx(-2,0) wait(2) look("one_channel_is_not_released")
music(0) sfx(-2) wait(2) look("all_channels_are")
printh("done")
