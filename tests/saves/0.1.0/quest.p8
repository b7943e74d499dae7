pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- quest
-- 🅾️ saves the next level in three places, and ❎ prints them
cartdata"quest"
reload(0x4300,0,1,"extra")
presses=0
function _update60()
 if btnp(4) then
  presses+=1
  dset(0,dget(0)+1)
  poke(0,@0+1) cstore(0,0,1)
  poke(0x4300,@0x4300+1) cstore(0,0x4300,1,"extra")
 end
 poke(0x4301,dget(0),@0,@1,presses)
 if (btnp(5)) printh(dget(0).." "..@0 .." "..@0x4300 .." "..@1 .." "..presses)
end
__gfx__
00700000
