//! Instrument 6: a random walk, or with the noiz filter a run of random levels. [sounds/noise]
//!
//! The constants here have no known reason. They were worked out from recordings of PICO-8's output, until the
//! samples were the same, and `tests/sounds` holds them to that.

use borsh::{BorshDeserialize, BorshSerialize};

use super::tone::{FULL_VOLUME, SEMITONE, Tone};
use super::waves::PERIOD;
use crate::machine::random;
use crate::spec::stored::possible;

const PEAK: i32 = 6143;

/// The generator behind `rnd`, in a copy of its own that all channels draw from.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Randomness {
    high: u32,
    low: u32,
}

impl Default for Randomness {
    /// Where PICO-8's is when a cart starts: seeded with 0, and 3392 draws on.
    fn default() -> Self {
        Self { high: 0xa691_a3a8, low: 0x80cc_8aab }
    }
}

impl Randomness {
    /// One of `width` numbers around 0.
    fn centred(&mut self, width: i32) -> i32 {
        if width == 0 {
            return 0;
        }
        [self.high, self.low] = random::step([self.high, self.low]);
        (self.high % width as u32) as i32 - width / 2
    }
}

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Noise {
    level: i32,
    /// The walk moves on every other sample.
    resting: bool,
    held: i32,
    next: i32,
    held_for: i32,
}

possible!(Noise { level: -PEAK..=PEAK, held: -PEAK..=PEAK, next: -PEAK..=PEAK, held_for: 0..1024 });

impl Noise {
    pub fn walk(&mut self, tone: &Tone, phase: &mut i32, randomness: &mut Randomness, out: &mut [i32]) {
        let stride = (tone.step * 8 + 1120).min(tone.step * 60 - 2988).max(0);
        let volume = tone.volume * 3 / 2;
        let gain = volume * (2048 / (tone.written_pitch.max(48) + 16) + 48);
        // So many phases in 8192 add a crackle. Buzz has none, for pure brown noise.
        let crackles = if tone.filters.buzz || tone.crackle == 0 { 0 } else { (tone.step + 500) / 3 };
        for sample in out {
            if !self.resting {
                self.level += randomness.centred(stride);
            }
            self.resting = !self.resting;
            if (*phase + 101).wrapping_mul(*phase + 317) & 0x1fff < crackles {
                self.level += randomness.centred(2 * PEAK) * tone.crackle / FULL_VOLUME;
            }
            *sample = i32::from(((self.level >> 6) * gain / 2048) as i16);
            self.level = self.level.clamp(-PEAK, PEAK);
            *phase = (*phase + tone.step) & (PERIOD - 1);
        }
    }

    pub fn jump(&mut self, tone: &Tone, randomness: &mut Randomness, out: &mut [i32]) {
        let semitones = tone.pitch.div_euclid(SEMITONE);
        let hold = (64 - semitones * if semitones < 0 { 4 } else { 1 }).max(1);
        let volume = tone.volume * 3 / 2;
        for sample in out {
            if self.held_for == 0 {
                (self.held, self.next) = (self.next, randomness.centred(2 * PEAK));
            }
            let glided = if tone.glides() { self.held_for } else { 0 };
            // A hold that has just become shorter is overshot, far enough to wrap round.
            let part = |level: i32, share: i32| level.wrapping_mul(volume * share / hold);
            *sample = i32::from((part(self.held, hold - glided).wrapping_add(part(self.next, glided)) / 2048) as i16);
            self.held_for = (self.held_for + 1) % hold;
        }
    }
}
