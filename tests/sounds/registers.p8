pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- each low and high bit of 0x5f40..0x5f43, for channel 0
function wait(n) for i=1,n do flip() end end
for address=0x5f40,0x5f43 do
 for bits in all{1,16,17} do
  poke(address,bits) sfx(0,0) wait(5) poke(address,0)
 end
end
while true do flip() end
__sfx__
00010008327672d1060a2760c32427560002721421113352000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
__music__
04 00414243
