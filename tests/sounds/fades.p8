pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- fades in and out, and ones that cut others short
function wait(n) for i=1,n do flip() end end
music(0,400) wait(5) music(0,100) wait(5) music(0,300) wait(3)
music(-1,300) wait(4) music(0,200) wait(8) music(-1,500)
while true do flip() end
__sfx__
0004000015270310701e570183702c07017470155701e370207702c1702e0703147019370232701d3701a77028070211702247019270155702177015770241701877025470257701d17019470242702f17027570
__music__
03 00414243
