pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- what the drawing functions do and return with too few arguments
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
function say(label,...)
 for i=1,select("#",...) do label=label.." "..tostr((select(i,...))) end
 printh(label)
end
cls() color(7)
circ() circ(5) circfill(5) sum("circles_blank")
say("pset",pset()) say("rect",rect()) say("rectfill",rectfill(3,4)) sum("at_the_origin")
say("fget",fget()) say("line",line()) say("pal",pal(1)) say("pal_table",pal({1}))
for which in all{-1,-2,0.5,"1",true} do
 pal(1,9) pal(1,9,1) pal(1,9,2) pal(which) say("reset",which,@0x5f01,@0x5f11,@0x5f61)
end
pal() pal({a=3,[2.5]=4,[3]=true,["5"]=9}) say("odd_keys",peek(0x5f00,8)) pal()
poke(0x5f34,2) rrectfill(20,20,0,9,2,0x1803) sum("inverted_nothing")
printh("done")
