//! Notes, sound effects and music patterns, read from memory as they play.

use std::ops::Range;

use crate::spec::memory::{MUSIC, Ram, SFX, SFX_SIZE};

pub const CHANNELS: usize = 4;
pub const NOTES: i32 = 32;
/// The highest sfx or pattern number.
pub const LAST: u8 = 63;

const SPEED: usize = 65;
const LOOP_START: usize = 66;
const LOOP_END: usize = 67;

#[derive(Clone, Copy, Default)]
pub struct Note(pub u16);

impl Note {
    pub fn volume(self) -> i32 {
        i32::from(self.0 >> 9 & 7)
    }
}

#[derive(Clone, Copy)]
pub struct Sfx<'a>(&'a [u8]);

impl<'a> Sfx<'a> {
    pub fn read(ram: &'a Ram, number: u8) -> Self {
        Self(&ram[SFX + usize::from(number) * SFX_SIZE..][..SFX_SIZE])
    }

    pub fn note(self, index: i32) -> Note {
        match index {
            0..NOTES => Note(u16::from_le_bytes([self.0[index as usize * 2], self.0[index as usize * 2 + 1]])),
            _ => Note::default(),
        }
    }

    /// Ticks a note.
    pub fn speed(self) -> i32 {
        self.0[SPEED].max(1).into()
    }

    pub fn loop_notes(self) -> Option<Range<i32>> {
        Some(self.0[LOOP_START].into()..self.0[LOOP_END].into()).filter(|notes: &Range<i32>| !notes.is_empty())
    }

    /// In notes. A loop start with no loop end shortens it.
    pub fn length(self) -> i32 {
        match (self.0[LOOP_START], self.0[LOOP_END]) {
            (length @ 1.., 0) => length.into(),
            _ => NOTES,
        }
    }

    /// The length without trailing rests.
    pub fn audible_length(self) -> i32 {
        (0..self.length()).rfind(|&index| self.note(index).volume() > 0).map_or(0, |last| last + 1)
    }
}

#[derive(Clone, Copy)]
pub struct Pattern([u8; CHANNELS]);

impl Pattern {
    pub fn read(ram: &Ram, number: u8) -> Self {
        Self(std::array::from_fn(|channel| ram[MUSIC + usize::from(number) * CHANNELS + channel]))
    }

    /// The sfx of each channel.
    pub fn parts(self) -> [Option<u8>; CHANNELS] {
        self.0.map(|byte| Some(byte & 0x7f).filter(|&sfx| sfx <= LAST))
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
        let leader = parts().find(|sfx| sfx.loop_notes().is_none()).or_else(|| parts().max_by_key(|sfx| sfx.speed()));
        leader.map(|sfx| sfx.length() * sfx.speed())
    }
}
