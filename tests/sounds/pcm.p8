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
000200001c7701b270293702f570315701b37016070240701b1701b770213702f570232701a270161701b47027170180702a47027470277702e4702d770213701b5701f3702d270175701c27022270257701c770
__music__
04 00414243
