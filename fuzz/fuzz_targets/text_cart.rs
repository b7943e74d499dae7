//! The .p8 reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bonk8_fuzz::play("game.p8", b"", bytes));
