pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- scrolling goes by the camera and by each character's height; wrapping by the clip
function sum(label) local h=0
 for i=0,2047 do h=rotl(h,5)+bxor(h,peek4(0x6000+i*4)) end
 printh(label.." "..tostr(h,true)) cls()
end
-- the results, then home x, the pen and the cursor
function try(label,...)
 local x,y=print(...)
 for v in all{tostr(x),tostr(y),peek(0x5f24,4)} do label..=" "..v end
 sum(label)
end
function from(label,y,s) cls() circfill(64,90,30,3) cursor(5,y,7) try(label,s) end
from("tall",125,"\^ta") from("one_off",125,"\^:ff818181818181ff") from("no_character",130,"\f8")
camera(0,-20) from("camera_up",116,"ab") camera(0,30) from("camera_down",140,"ab") camera()
poke(0x5f5b,0x50) from("offset",120,"ab") poke(0x5f5b,0)
from("wrapped",117,"\^r4abcdefg") from("wrapped_tall",115,"\^r4\^tabcde")
poke(0x5f36,0x80) clip(0,0,40,128) try("wraps_at_the_clip","abcdefghijkl",20,30,7)
printh("done")
