pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- repeating and skipping codes, decorations, and backspace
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
try("repeated_move","a\*2\+jhb",20,30,7)
try("repeated_repeat","\*2\*3ab",20,30,7)
try("skipped_code","\*0\+kha",20,30,7)
try("first_decoration","\vz█",20,30,7)
try("decoration_after_newline","a\n\vz.",20,30,7)
try("decoration_after_code","a\vz\f8b",20,30,7)
try("second_decoration","a\vz♥\vz.",20,30,7)
try("backspace_after_newline","a♥\n\b_",20,30,7)
try("home_is_not_kept","ab\^hc",20,30,7)
printh("done")
