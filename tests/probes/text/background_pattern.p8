pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the background of text takes the fill pattern, and the text does not
for pattern in all{0x5a5a,0x5a5a.8} do
 for text in all{"\^#you","\#2you","\^uyou","\^iyou","\#2\^iyou"} do
  cls(5) fillp(pattern) print(text,1,1,15)
  printh(tostr(peek4(0x6000),1).." "..tostr(peek4(0x6040),1).." "..tostr(peek4(0x61c0),1))
 end
end
printh("done")
