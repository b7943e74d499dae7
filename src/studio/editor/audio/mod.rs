//! The tabs for sounds and for music, and what the two share.

mod bank;
mod brush;
mod copying;
mod graph;
mod jukebox;
mod music;
mod settings;
mod sounds;
#[cfg(test)]
mod tests;
mod tracker;

use super::commands::{Command, Tab};
use super::ui::Ui;
use crate::machine::audio::score::Pattern;
use crate::spec::memory::Rom;
use crate::studio::sound::Field;
use brush::Brush;
pub use jukebox::Jukebox;
use music::Music;
use sounds::Sounds;
use tracker::Tracker;

/// What is being worked on.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    sfx: u8,
    pattern: u8,
    channel: usize,
}

impl Choice {
    /// The sfx of the chosen pattern's chosen channel, unless that is off.
    fn part(self, rom: &Rom) -> Option<u8> {
        Pattern::read(rom, self.pattern).parts()[self.channel]
    }
}

/// The tools that go from one tab to the other.
#[derive(Default)]
pub struct Desk {
    pub jukebox: Jukebox,
    brush: Brush,
    tracker: Tracker,
}

#[derive(Default)]
pub struct AudioTabs {
    pub desk: Desk,
    sounds: Sounds,
    music: Music,
}

impl AudioTabs {
    pub fn work(&mut self, ui: &mut Ui, rom: &mut Rom, choice: &mut Choice) {
        match ui.tab {
            Tab::Music => self.music.work(ui, rom, choice, &mut self.desk),
            _ => self.sounds.work(ui, rom, &mut choice.sfx, &mut self.desk),
        }
        if self.desk.jukebox.has_no_device && ui.place.is_empty() {
            ui.place = "no sound device".into();
        }
    }

    /// A tab opens with the cursor on its first note.
    pub fn rewind(&mut self) {
        self.desk.tracker.go_to(0);
        self.desk.tracker.field = Field::Pitch;
    }

    pub fn obey(&mut self, tab: Tab, command: Command, rom: &mut Rom, choice: &mut Choice) -> Result<(), &'static str> {
        match (command, tab) {
            (Command::Octave(step), _) => self.desk.brush.change_octave(step),
            (Command::Play | Command::PlayHere, _) if self.desk.jukebox.is_playing() => self.desk.jukebox.stop(),
            (_, Tab::Music) => return self.music.obey(command, rom, choice, &mut self.desk),
            _ => return self.sounds.obey(command, rom, &mut choice.sfx, &mut self.desk),
        }
        Ok(())
    }

    /// Takes a key as a note or a digit, if it is one here. `place` is what a US keyboard has where that key is.
    pub fn type_key(
        &mut self,
        tab: Tab,
        keys: (&str, &str),
        rom: &mut Rom,
        choice: &mut Choice,
    ) -> Option<Result<(), &'static str>> {
        let (label, place) = keys;
        let is_digit = label.len() == 1 && label.starts_with(|key: char| key.is_ascii_digit());
        if tab == Tab::Sounds && !self.sounds.takes_keys(rom, choice.sfx, is_digit) {
            return None;
        }
        let Some(entry) = self.desk.tracker.entry(label, place) else {
            return is_digit.then_some(Err("digits are notes here; tab, or ctrl and a digit, goes elsewhere"));
        };
        let sfx = if tab == Tab::Music {
            self.music.part_to_edit(rom, *choice)
        } else {
            Ok(self.sounds.show_notes(choice.sfx))
        };
        Some(sfx.and_then(|sfx| self.desk.enter(entry, rom, sfx)))
    }
}
