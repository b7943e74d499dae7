pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- exact cycles, all and then system, where the rule has a corner
function none() end
t0,t10,t40,t3={},{},{},{1,2,3} for i=1,40 do t40[i]=i if(i<=10) t10[i]=i
end s100="" for i=1,100 do s100..="x" end cartdata"c"
function cost(label,f)
 local function spent(n) local a,b=stat(1),stat(2) f(n) return stat(1)-a,stat(2)-b end
 flip() local a0,b0=spent(0) local a,b=spent(100)
 printh(label.." "..flr((a-a0)*2796.2-1.5).." "..flr((b-b0)*2796.2+.5))
end
cost([==[c=s100..s100 ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do c=s100..s100 end end)
cost([==[c=sub(s100,1,29)..s ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do c=sub(s100,1,29)..s end end)
cost([==[memset(0x4300,0,5) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do memset(0x4300,0,5) end end)
cost([==[memcpy(0x4300,0,7) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do memcpy(0x4300,0,7) end end)
cost([==[memcpy(0x4300,0,15) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do memcpy(0x4300,0,15) end end)
cost([==[reload(0,0,4) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do reload(0,0,4) end end)
cost([==[cstore(0,0,4) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do cstore(0,0,4) end end)
cost([==[flr(a,a,a,a,a) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do flr(a,a,a,a,a) end end)
cost([==[tostr(none) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do tostr(none) end end)
cost([==[tonum(a) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do tonum(a) end end)
cost([==[printh("","@clip") ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do printh("","@clip") end end)
cost([==[menuitem(1,s,none) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do menuitem(1,s,none) end end)
printh("done")
