-- {name}
-- by you

-- try 7 here, and jump again
jump_speed=4.8

-- the map's tiles have flags: flag 0 is solid, and flag 1 a ledge
solid,ledge=1<<0,1<<1

function _init()
 hero={spr=1,x=60,y=104,dy=0}
 score=0
 coins={}
 reload()
 -- each coin on the map becomes an object
 for x=0,15 do
  for y=0,15 do
   if mget(x,y)==3 then
    add(coins,{spr=3,x=x*8,y=y*8})
    mset(x,y,0)
   end
  end
 end
end

function move_hero()
 local dx=0
 if btn(⬅️) then dx,hero.flip_x=-2,true end
 if btn(➡️) then dx,hero.flip_x=2,false end
 hero.dy+=.4
 local _,ny=hbmove(hero,dx,hero.dy,solid,ledge)
 hero.x=mid(0,hero.x,120)
 if ny!=0 then hero.dy=0 end
 if ny==-1 and btnp(❎) then
  hero.dy=-jump_speed
  sfx(0)
 end
 hero.spr=dx==0 and 1 or 1+flr(t()*8)%2
end

function _update()
 move_hero()
 local coin=hbfirst(hero,coins)
 if coin then
  del(coins,coin)
  score+=1
  sfx(1)
 end
 if #coins==0 and btnp(🅾️) then _init() end
end

function draw(thing)
 spr(thing.spr,thing.x,thing.y,1,1,thing.flip_x)
end

function _draw()
 cls(1)
 map()
 foreach(coins,draw)
 draw(hero)
 print("coins "..score,2,2,10)
 if #coins==0 then print("you win! 🅾️ to play again",14,18,7) end
end
