//! An sfx or a piece of music by itself, from start to end.

use std::fmt;

use super::music::Song;
use super::playhead::Passage;
use super::score::Sfx;
use super::{Audio, TICK};
use crate::spec::memory::{RAM_SIZE, ROM_SIZE, Ram, Rom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Sfx(u8),
    /// From this pattern on.
    Music(u8),
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sfx(number) => write!(formatter, "sfx {number}"),
            Self::Music(number) => write!(formatter, "music pattern {number}"),
        }
    }
}

/// Plays a piece until it ends or is about to repeat. There are no samples if it is empty.
pub fn record(rom: &Rom, piece: Piece) -> Vec<i16> {
    let mut ram = Box::new([0; RAM_SIZE]);
    ram[..ROM_SIZE].copy_from_slice(rom);
    let mut audio = Audio::after(0);
    let ticks = match piece {
        Piece::Sfx(sfx) => {
            audio.play(&ram, Passage::whole(sfx), None);
            sfx_ticks(Sfx::read(&ram, sfx))
        }
        Piece::Music(pattern) => {
            audio.play_music(&ram, pattern, 0, 0);
            music_ticks(&ram, pattern)
        }
    };
    let mut samples = vec![0; ticks as usize * TICK];
    audio.render(&ram, &mut samples);
    // What has ended gets one more tick to fade out in. A loop is cut where it joins up.
    if !samples.is_empty() && !audio.music_plays() && audio.playing(0).is_none() {
        let mut tail = [0; TICK];
        audio.render(&ram, &mut tail);
        samples.extend(tail);
    }
    samples
}

fn sfx_ticks(sfx: Sfx) -> i32 {
    sfx.loop_notes().map_or_else(|| sfx.audible_length(), |notes| notes.end) * sfx.speed()
}

fn music_ticks(ram: &Ram, pattern: u8) -> i32 {
    let mut is_played = [false; 64];
    std::iter::successors(Song::at(ram, pattern), |song| song.next(ram))
        .take_while(|song| !std::mem::replace(&mut is_played[usize::from(song.pattern)], true))
        .map(|song| song.length)
        .sum()
}
