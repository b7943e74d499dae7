pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- flip() inside _update keeps btn() fresh, but not btnp(), and what was pressed meanwhile is gone afterwards
local n=0
function _update()
 n+=1
 if n==18 then
  for i=1,22 do flip() if (btn()>0) printh("flip "..i.." "..btn().." "..btnp())
  end
 end
 if (n>18 and n<22) printh("update "..n.." "..btn().." "..btnp())
end
printh("done")
