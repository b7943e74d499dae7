//! The compiler, and the interpreter behind it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bonk8_fuzz::play("game.lua", b"", bytes));
