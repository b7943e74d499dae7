//! The sound machine, which reads its data from memory as it plays.
//!
//! The `sequencer` hands sfx and music to each `channel`. Once a tick, a channel's `voice` turns its note
//! into a `tone`, and its `synth` turns that into samples, which the `mixer` adds up.

mod channel;
mod mixer;
mod music;
mod noise;
mod oscillator;
mod pcm;
mod playhead;
mod print_code;
#[cfg(feature = "cli")]
mod recording;
mod registers;
pub mod score;
mod sequencer;
mod stats;
mod synth;
#[cfg(test)]
mod tests;
mod tone;
mod voice;
mod waves;

use borsh::{BorshDeserialize, BorshSerialize};

use channel::{Channel, Stage};
use mixer::Lane;
#[cfg(feature = "cli")]
pub use mixer::at_full_volume;
use music::Fade;
use noise::Randomness;
use pcm::Pcm;
pub use playhead::Passage;
#[cfg(feature = "cli")]
pub use recording::{Piece, record};
pub use score::{CHANNELS, LAST_SOUND};
pub use stats::Stat;

use crate::spec::memory::{AUDIO_PAUSE, Ram};
use crate::spec::stored::possible;

pub const SAMPLE_RATE: u32 = 22_050;
/// The samples in a tick, which is the sequencer's unit of time.
const TICK: usize = 183;
/// PICO-8's mixer has made this many samples when a cart starts, which sets where ticks fall in frames.
const HEAD_START: usize = 368;
/// The most samples in 1/60 s.
const BATCH: usize = 368;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Audio {
    effects: [Channel; CHANNELS],
    music: [Channel; CHANNELS],
    fade: Fade,
    /// A bit for each channel that the music keeps for itself.
    reserved: u8,
    randomness: Randomness,
    pcm: Pcm,
    samples_played: u64,
}

possible!(Audio { effects, music, fade, pcm, samples_played: 0..1 << 53 });

impl Default for Audio {
    fn default() -> Self {
        Self::after(HEAD_START)
    }
}

impl Audio {
    /// A machine that has played this many samples of silence.
    fn after(samples: usize) -> Self {
        let channels = || std::array::from_fn(|number| Channel::new(number, samples.next_multiple_of(TICK) - samples));
        Self {
            effects: channels(),
            music: channels(),
            fade: Fade::default(),
            reserved: 0,
            randomness: Randomness::default(),
            pcm: Pcm::default(),
            samples_played: samples as u64,
        }
    }

    /// Makes the next samples.
    pub fn render(&mut self, ram: &Ram, out: &mut [i16]) {
        self.render_without(0, ram, out);
    }

    /// Makes the next samples, with the music's channels that have a bit in `muted` playing on unheard.
    pub fn render_without(&mut self, muted: u8, ram: &Ram, out: &mut [i16]) {
        for out in out.chunks_mut(BATCH) {
            out.fill(0);
            if ram[AUDIO_PAUSE] != 1 {
                self.render_batch(muted, ram, out);
            }
            self.pass_time(out.len());
        }
    }

    /// Plays the samples of a step without mixing them. The channels still make theirs, as echoes and noise depend on
    /// what came before.
    pub fn skip(&mut self, ram: &Ram, samples: usize) {
        if ram[AUDIO_PAUSE] != 1 {
            let mut stage = Stage { ram, fade: self.fade, randomness: &mut self.randomness };
            for channel in self.effects.iter_mut().chain(&mut self.music) {
                channel.render(&mut stage, samples, None);
            }
            self.skip_pcm(ram, samples);
        }
        self.pass_time(samples);
    }

    /// Plays the samples of a step without making any. All that `stat` tells stays right, but later samples may not be.
    pub fn keep_time(&mut self, ram: &Ram, samples: usize) {
        if ram[AUDIO_PAUSE] != 1 {
            for channel in self.effects.iter_mut().chain(&mut self.music) {
                channel.keep_time(ram, samples);
            }
            self.skip_pcm(ram, samples);
        }
        self.pass_time(samples);
    }

    fn skip_pcm(&mut self, ram: &Ram, samples: usize) {
        if !self.pcm.is_silent() {
            self.pcm.add_to(ram, &mut [0; BATCH][..samples]);
        }
    }

    /// Fades go by the clock, not by ticks.
    fn pass_time(&mut self, samples: usize) {
        let start_ms = self.clock_ms();
        self.samples_played += samples as u64;
        self.run_fade(self.clock_ms() - start_ms);
    }

    /// `serial(0x808)`: unsigned samples at a quarter of the rate.
    pub fn queue_pcm(&mut self, samples: &[u8]) {
        self.pcm.queue(samples);
    }

    fn clock_ms(&self) -> i64 {
        (self.samples_played * 1000 / u64::from(SAMPLE_RATE)) as i64
    }

    /// Channels take their turns a whole batch at a time, which decides who gets which random numbers.
    fn render_batch(&mut self, muted: u8, ram: &Ram, out: &mut [i16]) {
        let mut stage = Stage { ram, fade: self.fade, randomness: &mut self.randomness };
        let mut lanes: [Lane; 2 * CHANNELS] = [None; _];
        for (channel, lane) in self.effects.iter_mut().chain(&mut self.music).zip(&mut lanes) {
            channel.render(&mut stage, out.len(), Some(lane));
        }
        for (channel, (effect, part)) in self.effects.iter().zip(&mut lanes[CHANNELS..]).enumerate() {
            if effect.playhead.is_some() || muted >> channel & 1 == 1 {
                *part = None;
            }
        }
        mixer::mix(&mut lanes);
        let [sum, ..] = &mut lanes;
        if !self.pcm.is_silent() {
            self.pcm.add_to(ram, &mut sum.get_or_insert([0; _])[..out.len()]);
        }
        if let Some(sum) = sum {
            out.iter_mut().zip(sum).for_each(|(out, sum)| *out = mixer::master_volume(*sum));
        }
    }
}
