pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a new game
-- by you

hero={spr=1,x=60,y=60}

function _update()
 local dx=tonum(btn(➡️))-tonum(btn(⬅️))
 local dy=tonum(btn(⬇️))-tonum(btn(⬆️))
 -- tiles with flag 0 are walls
 hbmove(hero,dx,dy)
end

function _draw()
 cls(1)
 camera(hero.x\128*128,hero.y\128*128)
 map()
 spr(hero.spr,hero.x,hero.y)
end
