pico-8 cartridge
version 43
__lua__
-- map draws what spr would, at any offset, clip and transparency.
for at=0,0x2fff do poke(at,rnd(4)<1 and 0 or rnd(256)) end
for round=1,120 do
 clip() palt() cls(round)
 if (round%3>0) palt(0,false)
 if (round%3>1) palt(round%16,true)
 if (round%2>0) clip(rnd(80),rnd(80),rnd(128),rnd(128))
 local cx,cy,x,y,w=rnd(120)\1,rnd(60)\1,rnd(99)\1-50,rnd(99)\1-50,rnd(24)\1
 map(cx,cy,x,y,w,9) memcpy(0x8000,0x6000,0x2000) memset(0x6000,round%16*17,0x2000)
 for i=0,w-1 do for j=0,8 do
  local tile=mget(cx+i,cy+j)
  if (tile>0) spr(tile,x+8*i,y+8*j)
 end end
 for at=0,0x1fff,4 do assert($(0x6000+at)==$(0x8000+at),round) end
end printh'alike'
