//! Samples that a cart sends through `serial(0x808)`: unsigned bytes at a quarter of the rate.

use std::collections::VecDeque;

/// Almost a minute.
const CAPACITY: usize = 1 << 18;
const REPEATS: u8 = 4;

#[derive(Clone, Default)]
pub struct Pcm {
    queue: VecDeque<u8>,
    level: i32,
    repeats_left: u8,
    last_level: i32,
}

impl Pcm {
    /// What does not fit is dropped.
    pub fn queue(&mut self, samples: &[u8]) {
        self.queue.extend(samples.iter().take(CAPACITY - self.queue.len()));
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn is_silent(&self) -> bool {
        self.queue.is_empty() && self.level == 0 && self.last_level == 0
    }

    pub fn next_sample(&mut self, smooth: bool) -> i32 {
        if self.repeats_left == 0 {
            let byte = self.queue.pop_front();
            self.level = byte.map_or(0, |byte| (i32::from(byte) - 128) * 256);
            self.repeats_left = if byte.is_some() { REPEATS } else { 1 };
        }
        self.repeats_left -= 1;
        let last_level = std::mem::replace(&mut self.last_level, self.level);
        if smooth { (self.level + last_level) / 2 } else { self.level }
    }
}
