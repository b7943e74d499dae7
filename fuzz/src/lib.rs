//! What every fuzz target does with its bytes.

use bonk8::{Console, Input, Options, State};

/// Loads `start` and `bytes` as one file, and plays its first frame. Any error will do, but not a panic.
pub fn play(name: &str, start: &[u8], bytes: &[u8]) {
    let Ok(mut console) = Console::load(name, &[start, bytes].concat(), Options::default()) else { return };
    step(&mut console);
}

pub fn step(console: &mut Console) {
    console.step(&Input::default());
    // The console catches a panic in a built-in function, and reports it as the cart's error.
    assert!(!matches!(console.state(), State::Failed(error) if error.message.starts_with("bonk8 has a bug")));
}
