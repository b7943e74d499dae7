pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the main loop shares a chunk with the cart, and sees its locals and its _ENV
local _ENV=setmetatable({},{__index=_ENV})
local n=0
local flip=function() if (n<3) printh"local flip"
 _ENV.flip() end
local function _init() printh"local init" end
function _update() n+=1 if (n<3) printh"update from the new _ENV"
end
printh("done")
