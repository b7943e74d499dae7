pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- pcm, smoothed and raw, alone and over an sfx
function wait(n) for i=1,n do flip() end end
for i=0,999 do poke(0x8000+i,128+sin(i/23)*i/10) end
serial(0x808,0x8000,1000) wait(7)
poke(0x5f36,0x20) serial(0x808,0x8000,1000) wait(7)
poke(0x5f36,0) sfx(0) serial(0x808,0x8000,1000)
while true do flip() end
__sfx__
00020000213701b5701f3702d270175701c27022270257701c7702a570187701d370295701527020270260702d1703127026370280702a1702847030570164701c7702c3701b070300701f570231702d27031370
__music__
04 00414243
