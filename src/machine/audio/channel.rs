//! One channel. There are four for sfx and four for music, each of which follows the patterns by itself.

use borsh::{BorshDeserialize, BorshSerialize};

use super::TICK;
use super::mixer::Lane;
use super::music::{Fade, Song};
use super::noise::Randomness;
use super::playhead::Playhead;
use super::registers::Registers;
use super::score::{CHANNELS, Pattern, Sfx};
use super::synth::Synth;
use super::tone::Tone;
use super::voice::Voice;
use crate::spec::memory::Ram;
use crate::spec::stored::possible;

/// What the channels have in common while they play.
pub struct Stage<'a> {
    pub ram: &'a Ram,
    pub fade: Fade,
    pub randomness: &'a mut Randomness,
}

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Place {
    pub playhead: Option<Playhead>,
    pub song: Option<Song>,
}

possible!(Place { playhead, song });

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Channel {
    number: usize,
    pub playhead: Option<Playhead>,
    song: Option<Song>,
    /// Whether the pattern gave it a part, which may have been stopped since.
    has_part: bool,
    /// As of the end of the last tick.
    heard: Place,
    voice: Voice,
    synth: Synth,
    /// The samples of the synth's last tick that have not been played yet.
    unplayed: usize,
}

possible!(Channel { number: 0..CHANNELS, playhead, song, heard, voice, synth, unplayed: 0..=TICK });

impl Channel {
    pub fn new(number: usize, unplayed: usize) -> Self {
        let (heard, voice, synth) = Default::default();
        Self { number, playhead: None, song: None, has_part: false, heard, voice, synth, unplayed }
    }

    pub fn place(&self) -> Place {
        Place { playhead: self.playhead, song: self.song }
    }

    pub fn heard(&self) -> Place {
        self.heard
    }

    pub fn has_part(&self) -> bool {
        self.has_part
    }

    /// Starts this channel's part of the song's pattern.
    pub fn follow(&mut self, ram: &Ram, song: Option<Song>) {
        let part = song.and_then(|song| Pattern::read(ram, song.pattern).parts()[self.number]);
        self.has_part = part.is_some();
        (self.song, self.playhead) = (song, part.map(|sfx| Playhead::part(ram, sfx)));
    }

    pub fn leave_song(&mut self) {
        (self.song, self.playhead, self.has_part) = (None, None, false);
    }

    /// Plays so many samples. If there is a lane, which must be empty, they go into it unless they are silent.
    pub fn render(&mut self, stage: &mut Stage, samples: usize, mut lane: Option<&mut Lane>) {
        let registers = Registers::read(stage.ram, self.number);
        let next_tick = |channel: &mut Self| {
            if !channel.is_idle(registers) {
                channel.make_tick(stage, registers);
                channel.advance(stage.ram);
            }
        };
        self.play(samples, registers, next_tick, |channel, done, count| {
            if let (Some(block), Some(lane)) = (channel.synth.block(), &mut lane) {
                lane.get_or_insert([0; _])[done..][..count].copy_from_slice(&block[TICK - channel.unplayed..][..count]);
            }
        });
        if let Some(lane) = lane.and_then(Option::as_mut).filter(|_| registers.half_rate) {
            (0..samples).rev().for_each(|index| lane[index] = lane[index / 2]);
        }
    }

    /// Moves on as [`Self::render`] would, and leaves the synth as it is.
    pub fn keep_time(&mut self, ram: &Ram, samples: usize) {
        let next_tick = |channel: &mut Self| {
            if !channel.is_nowhere() {
                channel.advance(ram);
            }
        };
        self.play(samples, Registers::read(ram, self.number), next_tick, |_, _, _| {});
    }

    /// Calls `next_tick` whenever a tick has been used up, and `take` with the place and the length of each piece of one.
    #[inline]
    fn play(
        &mut self,
        samples: usize,
        registers: Registers,
        mut next_tick: impl FnMut(&mut Self),
        mut take: impl FnMut(&Self, usize, usize),
    ) {
        let length = if registers.half_rate { (samples / 2 + 1).min(samples) } else { samples };
        let patterns_played = self.song.map_or(0, |song| song.patterns_played);
        let mut done = 0;
        while done < length {
            if self.unplayed == 0 {
                next_tick(self);
                self.unplayed = TICK;
            }
            let count = self.unplayed.min(length - done);
            take(self, done, count);
            done += count;
            self.unplayed -= count;
        }
        // The count of patterns is heard only a batch later. [sound/stat_lag]
        if let Some(song) = &mut self.heard.song {
            song.patterns_played = patterns_played;
        }
    }

    fn is_nowhere(&self) -> bool {
        [self.place(), self.heard].iter().all(|place| place.playhead.is_none() && place.song.is_none())
    }

    /// Whether a tick would change nothing, as on most channels most of the time.
    fn is_idle(&self, registers: Registers) -> bool {
        self.is_nowhere() && self.synth.has_died_away(self.silence(registers))
    }

    fn silence(&self, registers: Registers) -> Tone {
        self.voice.idle().under(Registers { reverb: 0, ..registers })
    }

    fn make_tick(&mut self, stage: &mut Stage, registers: Registers) {
        let Some(Playhead { sfx, tick, .. }) = self.playhead else {
            return self.synth.die_away(self.silence(registers), registers.distortion, stage.randomness);
        };
        let transpose = if registers.octave_down { -12 } else { 0 };
        let mut tone = self.voice.tone(stage.ram, Sfx::read(stage.ram, sfx), tick, transpose).under(registers);
        if self.song.is_some() {
            tone.volume = stage.fade.apply(tone.volume);
        }
        self.synth.play(tone, registers.distortion, stage.randomness);
    }

    fn advance(&mut self, ram: &Ram) {
        self.playhead = self.playhead.and_then(|playhead| playhead.advanced(ram));
        if let Some(song) = &mut self.song {
            song.tick += 1;
            if song.tick >= song.length {
                let next = song.next(ram);
                self.follow(ram, next);
            }
        }
        self.heard = self.place();
    }
}
