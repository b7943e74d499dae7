pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- system cycles for text
-- system cycles, to the nearest one
function cost(label,f)
 flip()
 local before=stat(2) before=2*stat(2)-before
 for i=1,16 do f() end
 printh(label.." "..flr((stat(2)-before)*17476.25+.5))
 reset()
end
cost("empty",function() print("",0,0) end)
cost("wide_glyph",function() print("♥",0,0) end)
cost("hidden",function() print("ab",0,-20) end)
cost("just_hidden",function() print("a",-5,9) end)
cost("nearly_hidden",function() print("a",-4,9) end)
cost("no_newline",function() print("a\0",0,0) end)
cost("big",function() print("\^w\^ta",0,0) end)
cost("outlined",function() print("\^o1ffa",0,0) end)
cost("hollow",function() print("\^o!ffa",0,0) end)
cost("repeated",function() print("\*9a",0,0) end)
cost("one_off",function() print("\^:ffffffffffffffff",0,0) end)
cost("large_cell",function() print("\^xc\^yca",0,0) end)
cost("clear",function() print("\^c1",0,0) end)
cost("poke",function() print("\^@43000004abcd",0,0) end)
printh("done")
