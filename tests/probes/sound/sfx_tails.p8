pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- which rests at the end of an sfx are played: those that may hold a slide or an echo
_set_fps(60)
-- a letter a note: n sounds, s slides to silence, . rests
function played(notes,filters)
 memset(0x3200,0,68) poke(0x3240,filters,2)
 for i=1,#notes do poke2(0x3200+(i-1)*2,({n=0x0a10,s=0x1000})[notes[i]]) end
 local count=0
 sfx(0,0)
 while stat(20)>=0 do count=stat(20)+1 flip() end
 printh(notes.." "..count)
end
foreach(split"nn,ns,nsss,n.s,ns.s,sss,nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnss",played)
played("n",24)
printh("done")
