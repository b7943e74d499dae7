pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- hbmove with the rule `push`, in crowded rooms with slopes and planks
srand(tonum(stat(6)) or 1)
function int(low,high) return low+flr(rnd(high-low+1)) end
function thing()
 return {x=int(0,10)*4+rnd{0,0,.5},y=int(0,10)*4+rnd{0,0,.25},hb={0,0,rnd{3,7,7},rnd{3,7,7}},oneway=rnd()<.1}
end
fset(1,1) fset(2,1) fset(3,2)
for room=1,24 do
 for x=0,7 do for y=0,7 do mset(x,y,rnd()<.15 and int(1,3) or 0) end end
 local hero,crates,posts=thing(),{},{thing()}
 for i=1,8 do add(crates,thing()) end
 add(posts,rnd(crates)) add(crates,rnd{hero,crates[1],hbof(crates[2],"none")})
 crates[2].spr=1
 local rules={oneway=2,list=posts,push=crates,step=rnd{0,1,2},nudge=rnd{0,0,3},nudge_up=rnd{0,2}}
 for move=1,6 do
  local nx,ny,other,cells=hbmove(hero,rnd{0,rnd(2)-1,rnd(24)-12},rnd{0,rnd(2)-1,rnd(24)-12},rules)
  local line=hero.x..","..hero.y.." "..nx..","..ny.." "..(other and other.x or "-").." "..#(cells or {})
  for i=1,8 do line..=" "..crates[i].x..","..crates[i].y end
  printh(line)
 end
end
printh"done"
__gfx__
00000000777777770000000777777777
00000000777777770000007700000000
00000000777777770000077700000000
00000000777777770000777700000000
00000000777777770007777700000000
00000000777777770077777700000000
00000000777777770777777700000000
00000000777777777777777700000000
__meta:hitbox__
2 mask
