//! A piece of music as it goes from pattern to pattern, and its fades.

use super::playhead::Playhead;
use super::score::{LAST, Pattern};
use crate::spec::memory::Ram;

/// One channel's place in the music.
#[derive(Clone, Copy)]
pub struct Song {
    pub pattern: u8,
    pub patterns_played: i32,
    pub tick: i32,
    length: i32,
    pub part: Option<Playhead>,
}

impl Song {
    /// None at an empty pattern.
    pub fn at(ram: &Ram, number: u8, channel: usize) -> Option<Self> {
        let pattern = Pattern::read(ram, number);
        let part = pattern.parts()[channel].map(|sfx| Playhead::part(ram, sfx));
        Some(Self { pattern: number, patterns_played: 0, tick: 0, length: pattern.ticks(ram)?, part })
    }

    /// One tick on, or none at the end.
    pub fn advanced(self, ram: &Ram, channel: usize) -> Option<Self> {
        if self.tick + 1 < self.length {
            let part = self.part.and_then(|part| part.advanced(ram));
            return Some(Self { tick: self.tick + 1, part, ..self });
        }
        let next = Self::at(ram, self.next_pattern(ram)?, channel)?;
        Some(next.with_count(self.patterns_played.wrapping_add(1)))
    }

    pub fn with_count(self, patterns_played: i32) -> Self {
        Self { patterns_played, ..self }
    }

    /// Stop beats loop back, and a loop with no start goes to 0. [sound/music_flags]
    pub fn next_pattern(&self, ram: &Ram) -> Option<u8> {
        match Pattern::read(ram, self.pattern) {
            pattern if pattern.stops() => None,
            pattern if pattern.loops_back() => {
                (0..=self.pattern).rfind(|&number| number == 0 || Pattern::read(ram, number).starts_loop())
            }
            _ => (self.pattern < LAST).then_some(self.pattern + 1),
        }
    }
}

/// The music's volume, on its way to full or to nothing. [sound/fades]
#[derive(Clone, Copy)]
pub struct Fade {
    from: i64,
    to: i64,
    elapsed_ms: i64,
    length_ms: i64,
}

const FULL: i64 = 1 << 16;

impl Default for Fade {
    fn default() -> Self {
        Self::rising(0)
    }
}

impl Fade {
    pub fn rising(length_ms: i32) -> Self {
        Self { from: 0, to: FULL, elapsed_ms: 0, length_ms: length_ms.into() }
    }

    pub fn falling(self, length_ms: i32) -> Self {
        Self { from: self.level(), to: 0, ..Self::rising(length_ms) }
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
