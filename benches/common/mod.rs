//! Timing Lua as a cart would run it.

use bonk8::{Console, Input, Options, State};
use criterion::Bencher;

/// Runs `setup` once, and then times frames that each run `work` so many times.
pub fn time_frames(bencher: &mut Bencher, setup: &str, times: u64, work: &str) {
    let code = format!("{setup}\nflip() while true do for _=1,{times} do {work} end flip() end");
    let mut options = Options::default();
    options.unthrottled = true;
    let mut console = Console::load("bench.lua", code.as_bytes(), options).unwrap();
    let mut frame = || {
        while !console.step(&Input::default()).flipped {
            assert_eq!(*console.state(), State::Running);
        }
    };
    frame();
    bencher.iter(frame);
}
