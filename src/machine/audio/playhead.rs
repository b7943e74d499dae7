//! A place in an sfx that is playing.

use borsh::{BorshDeserialize, BorshSerialize};

use super::score::{LAST_SOUND, NOTES, Sfx};
use crate::spec::memory::Ram;
use crate::spec::stored::Possible;

/// Some of the notes of an sfx.
#[derive(Clone, Copy)]
pub struct Passage {
    pub sfx: u8,
    pub offset: i32,
    /// In notes played, through loops. Under 1, there is no limit.
    pub length: i32,
}

impl Passage {
    pub fn whole(sfx: u8) -> Self {
        Self { sfx, offset: 0, length: 0 }
    }
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub struct Playhead {
    pub sfx: u8,
    /// The next tick to be played.
    pub tick: i32,
    pub speed: i32,
    ticks_left: Option<i32>,
    released: bool,
}

impl Possible for Playhead {
    fn is_possible(&self) -> bool {
        self.sfx <= LAST_SOUND && self.tick >= 0 && self.speed > 0 && self.ticks_left != Some(i32::MIN)
    }
}

impl Playhead {
    /// A channel's part in a pattern, which the music ends.
    pub fn part(ram: &Ram, sfx: u8) -> Self {
        Self { sfx, tick: 0, speed: Sfx::read(ram, sfx).speed(), ticks_left: None, released: false }
    }

    /// A sound effect, which ends after its last audible note unless it loops.
    /// [sound/sfx_lengths, sound/sfx_offset_length]
    pub fn effect(ram: &Ram, passage: Passage) -> Self {
        let (sfx, offset) = (Sfx::read(ram, passage.sfx), passage.offset.clamp(0, NOTES - 1));
        let asked = Some(passage.length).filter(|&notes| notes > 0);
        let written = sfx.loop_notes().is_none().then(|| sfx.audible_length() - offset);
        let ticks_left = asked.into_iter().chain(written).min().map(|notes| notes * sfx.speed());
        Self { tick: offset * sfx.speed(), ticks_left, ..Self::part(ram, passage.sfx) }
    }

    pub fn note(self) -> i32 {
        self.tick / self.speed
    }

    /// Lets it run on past its loop. It then never ends. [sound/sfx_loops]
    pub fn release(&mut self) {
        self.released = true;
    }

    /// One tick on, or none at the end.
    pub fn advanced(mut self, ram: &Ram) -> Option<Self> {
        let sfx = Sfx::read(ram, self.sfx);
        self.speed = sfx.speed();
        self.tick = self.tick.saturating_add(1);
        if !self.released {
            self.tick = sfx.looped(self.tick);
        }
        self.ticks_left = self.ticks_left.map(|ticks| ticks - 1);
        self.ticks_left.is_none_or(|ticks| ticks > 0).then_some(self)
    }
}
