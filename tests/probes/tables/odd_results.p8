pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- result counts and odd arguments of the language's functions
local function try(label,f,...)
 local fine,text=coresume(cocreate(function(...)
  local results=pack(f(...))
  local text=results.n
  for i=1,results.n do text..=" "..sub(tostr(results[i]),1,9) end
  return text
 end),...)
 printh(label.." "..(fine and text or "fails"))
end
try("split_table",split,{})
try("split_nil",split,nil)
try("add_nothing",add,{})
try("inext_text",inext,{5,6,7},"2")
try("ipairs_false",ipairs,false)
try("pairs_false",pairs,false)
try("rawget_no_key",rawget,{})
try("address_for_zero",tostr,{},0)
for text in all{"1e400","1e15","281474976710656","123456789012345678"} do try(text,tonum,text) end
try("hex_to_nul",tonum,"1\0",1)
try("integer_after_space",function() return tostr(tonum("\t1\n",2),2) end)
printh("done")
