//! Which sounds are free, and what uses the others.

use super::notes;
use crate::machine::audio::score::{LAST_SOUND, Pattern, Sfx};
use crate::spec::memory::Rom;

/// Only the sfx below this can be instruments.
pub const INSTRUMENTS: u8 = 8;

pub fn is_silent(rom: &Rom, sfx: u8) -> bool {
    Sfx::read(rom, sfx).waveform().is_none() && notes(rom, sfx).all(|note| note.volume() == 0)
}

pub fn patterns_with(rom: &Rom, sfx: u8) -> impl Iterator<Item = u8> {
    (0..=LAST_SOUND).filter(move |&pattern| Pattern::read(rom, pattern).parts().contains(&Some(sfx)))
}

/// The sounds that have `sfx` as an instrument.
pub fn sounds_with(rom: &Rom, sfx: u8) -> impl Iterator<Item = u8> {
    let has_notes = move |&other: &u8| sfx < INSTRUMENTS && Sfx::read(rom, other).waveform().is_none();
    let plays_it =
        move |&other: &u8| notes(rom, other).any(|it| it.volume() > 0 && it.is_custom() && it.instrument() == sfx);
    (0..=LAST_SOUND).filter(has_notes).filter(plays_it)
}

pub fn is_free(rom: &Rom, sfx: u8) -> bool {
    is_silent(rom, sfx) && patterns_with(rom, sfx).chain(sounds_with(rom, sfx)).next().is_none()
}

/// A free sfx for a part of the music. Those that could be instruments are taken last.
pub fn free_part(rom: &Rom) -> Option<u8> {
    (INSTRUMENTS..=LAST_SOUND).chain((0..INSTRUMENTS).rev()).find(|&sfx| is_free(rom, sfx))
}

/// A line such as "sfx 9, in patterns 0 1 4".
pub fn describe(rom: &Rom, sfx: u8) -> String {
    let listed = |start: &str, numbers: Vec<u8>| {
        let list: String = numbers.iter().map(|number| format!(" {number}")).collect();
        if list.is_empty() { list } else { format!(", {start}{list}") }
    };
    let patterns: Vec<u8> = patterns_with(rom, sfx).collect();
    let uses = listed(if patterns.len() == 1 { "in pattern" } else { "in patterns" }, patterns)
        + &listed("an instrument in sfx", sounds_with(rom, sfx).collect());
    match (is_silent(rom, sfx), uses.is_empty()) {
        (true, true) => format!("sfx {sfx} is free"),
        (true, false) => format!("sfx {sfx} is empty{uses}"),
        (false, true) => format!("sfx {sfx}, in no pattern; sfx({sfx}) plays it"),
        (false, false) => format!("sfx {sfx}{uses}"),
    }
}
