pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
t={} for j=1,2 do for i=1,20000 do add(t,i) end end
printh(#t)
printh(t[32767]) printh(t[-32768]) printh(t[-32767]) printh(t[0])
printh(select(2,coresume(cocreate(function()
 for k,v in pairs(t) do if (k<1 or k>32765) printh(k.." "..v)
 end
end))))
