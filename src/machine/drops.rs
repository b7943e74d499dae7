//! Files that were dropped on the window, until `serial` has read them.

use borsh::{BorshDeserialize, BorshSerialize};

/// What is left of one file.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Stream {
    /// Last byte first, so that reading takes from the end.
    reversed: Vec<u8>,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Drops {
    /// `serial(0x800)` and `stat(120)`.
    pub file: Stream,
    /// `serial(0x802)` and `stat(121)`.
    pub image: Stream,
}

impl Stream {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.reverse();
        Self { reversed: bytes }
    }

    pub fn has_more(&self) -> bool {
        !self.reversed.is_empty()
    }

    /// Up to `count` bytes.
    pub fn read(&mut self, count: usize) -> Vec<u8> {
        self.reversed.drain(self.reversed.len().saturating_sub(count)..).rev().collect()
    }
}
