//! Timing Lua as a cart would run it.

use bonk8::{Console, Input, Options, State};
use criterion::Bencher;

/// Runs `setup` once, and then times frames that each run `work` so many times.
pub fn time_frames(bencher: &mut Bencher, setup: &str, times: u64, work: &str) {
    time_frames_with_data(bencher, setup, times, work, "");
}

/// The same, with the sections of a .p8 file that follow its code.
pub fn time_frames_with_data(bencher: &mut Bencher, setup: &str, times: u64, work: &str, data: &str) {
    let frames = format!("flip() while true do for _=1,{times} do {work} end flip() end");
    let code = format!("pico-8 cartridge\nversion 43\n__lua__\n{setup}\n{frames}\n{data}");
    let mut options = Options::default();
    options.unthrottled = true;
    let mut console = Console::load("bench.p8", code.as_bytes(), options).unwrap();
    let mut frame = || {
        while !console.step(&Input::default()).flipped {
            assert_eq!(*console.state(), State::Running);
        }
    };
    frame();
    bencher.iter(frame);
}
