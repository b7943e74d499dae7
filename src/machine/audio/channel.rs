//! One of the four channels. Each follows the music by itself, and an sfx only hides its part.

use super::TICK;
use super::music::{Fade, Song};
use super::noise::Randomness;
use super::playhead::Playhead;
use super::registers::Registers;
use super::score::Sfx;
use super::synth::Synth;
use super::tone::Tone;
use super::voice::Voice;
use crate::spec::memory::Ram;

/// What the channels have in common while they play.
pub struct Stage<'a> {
    pub ram: &'a Ram,
    pub fade: Fade,
    pub randomness: &'a mut Randomness,
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub playing: Option<Playhead>,
    pub song: Option<Song>,
}

#[derive(Clone)]
pub struct Channel {
    number: usize,
    pub effect: Option<Playhead>,
    pub song: Option<Song>,
    /// As of the end of the last tick.
    heard: Position,
    voice: Voice,
    synth: Synth,
    /// The samples of the synth's last tick that have not been played yet.
    unplayed: usize,
}

impl Channel {
    pub fn new(number: usize, unplayed: usize) -> Self {
        Self {
            number,
            effect: None,
            song: None,
            heard: Position::default(),
            voice: Voice::default(),
            synth: Synth::default(),
            unplayed,
        }
    }

    pub fn playing(&self) -> Option<Playhead> {
        self.effect.or_else(|| self.song?.part)
    }

    pub fn position(&self) -> Position {
        Position { playing: self.playing(), song: self.song }
    }

    pub fn heard(&self) -> Position {
        self.heard
    }

    /// Writes over `out`, which holds silence, and says whether there was anything to write.
    pub fn render(&mut self, stage: &mut Stage, out: &mut [i32]) -> bool {
        let registers = Registers::read(stage.ram, self.number);
        let length = if registers.half_rate { (out.len() / 2 + 1).min(out.len()) } else { out.len() };
        let patterns_played = self.song.map_or(0, |song| song.patterns_played);
        let (mut done, mut sounded) = (0, false);
        while done < length {
            if self.unplayed == 0 {
                let is_idle = self.playing().is_none();
                let tone = self.tick(stage, registers);
                self.synth.make_tick(tone, is_idle, registers, stage.randomness);
                self.unplayed = TICK;
            }
            let count = self.unplayed.min(length - done);
            if let Some(block) = self.synth.block() {
                out[done..][..count].copy_from_slice(&block[TICK - self.unplayed..][..count]);
                sounded = true;
            }
            done += count;
            self.unplayed -= count;
        }
        // The count of patterns reaches the record of ticks only after the batch. [sound/stat_lag]
        self.heard.song = self.heard.song.map(|song| song.with_count(patterns_played));
        if registers.half_rate {
            (0..out.len()).rev().for_each(|index| out[index] = out[index / 2]);
        }
        sounded
    }

    fn tick(&mut self, Stage { ram, fade, .. }: &Stage, registers: Registers) -> Tone {
        let transpose = if registers.octave_down { -12 } else { 0 };
        let mut tone = match self.playing() {
            Some(at) => self.voice.tone(ram, Sfx::read(ram, at.sfx), at.tick, transpose).under(registers),
            None => self.voice.idle().under(Registers { reverb: 0, ..registers }),
        };
        if self.effect.is_none() {
            tone.volume = fade.apply(tone.volume);
        }
        self.effect = self.effect.and_then(|effect| effect.advanced(ram));
        self.song = self.song.and_then(|song| song.advanced(ram, self.number));
        self.heard = self.position();
        tone
    }
}
