//! Notes, sound effects and music patterns, read from memory as they play.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::spec::memory::{MUSIC, Ram, SFX, SFX_SIZE};
use crate::spec::stored::possible;

pub const CHANNELS: usize = 4;
pub const NOTES: i32 = 32;
/// The highest sfx or pattern number.
pub const LAST_SOUND: u8 = 63;

pub const FILTERS: usize = 64;
pub const SPEED: usize = 65;
pub const LOOP_START: usize = 66;
pub const LOOP_END: usize = 67;

/// Where in memory an sfx is.
pub fn sfx_addresses(number: u8) -> Range<usize> {
    let start = SFX + usize::from(number) * SFX_SIZE;
    start..start + SFX_SIZE
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    #[default]
    None,
    Slide,
    Vibrato,
    Drop,
    FadeIn,
    FadeOut,
    FastArpeggio,
    SlowArpeggio,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Note(u16);

impl Note {
    /// Each part is cut to the bits that it has.
    pub fn new(pitch: u8, instrument: u8, volume: u8, effect: u8) -> Self {
        let field = |value: u8, bits: u32, shift: u32| (u16::from(value) & ((1 << bits) - 1)) << shift;
        Self(field(pitch, 6, 0) | field(instrument, 3, 6) | field(volume, 3, 9) | field(effect, 3, 12))
    }

    /// The same note, played by the sfx that has its instrument's number.
    #[cfg(feature = "cli")]
    pub fn customised(self) -> Self {
        Self(self.0 | 0x8000)
    }

    #[cfg(feature = "editor")]
    pub fn from_bytes(bytes: [u8; 2]) -> Self {
        Self(u16::from_le_bytes(bytes))
    }

    pub fn to_bytes(self) -> [u8; 2] {
        self.0.to_le_bytes()
    }

    /// In semitones above the lowest C.
    pub fn pitch(self) -> i32 {
        i32::from(self.0 & 63)
    }

    pub fn instrument(self) -> u8 {
        (self.0 >> 6 & 7) as u8
    }

    pub fn volume(self) -> i32 {
        i32::from(self.0 >> 9 & 7)
    }

    pub fn effect(self) -> Effect {
        use Effect::*;
        [None, Slide, Vibrato, Drop, FadeIn, FadeOut, FastArpeggio, SlowArpeggio][usize::from(self.0 >> 12 & 7)]
    }

    /// Whether the instrument is one of the first eight sfx.
    pub fn is_custom(self) -> bool {
        self.0 >= 0x8000
    }
}

/// The switches of an sfx. The last three have levels 0 to 2.
#[derive(Clone, Copy, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Filters {
    pub noiz: bool,
    pub buzz: bool,
    pub detune: u8,
    pub reverb: u8,
    pub dampen: u8,
}

possible!(Filters { detune: 0..=2, reverb: 0..=2, dampen: 0..=3 });

impl Filters {
    /// The stronger of each pair.
    pub fn with(self, other: Self) -> Self {
        Self {
            noiz: self.noiz || other.noiz,
            buzz: self.buzz || other.buzz,
            detune: self.detune.max(other.detune),
            reverb: self.reverb.max(other.reverb),
            dampen: self.dampen.max(other.dampen),
        }
    }
}

/// One period of a drawn instrument, as signed bytes.
pub type Waveform = [u8; 64];

#[derive(Clone, Copy)]
pub struct Sfx<'a>(&'a [u8]);

impl<'a> Sfx<'a> {
    /// `memory` is the RAM, or a cart's data.
    pub fn read<const SIZE: usize>(memory: &'a [u8; SIZE], number: u8) -> Self {
        Self(&memory[sfx_addresses(number)])
    }

    pub fn note(self, index: i32) -> Note {
        match index {
            0..NOTES => Note(u16::from_le_bytes([self.0[index as usize * 2], self.0[index as usize * 2 + 1]])),
            _ => Note::default(),
        }
    }

    pub fn filters(self) -> Filters {
        let byte = self.0[FILTERS];
        Filters {
            noiz: byte & 2 != 0,
            buzz: byte & 4 != 0,
            detune: byte / 8 % 3,
            reverb: byte / 24 % 3,
            dampen: byte / 72 % 3,
        }
    }

    /// The samples that stand in place of the notes, if this is a drawn instrument.
    pub fn waveform(self) -> Option<&'a Waveform> {
        self.0.first_chunk().filter(|_| self.0[LOOP_START] >= 0x80)
    }

    /// Whether a drawn instrument sounds an octave down.
    pub fn is_bass(self) -> bool {
        self.0[SPEED] & 1 != 0
    }

    /// Ticks a note.
    pub fn speed(self) -> i32 {
        self.0[SPEED].max(1).into()
    }

    pub fn loop_notes(self) -> Option<Range<i32>> {
        Some(self.0[LOOP_START].into()..self.0[LOOP_END].into()).filter(|notes: &Range<i32>| !notes.is_empty())
    }

    /// The tick that is played in place of `tick`: the loop's start, from its end on.
    pub fn looped(self, tick: i32) -> i32 {
        match self.loop_notes() {
            Some(notes) if tick >= notes.end * self.speed() => notes.start * self.speed(),
            _ => tick,
        }
    }

    /// In notes. A loop start with no loop end shortens it.
    pub fn length(self) -> i32 {
        match (self.0[LOOP_START], self.0[LOOP_END]) {
            (length @ 1.., 0) => length.into(),
            _ => NOTES,
        }
    }

    /// The length without trailing rests, which count only where an echo or a slide may sound in them.
    /// [sound/sfx_tails]
    pub fn audible_length(self) -> i32 {
        if self.waveform().is_some() {
            return 0;
        }
        if self.filters().reverb > 0 {
            return self.length();
        }
        let sounding = (0..NOTES).rfind(|&index| self.note(index).volume() > 0).map_or(0, |last| last + 1);
        // PICO-8 overlooks a slide in the very last note.
        let slides_away = (sounding..NOTES - 1).take_while(|&index| self.note(index).effect() == Effect::Slide).count();
        self.length().min(sounding + slides_away as i32)
    }
}

#[derive(Clone, Copy)]
pub struct Pattern([u8; CHANNELS]);

impl Pattern {
    pub fn read<const SIZE: usize>(memory: &[u8; SIZE], number: u8) -> Self {
        Self(std::array::from_fn(|channel| memory[MUSIC + usize::from(number) * CHANNELS + channel]))
    }

    /// The sfx of each channel.
    pub fn parts(self) -> [Option<u8>; CHANNELS] {
        self.0.map(|byte| Some(byte & 0x7f).filter(|&sfx| sfx <= LAST_SOUND))
    }

    pub fn starts_loop(self) -> bool {
        self.0[0] >= 0x80
    }

    pub fn loops_back(self) -> bool {
        self.0[1] >= 0x80
    }

    pub fn stops(self) -> bool {
        self.0[2] >= 0x80
    }

    /// As long as the leftmost part that does not loop, or else the slowest. [sound/music_pattern_length]
    pub fn ticks(self, ram: &Ram) -> Option<i32> {
        let parts = || self.parts().into_iter().flatten().map(|number| Sfx::read(ram, number));
        let parts = || parts().filter(|sfx| sfx.waveform().is_none());
        let leader = parts().find(|sfx| sfx.loop_notes().is_none()).or_else(|| parts().max_by_key(|sfx| sfx.speed()));
        leader.map(|sfx| sfx.length() * sfx.speed())
    }
}
