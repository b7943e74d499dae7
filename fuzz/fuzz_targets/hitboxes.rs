//! The hitbox metadata, and collision with whatever boxes it gives.
#![no_main]

const START: &[u8] = b"__lua__
for n=0,16 do collided({x=0,y=0,spr=n,flip_x=true},{x=n,y=1,spr=1,hb='a'},'pixel') end
__meta:hitbox__
";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bonk8_fuzz::play("game.p8", START, bytes));
