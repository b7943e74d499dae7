pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a short form's condition opens no second bracket, but the first may hold others and the statement may have its own
a,b,t=1,1,{k=1} function f(x) return x end
if (a) and f"x" printh("call")
if ((a) and (b))==1 printh("inner")
if (t).k printh("field")
if (t)["k"]==b printh("index") else printh("no")
if (a) and not b printh("no") else printh("else")
if (a) and (b) then printh("long") end
