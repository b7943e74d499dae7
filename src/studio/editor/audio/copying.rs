//! Sounds and patterns, to the clipboard and from it.

use std::collections::BTreeMap;

use super::tracker::IS_A_WAVE;
use super::{AudioTabs, Choice};
use crate::machine::audio::score::{self, FILTERS, LAST_SOUND, NOTES, Note, Pattern, Sfx};
use crate::spec::memory::{Rom, SFX_SIZE};
use crate::studio::editor::clipboard::{Clip, PasteError, Score};
use crate::studio::editor::commands::Tab;
use crate::studio::sound::usage::{self, INSTRUMENTS};
use crate::studio::sound::{self, Field, HIGH_BIT, OFF};

type Sound = [u8; SFX_SIZE];

impl AudioTabs {
    /// The selected notes, or else the whole sound or pattern.
    pub fn copy(&mut self, tab: Tab, rom: &mut Rom, choice: Choice, cuts: bool) -> Result<Clip, &'static str> {
        let sfx = if tab == Tab::Music { choice.part(rom) } else { Some(choice.sfx) };
        let is_wave = sfx.is_some_and(|sfx| Sfx::read(rom, sfx).waveform().is_some());
        if let Some(rows) = self.desk.tracker.selection().filter(|_| !is_wave) {
            let sfx = sfx.ok_or("this channel is off")?;
            let notes = rows.clone().map(|row| Sfx::read(rom, sfx).note(row)).collect();
            for row in rows.filter(|_| cuts) {
                sound::set_note(rom, sfx, row, Note::default());
            }
            return Ok(Clip::Notes(notes));
        }
        // PICO-8 gives a lone sound the number 0.
        let lone = Score { sounds: vec![(0, sound_of(rom, choice.sfx))], patterns: Vec::new() };
        let score = if tab == Tab::Music { pattern_with_sounds(rom, choice.pattern) } else { lone };
        match (cuts, tab) {
            (false, _) => {}
            (true, Tab::Music) => {
                *sound::pattern_bytes(rom, choice.pattern) = std::array::from_fn(sound::unused_channel)
            }
            (true, _) => sound::blank_sfx(rom, choice.sfx),
        }
        Ok(Clip::Score(score))
    }

    pub fn paste(&mut self, tab: Tab, clip: Clip, rom: &mut Rom, choice: Choice) -> Result<(), PasteError> {
        // A paste that fails part way must change nothing.
        let mut changed = Box::new(*rom);
        let mut chosen = |rom: &mut Rom| match tab {
            Tab::Music => self.music.part_to_edit(rom, choice).map_err(PasteError::NoRoom),
            _ => Ok(choice.sfx),
        };
        let heard = match &clip {
            Clip::Score(score) if score.patterns.is_empty() => {
                let sfx = chosen(&mut changed)?;
                place_sounds(&mut changed, score, Some(sfx))?;
                Some(sfx)
            }
            Clip::Score(score) if tab == Tab::Music => {
                put_patterns(&mut changed, score, choice.pattern)?;
                None
            }
            Clip::Notes(notes) => {
                let (sfx, tracker) = (chosen(&mut changed)?, &mut self.desk.tracker);
                if Sfx::read(&changed, sfx).waveform().is_some() {
                    return Err(PasteError::NoRoom(IS_A_WAVE));
                }
                let start = tracker.selection().map_or(tracker.row, |rows| *rows.start());
                for (row, &note) in (start..NOTES).zip(notes) {
                    sound::set_note(&mut changed, sfx, row, note);
                }
                tracker.go_to(start + notes.len() as i32);
                Some(sfx)
            }
            _ => return Err(clip.misplaced()),
        };
        *rom = *changed;
        if let Some(sfx) = heard {
            self.desk.jukebox.hear_sfx(rom, sfx);
        }
        Ok(())
    }
}

fn sound_of(rom: &Rom, sfx: u8) -> Sound {
    std::array::from_fn(|index| rom[score::sfx_addresses(sfx)][index])
}

/// The sounds that a pattern plays, and those that are their instruments.
fn pattern_with_sounds(rom: &mut Rom, pattern: u8) -> Score {
    let parts = Pattern::read(rom, pattern).parts();
    let is_needed = |&sfx: &u8| usage::sounds_with(rom, sfx).chain([sfx]).any(|user| parts.contains(&Some(user)));
    let sounds = (0..=LAST_SOUND).filter(is_needed).map(|sfx| (sfx, sound_of(rom, sfx))).collect();
    Score { sounds, patterns: vec![*sound::pattern_bytes(rom, pattern)] }
}

fn put_patterns(rom: &mut Rom, score: &Score, first: u8) -> Result<(), PasteError> {
    if usize::from(first) + score.patterns.len() > usize::from(LAST_SOUND) + 1 {
        return Err(PasteError::NoRoom("those patterns would go past pattern 63"));
    }
    let places = place_sounds(rom, score, None)?;
    for (number, pattern) in (first..).zip(&score.patterns) {
        *sound::pattern_bytes(rom, number) = pattern.map(|byte| match places.get(&(byte & !HIGH_BIT)) {
            Some(place) => byte & HIGH_BIT | place,
            None => byte | OFF,
        });
    }
    Ok(())
}

/// Puts each sound where the cart has it already, or else in a free sfx, but the first in `chosen`. Gives the new number
/// for each old one.
fn place_sounds(rom: &mut Rom, score: &Score, mut chosen: Option<u8>) -> Result<BTreeMap<u8, u8>, PasteError> {
    let is_instrument = |number: u8| {
        let mut users = score.sounds.iter().filter(|(other, _)| *other != number);
        users.any(|(_, sound)| custom_notes(sound).any(|(_, note)| note.instrument() == number))
    };
    // The instruments go first, as the notes of the others must follow them.
    let (instruments, others): (Vec<_>, Vec<_>) = score.sounds.iter().partition(|(number, _)| is_instrument(*number));
    let (mut places, mut taken) = (BTreeMap::new(), Vec::from_iter(chosen));
    for &(number, mut sound) in instruments.iter().chain(&others).copied() {
        let count = if is_instrument(number) { INSTRUMENTS } else { LAST_SOUND + 1 };
        for (index, note) in custom_notes(&sound.clone()).filter(|(_, note)| is_instrument(note.instrument())) {
            let place = places.get(&note.instrument()).copied().unwrap_or(note.instrument());
            sound.as_chunks_mut().0[index] = Field::Instrument.set(note, INSTRUMENTS + place).to_bytes();
        }
        // Those that could be instruments are taken last.
        let choices = [number].into_iter().chain(INSTRUMENTS..count).chain((0..INSTRUMENTS).rev());
        let mut choices = choices.filter(|sfx| !taken.contains(sfx));
        let place = chosen
            .take_if(|_| !is_instrument(number))
            .or_else(|| choices.clone().find(|&sfx| sound_alike(sound_of(rom, sfx), sound)))
            .or_else(|| choices.find(|&sfx| usage::is_free(rom, sfx)))
            .ok_or(PasteError::NoRoom(match is_instrument(number) {
                true => "that has an instrument of its own, and none of sounds 0 to 7 is free for it",
                false => "too few of the 64 sounds are free for that",
            }))?;
        sound::sfx_bytes(rom, place).copy_from_slice(&sound);
        places.insert(number, place);
        taken.push(place);
    }
    Ok(places)
}

/// The notes that another sfx plays, each with its place.
fn custom_notes(sound: &Sound) -> impl Iterator<Item = (usize, Note)> {
    let has_notes = sound[score::LOOP_START] & HIGH_BIT == 0;
    let notes = sound[..FILTERS].as_chunks().0.iter().copied().map(Note::from_bytes).enumerate();
    notes.filter(move |(_, note)| has_notes && note.is_custom() && note.volume() > 0)
}

/// The lowest bit of the filters is only PICO-8's choice of view.
fn sound_alike(mut a: Sound, mut b: Sound) -> bool {
    a[FILTERS] |= 1;
    b[FILTERS] |= 1;
    a == b
}
