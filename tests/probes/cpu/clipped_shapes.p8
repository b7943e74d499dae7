pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- system cycles for shapes and sprites, whole and cut
-- system cycles, to the nearest one
function cost(label,f)
 flip()
 local before=stat(2) before=2*stat(2)-before
 for i=1,16 do f() end
 printh(label.." "..flr((stat(2)-before)*17476.25+.5))
 reset()
end
memset(0x2000,1,64)
cost("thin_rect",function() rect(0,0,0,31) end)
cost("cut_rect",function() rect(-10,-10,30,30) end)
cost("cut_line",function() line(-10,-10,20,25) end)
cost("missing_line",function() line(-50,20,20,-50) end)
cost("hidden_line",function() line(200,0,300,50) end)
cost("circ",function() circ(64,64,10) end)
cost("cut_circ",function() circ(0,0,20) end)
cost("nearly_around",function() circ(64,64,92) end)
cost("around",function() circ(64,64,93) end)
cost("circfill",function() circfill(64,64,10) end)
cost("cut_circfill",function() circfill(0,64,20) end)
cost("covering",function() circfill(64,64,100) end)
cost("inverted",function() poke(0x5f34,2) circfill(64,64,20,0x1807) end)
cost("oval",function() oval(0,0,99,4) end)
cost("thin_oval",function() oval(0,0,1,19) end)
cost("thin_ovalfill",function() ovalfill(0,0,1,19) end)
cost("rrect",function() rrect(0,0,41,41,3) end)
cost("cut_rrect",function() rrect(-32,0,64,64,20) end)
cost("rrectfill",function() rrectfill(0,0,64,64,20) end)
cost("off_the_sheet",function() spr(15,0,0,2,1) end)
cost("wider_than_the_sheet",function() spr(0,-16,0,20,1) end)
cost("cut_map",function() map(0,0,-4,0,2,1) end)
cost("cut_tline",function() tline(-20,-10,20,20,0,0) end)
cost("pal_table",function() pal({1,2,3,4}) end)
printh("done")
