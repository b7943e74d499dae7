pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- exact cycles, all and then system, of the iterators
function none() end
t0,t10,t40,t3={},{},{},{1,2,3} for i=1,40 do t40[i]=i if(i<=10) t10[i]=i
end s100="" for i=1,100 do s100..="x" end cartdata"c"
function cost(label,f)
 local function spent(n) local a,b=stat(1),stat(2) f(n) return stat(1)-a,stat(2)-b end
 flip() local a0,b0=spent(0) local a,b=spent(100)
 printh(label.." "..flr((a-a0)*2796.2-1.5).." "..flr((b-b0)*2796.2+.5))
end
cost([==[all(nil) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do all(nil) end end)
cost([==[all(t0) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do all(t0) end end)
cost([==[all(t10) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do all(t10) end end)
cost([==[all(t40) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do all(t40) end end)
cost([==[for v in all(t40) do end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do for v in all(t40) do end end end)
cost([==[for v in all(t40) do break end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do for v in all(t40) do break end end end)
cost([==[for v in all(s) do end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do for v in all(s) do end end end)
cost([==[for v in all({1,nil,3}) do end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do for v in all({1,nil,3}) do end end end)
cost([==[o={1,2,3} for v in all(o) do del(o,v) end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do o={1,2,3} for v in all(o) do del(o,v) end end end)
cost([==[for k in pairs(nil) do end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do for k in pairs(nil) do end end end)
cost([==[for k in ipairs(t10) do end ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do for k in ipairs(t10) do end end end)
cost([==[foreach(t40,none) ]==],function(n) local a,b,c,s,o=3,5,0,"abc",{1,2,3} for i=1,n do foreach(t40,none) end end)
printh("done")
