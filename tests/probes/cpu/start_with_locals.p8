pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the start costs the same however many built-in functions a cart names
_set_fps(60)
printh(tostr(stat(1),2))
local names={clip,color,pal,palt,fillp,mget,mset,flr,ceil,min,max,mid,sin,cos,peek,poke,spr,add,del,sub}
