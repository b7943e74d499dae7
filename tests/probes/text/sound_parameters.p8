pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- which letters of a sound take a space or the last newline for their parameter
for t in all{"\as","\av","\ai","\ac1s","\ac1v","\al","\al1","\al12","\al1 b","\al  b","\as  b","\as b","\az b","\acs b","\aci b","\acl b","\acz b","\acv b","\acx b","\a1s b","\as1l b","\as1i b","\aiv b","\aii","\ass","\asi","\azs","\as1z","\a12s","\a123s","\al1s","\al1i","\al12s","\al12i","\ai1s","\a.x"} do
 cls() cursor(10,20) local x,y=print(t) printh(sub(t,2).."/ "..tostr(x).." "..tostr(y).." "..@0x5f26 .." "..@0x5f27)
end
