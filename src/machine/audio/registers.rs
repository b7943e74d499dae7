//! The effects that the bytes at 0x5f40 switch on: a low and a high bit for each channel. [sounds/registers]

use crate::spec::memory::{AUDIO_EFFECTS, Ram};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Distortion {
    TowardsZero,
    Downwards,
}

impl Distortion {
    pub fn apply(self, sample: i32) -> i32 {
        match self {
            Self::TowardsZero => sample / 4096 * 4096,
            Self::Downwards => sample & !0xff8,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Registers {
    /// Halves both tempo and pitch.
    pub half_rate: bool,
    pub octave_down: bool,
    pub reverb: u8,
    pub distortion: Option<Distortion>,
    /// The filter's levels, and a third beyond them.
    pub dampen: u8,
}

impl Registers {
    pub fn read(ram: &Ram, channel: usize) -> Self {
        let [clock, reverb, distortion, dampen] = std::array::from_fn(|index| {
            let byte = ram[AUDIO_EFFECTS + index] >> channel;
            (byte & 1 != 0, byte & 0x10 != 0)
        });
        let level = |(low, high)| u8::from(low) * 2 + u8::from(high);
        Self {
            half_rate: clock.0,
            octave_down: clock.1,
            reverb: level(reverb).min(2),
            distortion: [None, Some(Distortion::Downwards), Some(Distortion::TowardsZero)]
                [usize::from(level(distortion).min(2))],
            dampen: level(dampen),
        }
    }
}
