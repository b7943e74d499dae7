//! Samples that a cart sends through `serial(0x808)`: unsigned bytes at a quarter of the rate. [sounds/pcm]

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::spec::memory::{CHIPSET_FLAGS, Ram};
use crate::spec::stored::Possible;

/// Almost a minute.
const CAPACITY: usize = 1 << 18;
const REPEATS: u8 = 4;
/// The bit of the chipset flags that turns smoothing off.
const RAW: u8 = 0x20;

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Pcm {
    queue: VecDeque<u8>,
    level: i32,
    last_level: i32,
    repeats: u8,
}

impl Possible for Pcm {
    fn is_possible(&self) -> bool {
        let is_level = |level: i32| i16::try_from(level).is_ok();
        self.queue.len() <= CAPACITY && is_level(self.level) && is_level(self.last_level) && self.repeats < REPEATS
    }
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

    pub fn add_to(&mut self, ram: &Ram, samples: &mut [i32]) {
        let is_raw = ram[CHIPSET_FLAGS] & RAW != 0;
        for sample in samples {
            if self.repeats == 0 {
                self.level = self.queue.pop_front().map_or(0, |byte| (i32::from(byte) - 128) * 256);
            }
            *sample += if is_raw { self.level } else { (self.level + self.last_level) / 2 };
            (self.last_level, self.repeats) = (self.level, (self.repeats + 1) % REPEATS);
        }
    }
}
