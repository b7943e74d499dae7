//! The random numbers, whose state is in RAM. [random/sequence, random/state_in_ram]

use crate::spec::fix::Fix;
use crate::spec::memory::{RANDOM_STATE, Ram};

fn store(ram: &mut Ram, high: u32, low: u32) {
    ram[RANDOM_STATE..][..4].copy_from_slice(&high.to_le_bytes());
    ram[RANDOM_STATE + 4..][..4].copy_from_slice(&low.to_le_bytes());
}

/// The generator's next state. The first word is the number that it gives.
#[inline]
pub fn step([high, low]: [u32; 2]) -> [u32; 2] {
    let high = high.rotate_left(16).wrapping_add(low);
    [high, low.wrapping_add(high)]
}

pub fn next(ram: &mut Ram) -> u32 {
    let word = |at: usize| u32::from_le_bytes([ram[at], ram[at + 1], ram[at + 2], ram[at + 3]]);
    let [high, low] = step([word(RANDOM_STATE), word(RANDOM_STATE + 4)]);
    store(ram, high, low);
    high
}

/// A limit of 0 takes no step, and a negative one counts as unsigned. [random/limits]
pub fn below(ram: &mut Ram, limit: Fix) -> Fix {
    if limit == Fix::ZERO { limit } else { Fix((next(ram) % limit.0 as u32) as i32) }
}

pub fn seed(ram: &mut Ram, seed: Fix) {
    let low = match seed.0 as u32 & 0x7fff_ffff {
        0 => 0xdead_beef,
        bits => bits,
    };
    store(ram, low ^ 0xbead_29ba, low);
    for _ in 0..32 {
        next(ram);
    }
}

/// Where PICO-8 takes a seed from the host, we take one from the sequence, so that runs repeat.
pub fn reseed(ram: &mut Ram) {
    let fresh = next(ram);
    seed(ram, Fix(fresh as i32));
}
