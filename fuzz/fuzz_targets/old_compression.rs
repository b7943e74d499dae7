//! The old decompressor, by way of a ROM of code alone.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bonk8_fuzz::play("game.p8.rom", b":c:\0", bytes));
