pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- 0x5f59 to 0x5f5b are not print's while bit 4 of 0x5f36 makes them the values for reads out of range
for flags in all{0,0x10} do
 for register=0x5f58,0x5f5b do
  cls() poke(0x5f36,flags) poke4(0x5f58,0) poke(register,0x57)
  local x,y=print("a♥\t",0,0,7)
  printh(flags.." "..register-0x5f58 .." "..x.." "..y.." "..pget(0,0))
 end
end
printh("done")
