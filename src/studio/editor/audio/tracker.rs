//! The cursor in an sfx: typing notes, selecting them and changing them, and how one looks as a row of text.

use std::ops::RangeInclusive;

use super::{Desk, brush};
use crate::machine::audio::score::{NOTES, Note, Sfx};
use crate::player::screens::colours::{BLACK, GREY, LILAC, NAVY, WHITE, YELLOW};
use crate::player::screens::lettering::TEXT_HEIGHT;
use crate::spec::area::{Area, Point};
use crate::spec::memory::Rom;
use crate::studio::editor::commands::Command;
use crate::studio::editor::ui::Ui;
use crate::studio::sound::{self, EFFECTS, Field};

/// Two rows of a piano, by the keys' places. The upper starts an octave higher.
const PIANO: [&str; 2] =
    ["z s x d c v g b h n j m comma l period semicolon slash", "q 2 w 3 e r 5 t 6 y 7 u i 9 o 0 p"];
pub const SELECTED: u8 = 2;
pub const PLAYING: u8 = 3;
pub const FAINT: u8 = 5;
pub const IS_A_WAVE: &str = "this sound is a drawn wave, and has no notes";

#[derive(Default)]
pub struct Tracker {
    pub row: i32,
    pub field: Field,
    /// The other end of the selection.
    pub anchor: Option<i32>,
}

/// What a key puts in.
#[derive(Clone, Copy)]
pub enum Entry {
    /// Semitones above the brush's octave.
    Note(i32),
    Digit(u8),
}

impl Tracker {
    pub fn selection(&self) -> Option<RangeInclusive<i32>> {
        self.anchor.map(|anchor| anchor.min(self.row)..=anchor.max(self.row))
    }

    pub fn is_selected(&self, row: i32) -> bool {
        self.selection().is_some_and(|rows| rows.contains(&row))
    }

    pub fn entry(&self, label: &str, place: &str) -> Option<Entry> {
        let digit =
            u8::from_str_radix(label.trim_start_matches("numpad"), 16).ok().filter(|_| self.field != Field::Pitch);
        let is_function_key = label.len() > 1 && label.starts_with('f');
        match digit.filter(|_| !is_function_key) {
            Some(digit) if digit <= self.field.highest().max(9) => Some(Entry::Digit(digit)),
            _ => (0..).zip(PIANO).find_map(|(octave, keys)| {
                Some(Entry::Note(12 * octave + keys.split(' ').position(|key| key == place)? as i32))
            }),
        }
    }

    /// Moves along the row. Gives the step to the next column if that leaves it.
    pub fn step_field(&mut self, step: i32) -> i32 {
        let place = self.field as i32 + step;
        self.field = Field::ALL[place.rem_euclid(4) as usize];
        place.div_euclid(4)
    }

    pub fn go_to(&mut self, row: i32) {
        self.anchor = None;
        self.row = row.rem_euclid(NOTES);
    }

    pub fn extend_to(&mut self, row: i32) {
        self.anchor = self.anchor.or(Some(self.row));
        self.row = row.clamp(0, NOTES - 1);
    }
}

/// A note's four fields, spelled out where there is room.
fn fields(area: Area, note: Note) -> [(Area, String); 4] {
    let [pitch, instrument, volume, effect] = Field::ALL.map(|field| field.of(note));
    let is_wide = area.width() >= 100;
    let texts = match (volume, is_wide) {
        (0, _) => ["...", ".", ".", "."].map(str::to_owned),
        (_, true) => {
            let effect = if effect == 0 { "." } else { EFFECTS[usize::from(effect)] };
            [sound::pitch_name(pitch), sound::instrument_name(instrument), volume.to_string(), effect.to_owned()]
        }
        _ => [
            sound::pitch_name(pitch),
            format!("{instrument:x}"),
            volume.to_string(),
            effect.to_string().replace('0', "."),
        ],
    };
    let edges = if is_wide { [1, 19, 57, 67, 98] } else { [1, 18, 26, 34, 42] };
    std::array::from_fn(|field| {
        (Area { left: area.left + edges[field], right: area.left + edges[field + 1] - 1, ..area }, texts[field].clone())
    })
}

impl Desk {
    /// Draws a row of `sfx`, or of a channel that has none. `has_cursor` is whether the cursor is in that column.
    pub fn draw_row(&self, ui: &mut Ui, area: Area, rom: &Rom, sfx: Option<u8>, row: i32, has_cursor: bool) {
        let sound = sfx.map(|sfx| Sfx::read(rom, sfx)).filter(|sound| sound.waveform().is_none());
        let note = sound.map_or_else(Note::default, |sound| sound.note(row));
        let paper = match () {
            () if sfx.and_then(|sfx| self.jukebox.playhead(sfx)) == Some(row) => PLAYING,
            () if has_cursor && self.tracker.is_selected(row) => SELECTED,
            () if row % 4 == 0 => NAVY,
            () => BLACK,
        };
        ui.canvas.fill(area, paper);
        if sound.and_then(Sfx::loop_notes).is_some_and(|notes| notes.contains(&row)) {
            ui.canvas.fill(area.column(area.left), YELLOW);
        }
        let is_heard = note.volume() > 0 && sound.is_some_and(|sound| row < sound.length());
        let inks = [WHITE, brush::colour(Field::Instrument.of(note)), GREY, LILAC];
        for (((cell, text), ink), field) in fields(area, note).into_iter().zip(inks).zip(Field::ALL) {
            let corner = Point::new(cell.left + 2, cell.top + (cell.height() - TEXT_HEIGHT) / 2);
            let is_cursor = has_cursor && (row, field) == (self.tracker.row, self.tracker.field);
            if is_cursor {
                ui.canvas.fill(Area { top: corner.y - 1, bottom: corner.y + TEXT_HEIGHT + 1, ..cell }, YELLOW);
            }
            let dim = if note.volume() > 0 { LILAC } else { FAINT };
            ui.canvas.text(
                corner,
                text.as_bytes(),
                if is_cursor {
                    BLACK
                } else if is_heard {
                    ink
                } else {
                    dim
                },
            );
        }
    }

    /// Follows the mouse to a row that is drawn in `area`.
    pub fn point_at(&mut self, ui: &Ui, area: Area, row: i32) {
        if ui.clicked && !ui.input.shift {
            self.tracker.go_to(row);
            let field = fields(area, Note::default()).iter().rposition(|(cell, _)| cell.left <= ui.input.pointer.x);
            self.tracker.field = Field::ALL[field.unwrap_or(0)];
        } else if row != self.tracker.row {
            self.tracker.extend_to(row);
        }
    }

    /// Tells what a note is, and with the right button takes it for the brush.
    pub fn hover(&mut self, ui: &mut Ui, note: Note, row: i32) {
        let [pitch, instrument, volume, effect] = Field::ALL.map(|field| field.of(note));
        ui.place = format!("note {row}");
        if volume > 0 {
            let effect = if effect == 0 { String::new() } else { format!(" {}", EFFECTS[usize::from(effect)]) };
            ui.place += &format!(": {} {}{effect}", sound::pitch_name(pitch), sound::instrument_name(instrument));
            self.brush.note = if ui.right_clicked { note } else { self.brush.note };
        }
    }

    pub fn enter(&mut self, entry: Entry, rom: &mut Rom, sfx: u8) -> Result<(), &'static str> {
        let sound = Some(Sfx::read(rom, sfx)).filter(|sound| sound.waveform().is_none()).ok_or(IS_A_WAVE)?;
        let note = match entry {
            Entry::Note(step) if 12 * self.brush.octave + step > 63 => return Err("the highest note is d#5"),
            Entry::Note(step) => Field::Pitch.set(self.brush.note, 12 * self.brush.octave + step),
            Entry::Digit(digit) if digit > self.tracker.field.highest() => return Err("that goes from 0 to 7"),
            Entry::Digit(digit) => self.tracker.field.set(sound.note(self.tracker.row), digit),
        };
        sound::set_note(rom, sfx, self.tracker.row, note);
        self.jukebox.hear_note(rom, sfx, note);
        self.tracker.go_to(self.tracker.row + 1);
        Ok(())
    }

    /// The commands that change notes: the selected ones, or else the whole sfx.
    pub fn edit(&mut self, command: Command, rom: &mut Rom, sfx: u8) -> Result<(), &'static str> {
        let is_wave = Sfx::read(rom, sfx).waveform().is_some();
        let Self { tracker, brush, jukebox } = self;
        let selection = tracker.selection().filter(|_| !is_wave);
        let rows = selection.clone().unwrap_or(0..=NOTES - 1);
        match command {
            _ if is_wave => return Err(IS_A_WAVE),
            Command::Clear if selection.is_none() => {
                sound::set_note(rom, sfx, tracker.row, Note::default());
                tracker.go_to(tracker.row + 1);
                return Ok(());
            }
            Command::Clear => rows.for_each(|row| sound::set_note(rom, sfx, row, Note::default())),
            Command::Transpose(Point { x, y }) => {
                let (step, sound) = (12 * x - y, Sfx::read(rom, sfx));
                let leaves = |note: Note| note.volume() > 0 && !(0..=63).contains(&(note.pitch() + step));
                if rows.clone().map(|row| sound.note(row)).any(leaves) {
                    return Err("a note would go past c0 or d#5");
                }
                sound::change_notes(rom, sfx, rows, |note| Field::Pitch.set(note, note.pitch() + step));
            }
            Command::Snap if !brush.has_scale() => return Err("choose a scale first, in place of `any note`"),
            Command::Snap => sound::change_notes(rom, sfx, rows, |it| Field::Pitch.set(it, brush.snapped(it.pitch()))),
            _ => return Ok(()),
        }
        jukebox.hear_sfx(rom, sfx);
        Ok(())
    }

    /// The commands that only select. Says whether it was one of them.
    pub fn select(&mut self, command: Command) -> bool {
        match command {
            Command::Extend(step) => self.tracker.extend_to(self.tracker.row + step.x + step.y),
            Command::Deselect => self.tracker.anchor = None,
            Command::SelectAll => {
                self.tracker.go_to(NOTES - 1);
                self.tracker.extend_to(0);
            }
            _ => return false,
        }
        true
    }
}
