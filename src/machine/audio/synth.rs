//! One channel's way from tones to samples: the cross-fade between ticks, echo, distortion and low-pass.

use std::io;

use borsh::{BorshDeserialize, BorshSerialize};

use super::TICK;
use super::noise::Randomness;
use super::oscillator::Oscillator;
use super::registers::Distortion;
use super::tone::{Tone, Wave};
use crate::spec::stored::Possible;

/// One tick of samples.
pub type Block = [i32; TICK];

/// A tick fades in from the tone of the one before over this many samples.
const CROSSFADE: usize = 64;
/// The ticks in the longest echo.
const HISTORY: usize = 4;
/// How many sixteenths of the last sample each level of dampening keeps.
const INERTIA: [i32; 4] = [0, 8, 12, 15];

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Synth {
    oscillator: Oscillator,
    tone: Tone,
    /// The last ticks, in a ring.
    #[borsh(serialize_with = "write_history", deserialize_with = "read_history")]
    history: Box<[Block; HISTORY]>,
    newest: usize,
    silent_ticks: usize,
}

/// The bytes that `borsh` would write, but all at once, which is far quicker.
fn write_history(history: &[Block; HISTORY], out: &mut impl io::Write) -> io::Result<()> {
    let mut bytes = [[0; 4]; HISTORY * TICK];
    bytes.iter_mut().zip(history.as_flattened()).for_each(|(bytes, sample)| *bytes = sample.to_le_bytes());
    out.write_all(bytes.as_flattened())
}

fn read_history(input: &mut impl io::Read) -> io::Result<Box<[Block; HISTORY]>> {
    let (mut bytes, mut history) = ([[0; 4]; HISTORY * TICK], Box::new([[0; TICK]; HISTORY]));
    input.read_exact(bytes.as_flattened_mut())?;
    history.as_flattened_mut().iter_mut().zip(bytes).for_each(|(sample, bytes)| *sample = i32::from_le_bytes(bytes));
    Ok(history)
}

impl Possible for Synth {
    fn is_possible(&self) -> bool {
        let loudest = self.history.as_flattened().iter().fold(0, |loudest, sample| loudest | sample.unsigned_abs());
        self.oscillator.is_possible() && self.tone.is_possible() && self.newest < HISTORY && loudest < 1 << 20
    }
}

impl Default for Synth {
    fn default() -> Self {
        let (oscillator, tone) = Default::default();
        Self { oscillator, tone, history: Box::new([[0; TICK]; HISTORY]), newest: 0, silent_ticks: HISTORY }
    }
}

impl Synth {
    /// The last tick that was made, or none if it is silent.
    pub fn block(&self) -> Option<&Block> {
        (self.silent_ticks == 0).then(|| &self.history[self.newest])
    }

    pub fn play(&mut self, tone: Tone, distortion: Option<Distortion>, randomness: &mut Randomness) {
        self.make_tick(tone, distortion, randomness);
        if !tone.runs() {
            self.oscillator.rest();
        }
    }

    /// A tick with nothing to play. Unlike a rest, it leaves the phase where the fading tone took it.
    pub fn die_away(&mut self, silence: Tone, distortion: Option<Distortion>, randomness: &mut Randomness) {
        self.oscillator = self.make_tick(silence, distortion, randomness);
    }

    pub fn has_died_away(&self, silence: Tone) -> bool {
        self.silent_ticks >= HISTORY && self.tone == silence
    }

    /// Gives the oscillator of the tone that faded out.
    fn make_tick(&mut self, tone: Tone, distortion: Option<Distortion>, randomness: &mut Randomness) -> Oscillator {
        let (before, mut fading) = (std::mem::replace(&mut self.tone, tone), self.oscillator);
        if !tone.runs() && before.volume == 0 && self.silent_ticks >= HISTORY {
            return fading;
        }
        let mut block = self.oscillate(&before, &mut fading, randomness);
        if let Some(distortion) = distortion {
            block = block.map(|sample| distortion.apply(sample));
        }
        self.dampen(&mut block);
        self.silent_ticks = if block == [0; TICK] { self.silent_ticks.saturating_add(1) } else { 0 };
        self.newest = (self.newest + 1) % HISTORY;
        self.history[self.newest] = block;
        fading
    }

    fn oscillate(&mut self, before: &Tone, fading: &mut Oscillator, randomness: &mut Randomness) -> Block {
        let mut block = [0; TICK];
        if self.tone.runs() {
            self.oscillator.render(&self.tone, randomness, &mut block);
            self.echo(&mut block, self.tone.filters.reverb);
        }
        // A steady pitched tone would only fade into itself.
        if *before != self.tone || before.wave == Wave::Noise {
            let mut tail = [0; CROSSFADE];
            if before.volume > 0 || self.tone.rings {
                fading.render(before, randomness, &mut tail);
                self.echo(&mut tail, before.filters.reverb);
            }
            for ((new, old), share) in block.iter_mut().zip(tail).zip(0..) {
                *new = (*new * share + old * (CROSSFADE as i32 - share)) / CROSSFADE as i32;
            }
        }
        block
    }

    /// Adds half of what was heard two or four ticks ago. Too loud a sum wraps round. [sounds/reverb]
    fn echo(&self, samples: &mut [i32], level: u8) {
        if level > 0 {
            let past = &self.history[(self.newest + 1 + HISTORY - 2 * usize::from(level)) % HISTORY];
            for (sample, past) in samples.iter_mut().zip(past) {
                *sample = i32::from(((*sample * 2 + past) / 2) as i16);
            }
        }
    }

    fn dampen(&self, block: &mut Block) {
        let inertia = INERTIA[usize::from(self.tone.filters.dampen)];
        // Such noise glides from level to level instead.
        if inertia == 0 || self.tone.glides() {
            return;
        }
        let mut last = self.history[self.newest][TICK - 1];
        for sample in block {
            last = (*sample * (16 - inertia) + last * inertia) / 16;
            *sample = last;
        }
    }
}
