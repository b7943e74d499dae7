pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- which values of 0x5f54 and 0x5f55 move anything, beside each place of the map
for bank=0,7 do poke(bank*0x2000+1,bank) end
for map_page in all{0x20,0x80,0xa0,0xb0,0xff} do
 for register=0,1 do
  local s,last=map_page.." "..register
  for page=0,255 do
   poke(0x5f56,map_page) poke(0x5f54+register,page)
   local bank=peek(register*0x6000+1)
   poke(0x5f54,0,0x60)
   if (bank!=last) s..=" "..page..":"..bank last=bank
  end
  printh(s)
 end
end
printh("done")
