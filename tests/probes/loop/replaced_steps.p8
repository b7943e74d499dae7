pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the main loop calls its steps by their global names, and _update_buttons is what moves t()
local n=0
for name in all(split"_update_buttons,_startframe,_update_framerate,_set_fps") do
 local real=_ENV[name]
 _ENV[name]=function(a)
  local before=t()
  real(a)
  if (n<2) printh(name.." "..tostr(a).." "..flr((t()-before)*60+.5))
 end
end
function _update60() n+=1 if (n<3) printh"update"
end
printh("done")
