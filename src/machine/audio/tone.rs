//! What a channel sounds like for one tick.

use borsh::{BorshDeserialize, BorshSerialize};

use super::SAMPLE_RATE;
use super::registers::Registers;
use super::score::{Filters, Waveform};
use crate::spec::stored::possible;

/// Pitches are semitones in 16.16.
pub const SEMITONE: i32 = 1 << 16;
/// A note's volume is multiplied by this, to give fades room.
pub const VOLUME_STEP: i32 = 256;
pub const FULL_VOLUME: i32 = 7 * VOLUME_STEP;

#[derive(Clone, Copy, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Wave {
    #[default]
    Triangle,
    TiltedSaw,
    Saw,
    Square,
    Pulse,
    Organ,
    Noise,
    Phaser,
    Drawn(Waveform),
}

impl Wave {
    pub fn built_in(instrument: u8) -> Self {
        use Wave::*;
        [Triangle, TiltedSaw, Saw, Square, Pulse, Organ, Noise, Phaser][usize::from(instrument)]
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Tone {
    pub wave: Wave,
    pub pitch: i32,
    /// In whole semitones, before effects.
    pub written_pitch: i32,
    /// How far the phase moves with each sample, a period being 65536.
    pub step: i32,
    pub volume: i32,
    pub filters: Filters,
    /// The volume of the crackle in noise, which only the effects of a plain note change.
    pub crackle: i32,
    /// Whether the channel has reverb on, which keeps the oscillator going through rests.
    pub rings: bool,
}

possible!(Tone {
    pitch: -64 * SEMITONE..128 * SEMITONE,
    written_pitch: -64..128,
    step: 0..36_000,
    volume: 0..=FULL_VOLUME,
    filters,
    crackle: 0..=7 * FULL_VOLUME,
});

impl Tone {
    /// With what the registers add.
    pub fn under(mut self, registers: Registers) -> Self {
        self.rings |= registers.reverb > 0;
        self.filters.reverb = self.filters.reverb.max(registers.reverb);
        self.filters.dampen = self.filters.dampen.max(registers.dampen);
        self
    }

    pub fn runs(&self) -> bool {
        self.volume > 0 || self.rings
    }

    /// Whether this is the noise that goes in straight lines between random levels.
    pub fn glides(&self) -> bool {
        self.wave == Wave::Noise && self.filters.noiz && self.filters.dampen == 2
    }
}

/// The octave from pitch 36, in hertz. Its B is 4 Hz flat, as on PICO-8. [sounds/pitches]
const SCALE: [i32; 13] = [523, 554, 587, 622, 659, 698, 740, 784, 831, 880, 932, 984, 1046];
const SCALE_OCTAVE: i32 = 3;

pub fn step_for(pitch: i32) -> i32 {
    let (semitones, fraction) = (pitch.div_euclid(SEMITONE), pitch.rem_euclid(SEMITONE));
    let (octave, degree) = (semitones.div_euclid(12) - SCALE_OCTAVE, semitones.rem_euclid(12) as usize);
    let step = (SCALE[degree] * (SEMITONE - fraction) + SCALE[degree + 1] * fraction) / SAMPLE_RATE as i32;
    (if octave < 0 { step >> -octave } else { step << octave }).clamp(8, 32768)
}
