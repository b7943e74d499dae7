pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- its state names it by its checksum, so it must never change.
function hit(enemy) return enemy.life end
function _update() hit() end
