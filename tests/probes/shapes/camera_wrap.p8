pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a position less the camera wraps to 16 bits
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
srand(3) for i=0,0x2ffc,4 do poke4(i,rnd(-1)) end
camera(32700,-32760)
pset(-32760,-32700,7) line(-32760,32760,32750,-32700) sum("pset_line")
rectfill(32750,32760,-32740,-32700,8) oval(32720,-32750,-32720,-32660,9) sum("corners")
circfill(-32760,-32700,20,8) rrect(-32750,32760,40,50,5,9) sum("round")
spr(1,-32760,32767,4,4) sspr(0,0,9,9,-32750,-32700,30,30) sum("sprites")
map(0,0,-32760,32760,5,5) tline(32720,-32700,-32720,-32690,0,0) sum("map")
printh("done")
