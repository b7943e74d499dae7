pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- every_kind.p8 loads this. its states name it by its checksum, so it must never change.
cartdata("every_kind")
dset(1,9)
poke(0,7) cstore(0,0,1)
for i=1,3 do flip() end
reload(0x4302,0,1)
printh(stat(6).." "..stat(100).." "..dget(0).." "..@0x4302)
extcmd("go_back")
