//! The sequencer and the synthesiser.

mod score;
mod sequencer;

use crate::spec::fix::Fix;
use crate::spec::memory::Ram;
pub use sequencer::Sequencer;

pub const SAMPLE_RATE: u32 = 22_050;
/// The samples in a tick, which is the sequencer's unit of time.
const TICK: usize = 183;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Number(Fix),
    Flag(bool),
}

#[derive(Clone, Default)]
pub struct Audio {
    pub sequencer: Sequencer,
    unplayed: usize,
    pcm: Vec<u8>,
}

impl Audio {
    pub fn render(&mut self, ram: &Ram, out: &mut [i16]) {
        while self.unplayed < out.len() {
            self.sequencer.advance(ram);
            self.unplayed += TICK;
        }
        self.unplayed -= out.len();
        self.pcm.drain(..self.pcm.len().min(out.len() / 4));
        out.fill(0);
    }

    /// `stat(index)`, if that is about sound.
    pub fn stat(&self, index: i32) -> Option<Stat> {
        let number = match index {
            16..=26 => self.sequencer.position(index - 16),
            46..=56 => self.sequencer.position(index - 46),
            57 => return Some(Stat::Flag(self.sequencer.music_plays())),
            108 => self.pcm.len() as i32,
            109 => 256,
            _ => return None,
        };
        Some(Stat::Number(Fix::from_int(number)))
    }

    /// `serial(0x808)`: unsigned samples at a quarter of the rate.
    pub fn queue_pcm(&mut self, samples: &[u8]) {
        self.pcm.extend(samples);
    }

    /// Plays the text that follows `\a` in a printed string.
    pub fn play_print_code(&mut self, ram: &mut Ram, code: &[u8]) {
        if let Some(number) = str::from_utf8(code).ok().and_then(|text| text.parse().ok()) {
            self.sequencer.sfx(ram, number, -1, 0, 0);
        }
    }
}
