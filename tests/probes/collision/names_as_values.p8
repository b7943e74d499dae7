pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a cart gets our functions however it names them
local a,b={x=0,y=0,hb={0,0,7,7}},{x=4,y=0,hb={0,0,7,7}}
local hit=collided
printh("alias "..tostr(hit(a,b)))
printh("field "..#_ENV.hball(a,{b}))
printh("string "..tostr(_ENV["hbfirst"](a,{b})==b))
printh("done")
