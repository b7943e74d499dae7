//! Makes the samples of a tone. A pitched one is two waves, the second at half the level.

use borsh::{BorshDeserialize, BorshSerialize};

use super::noise::{Noise, Randomness};
use super::tone::{Tone, Wave};
use super::waves::{self, PERIOD};
use crate::spec::stored::possible;

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Oscillator {
    phase: i32,
    /// Runs over two periods.
    second_phase: i32,
    noise: Noise,
}

possible!(Oscillator { phase: 0..PERIOD, second_phase: 0..2 * PERIOD, noise });

impl Oscillator {
    /// Silence sends the first wave back to its start.
    pub fn rest(&mut self) {
        self.phase = 0;
    }

    pub fn render(&mut self, tone: &Tone, randomness: &mut Randomness, out: &mut [i32]) {
        if tone.filters.detune == 0 && tone.wave != Wave::Phaser {
            self.second_phase = self.phase;
        }
        let second_step = tone.step * second_ratio(tone) / 256;
        let pair = Pair { oscillator: self, tone, second_step };
        match (&tone.wave, tone.filters.buzz) {
            (Wave::Triangle | Wave::Phaser, false) => pair.both(out, waves::triangle),
            (Wave::Triangle | Wave::Phaser, true) => pair.both(out, waves::buzzy_triangle),
            (Wave::TiltedSaw, false) => pair.both(out, waves::tilted_saw::<0xe000>),
            (Wave::TiltedSaw, true) => pair.both(out, waves::tilted_saw::<0xf000>),
            (Wave::Saw, false) => pair.both(out, waves::saw),
            (Wave::Saw, true) => pair.both(out, waves::buzzy_saw),
            (Wave::Square, buzz) => pair.both(out, |phase| waves::pulse(phase, if buzz { 0x9800 } else { 0x8000 })),
            (Wave::Pulse, buzz) => pair.both(out, |phase| waves::pulse(phase, if buzz { 0xc800 } else { 0xb000 })),
            (Wave::Organ, false) => pair.both(out, waves::organ),
            (Wave::Organ, true) => pair.mix(out, waves::organ, waves::organ_buzz),
            (Wave::Drawn(waveform), _) => pair.both(out, |phase| waves::drawn(waveform, phase)),
            (Wave::Noise, _) => return self.render_noise(tone, randomness, out),
        }
        self.phase = (self.phase + tone.step * out.len() as i32) % PERIOD;
        self.second_phase = (self.second_phase + second_step * out.len() as i32) % (2 * PERIOD);
    }

    fn render_noise(&mut self, tone: &Tone, randomness: &mut Randomness, out: &mut [i32]) {
        if tone.filters.noiz {
            self.noise.jump(tone, randomness, out);
        } else {
            self.noise.walk(tone, &mut self.phase, randomness, out);
        }
    }
}

/// The second wave's frequency in 256ths of the first's. [sounds/detune]
fn second_ratio(tone: &Tone) -> i32 {
    let by_level = match tone.wave {
        Wave::Triangle => [256, 193, 384],
        Wave::Phaser => [254, 250, 508],
        _ => [256, 255, 255],
    };
    by_level[usize::from(tone.filters.detune)]
}

struct Pair<'a> {
    oscillator: &'a Oscillator,
    tone: &'a Tone,
    second_step: i32,
}

impl Pair<'_> {
    fn both(&self, out: &mut [i32], shape: impl Fn(i32) -> i32 + Copy) {
        self.mix(out, shape, shape);
    }

    fn mix(&self, out: &mut [i32], first: impl Fn(i32) -> i32, second: impl Fn(i32) -> i32) {
        let Tone { wave, step, volume, filters, .. } = self.tone;
        let octave_up = u32::from(filters.detune == 2 && !matches!(wave, Wave::Triangle | Wave::Phaser));
        let is_boosted = filters.detune > 0 && !matches!(wave, Wave::Phaser | Wave::Drawn(_));
        let gain = (if is_boosted { volume * 5 / 4 } else { *volume }) * 3 / 2;
        let (mut phase, mut second_phase) = (self.oscillator.phase, self.oscillator.second_phase);
        for sample in out {
            let level = first(phase & (PERIOD - 1)) + second((second_phase & (2 * PERIOD - 1)) << octave_up) / 2;
            *sample = level * gain / 3072;
            phase += step;
            second_phase += self.second_step;
        }
    }
}
