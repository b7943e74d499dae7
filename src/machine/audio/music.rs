//! A piece of music as it goes from pattern to pattern, and its fades.

use borsh::{BorshDeserialize, BorshSerialize};

use super::score::{LAST_SOUND, Pattern};
use crate::spec::memory::Ram;
use crate::spec::stored::possible;

/// A place in the music.
#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub struct Song {
    pub pattern: u8,
    pub patterns_played: i32,
    pub tick: i32,
    pub length: i32,
}

possible!(Song { pattern: 0..=LAST_SOUND, tick: 0..1 << 16 });

impl Song {
    /// None at an empty pattern.
    pub fn at(ram: &Ram, pattern: u8) -> Option<Self> {
        Some(Self { pattern, patterns_played: 0, tick: 0, length: Pattern::read(ram, pattern).ticks(ram)? })
    }

    /// The start of the next pattern. Stop beats loop back, and a loop with no start goes to 0. [sound/music_flags]
    pub fn next(self, ram: &Ram) -> Option<Self> {
        let starts_loop = |&number: &u8| Pattern::read(ram, number).starts_loop();
        let next = match Pattern::read(ram, self.pattern) {
            pattern if pattern.stops() => None,
            pattern if pattern.loops_back() => (0..=self.pattern).rfind(starts_loop).or(Some(0)),
            _ => (self.pattern < LAST_SOUND).then_some(self.pattern + 1),
        };
        Some(Self { patterns_played: self.patterns_played.wrapping_add(1), ..Self::at(ram, next?)? })
    }
}

/// The music's volume, on its way to full or to nothing. [sounds/fades]
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Fade {
    from: i64,
    to: i64,
    elapsed_ms: i64,
    length_ms: i64,
}

possible!(Fade { from: 0..=FULL, to: 0..=FULL, elapsed_ms: 0..1 << 50, length_ms: -(1 << 31)..1 << 31 });

const FULL: i64 = 1 << 16;

impl Fade {
    /// From nothing, unless the volume is full already, as it still is after music has ended by itself.
    pub fn rising(self, length_ms: i32) -> Self {
        let from = if self.level() == FULL { FULL } else { 0 };
        Self { from, to: FULL, elapsed_ms: 0, length_ms: length_ms.into() }
    }

    pub fn falling(self, length_ms: i32) -> Self {
        Self { from: self.level(), to: 0, elapsed_ms: 0, length_ms: length_ms.into() }
    }

    pub fn pass(&mut self, ms: i64) {
        self.elapsed_ms += ms;
    }

    pub fn has_died(self) -> bool {
        self.to == 0 && self.elapsed_ms >= self.length_ms
    }

    pub fn apply(self, volume: i32) -> i32 {
        volume * (self.level() / 256) as i32 / 256
    }

    fn level(self) -> i64 {
        if self.elapsed_ms >= self.length_ms {
            return self.to;
        }
        self.from + (self.to - self.from) * self.elapsed_ms / self.length_ms
    }
}
