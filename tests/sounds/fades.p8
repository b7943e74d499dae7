pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- fades in and out, and ones that cut others short
function wait(n) for i=1,n do flip() end end
music(0,400) wait(5) music(0,100) wait(5) music(0,300) wait(3)
music(-1,300) wait(4) music(0,200) wait(8) music(-1,500)
while true do flip() end
__sfx__
000400002e4701b1702f470244702f2701b170254701e770194702b2702c1701e570217702a5701b37016070240701b1701b770213702f570232701a270161701b47027170180702a47027470277702e4702d770
__music__
03 00414243
