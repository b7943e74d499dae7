pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- what the \a code of print writes, and into which sfx
function say(label,...)
 for i=1,select("#",...) do label=label.." "..tostr((select(i,...))) end
 printh(label)
end
function stats(label,from,to)
 for i=from,to do label=label.." "..tostr(stat(i)) end
 printh(label)
end
function written(s)
 sfx(-1) memset(0x3200+20*68,17,68) print("\a20"..s,0,0)
 local a,line=0x3200+20*68,s..":"
 for i=0,7 do line=line.." "..sub(tostr(peek2(a+i*2),true),3,6) end
 say(line,peek(a+64,4))
end
foreach(split("s8 l13 s0c l9wc l13s9c cs8e z9c . i3 i9c v9c xfc c0c5c6 c#3c3#c--c b#4c-0b5 c2ei1g cqe c<c>>c v7>c v0<c"," ",false),written)
for s in all{"","5","99","123c"} do sfx(-1) print("\a"..s,0,0) say("number_"..s,stat(16)) end
sfx(-1)
for i=1,6 do print("\aswcccc",0,0) stats("spare_"..i,16,19) end
sfx(-1) print("\a62",0,0) print("\a62",0,0) stats("twice",16,19)
printh("done")
