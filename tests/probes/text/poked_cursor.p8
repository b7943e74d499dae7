pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- text that pokes the cursor, and a cursor outside 0..255
function say(label,...)
 for i=1,select("#",...) do label=label.." "..tostr((select(i,...))) end
 printh(label)
end
print("a\^!5f26xy",1,1) say("rest",cursor())
say("counted",print("a\^@5f260002xyb",1,1)) say("after_counted",cursor())
cursor(300,-300) poke(0x5f26,5) say("one_axis",cursor())
print("x",-5,-20) say("negative_home",print("yy")) say("after_negative_home",cursor())
print("x",300,20) poke(0x5f24,7) say("poked_home",print("yy")) say("after_poked_home",cursor())
printh("done")
