pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the final newline is part of the text, so a code at the end may take it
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
cls()
try("colour","a\f",20,30,7)
try("move","a\+a",20,30,7)
try("repeat","a\*3",20,30,7)
try("repeat_none","a\*0",20,30,7)
try("short_hex","a\^:ff",20,30,7)
try("short_raw","a\^.abcdefg",20,30,7)
try("short_outline","\^o1",20,30,7)
try("decoration","a\v",20,30,7)
try("decorated_newline","a\va",20,30,7)
try("poke_rest","\^!4300ab",20,30,7)
try("poke_counted","\^@43000004ab",20,30,7)
try("poke_short","\^@43",20,30,7)
try("wait","\^1a",20,30,7)
try("sound","\aceg",20,30,7)
try("sound_space","\aceg  x",20,30,7)
try("sound_newline","\aceg\nx",20,30,7)
try("sound_zero","\ac\0x",20,30,7)
try("sound_parameter","\acx",20,30,7)
printh("done")
