pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a second call opens another save, and the first is kept
printh(cartdata"first_a") dset(0,5)
printh(cartdata"second_b") printh(dget(0)) dset(0,7)
printh(cartdata"first_a") printh(dget(0)) dset(0,6)
for i=1,70 do flip() end
printh(cartdata"first_a") printh(dget(0))
printh(cartdata"second_b") printh(dget(0))
