//! The loader of states, and the interpreter on what it lets through.
//!
//! Most of a state is memory and pictures, in which anything goes. So an input is a list of changes to one of many true
//! states, counted from its end, where the Lua heap is. The checksum is then made to fit.
#![no_main]

use std::cell::RefCell;

use bonk8::{Console, Input, Options};

const CART: &[u8] = include_bytes!("../../tests/states/everywhere.p8");
const HEADER: usize = 24;

thread_local! {
    static PLAYED: RefCell<(Console, Vec<Vec<u8>>)> = RefCell::new(played());
}

fn played() -> (Console, Vec<Vec<u8>>) {
    let mut console = Console::load("everywhere.p8", CART, Options::default()).expect("the cart compiles");
    let states = (0..512).map(|_| (console.save_state(), console.step(&Input::default()).flipped).0).collect();
    (console, states)
}

fn changed(mut state: Vec<u8>, changes: &[[u8; 4]]) -> Vec<u8> {
    for &[how, low, high, byte] in changes {
        // One change in eight may land anywhere.
        let from_end = usize::from(u16::from_le_bytes([low, high]));
        let from_end = if how >> 2 & 7 == 7 { from_end | usize::from(how >> 5) << 16 } else { from_end % 8192 };
        let at = state.len() - 1 - from_end % (state.len() - HEADER);
        match how & 3 {
            0 => state[at] = byte,
            1 => state[at] = state[at].wrapping_add(byte % 7).wrapping_sub(3),
            2 => state.insert(at, byte),
            _ => state[at] ^= 1 << (byte % 8),
        }
    }
    let header = [(state.len() - HEADER) as u32, crc32fast::hash(&state[HEADER..])];
    state[16..HEADER].copy_from_slice(header.map(u32::to_le_bytes).as_flattened());
    state
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((which, changes)) = bytes.split_first_chunk() else { return };
    PLAYED.with_borrow_mut(|(console, states)| {
        let state = states[usize::from(u16::from_le_bytes(*which)) % states.len()].clone();
        if console.load_state(&changed(state, changes.as_chunks().0)).is_ok() {
            bonk8_fuzz::step(console);
            bonk8_fuzz::step(console);
            console.save_state();
        }
    });
});
