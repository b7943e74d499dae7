//! The controls for what an sfx has besides its notes.

use std::f32::consts::TAU;

use crate::machine::audio::score::{FILTERS, LOOP_END, LOOP_START, NOTES, SPEED, Sfx};
use crate::player::screens::colours::WHITE;
use crate::spec::area::{Area, Point};
use crate::spec::memory::Rom;
use crate::studio::editor::ui::{ROW_HEIGHT, Ui};
use crate::studio::sound::{self, HIGH_BIT};

pub fn speed(ui: &mut Ui, rom: &mut Rom, sfx: u8) {
    let speed = Sfx::read(rom, sfx).speed();
    if let Some(speed) =
        ui.number(&format!("speed {speed:<3}"), speed, 1..=255, "a note's time in 1/120 s, so more is slower")
    {
        sound::sfx_bytes(rom, sfx)[SPEED] = speed as u8;
    }
}

/// The length and the loop share two bytes, so an sfx has one or the other.
pub fn ending(ui: &mut Ui, rom: &mut Rom, sfx: u8) {
    let (length, notes) = (Sfx::read(rom, sfx).length(), Sfx::read(rom, sfx).loop_notes());
    let mut set = |start: i32, end: i32| {
        let bytes = sound::sfx_bytes(rom, sfx);
        bytes[LOOP_START] = start as u8;
        bytes[LOOP_END] = end as u8;
    };
    if ui.switch("loop", notes.is_some(), || "repeat some of the notes until the sound is stopped".into()) {
        match &notes {
            Some(notes) => set(notes.end % NOTES, 0),
            None => set(0, length),
        }
    }
    let Some(notes) = notes else {
        ui.number(&format!("length {length:<2}"), length, 1..=NOTES, "notes").inspect(|length| set(length % NOTES, 0));
        return;
    };
    let start = ui.number(
        &format!("from {:<2}", notes.start),
        notes.start,
        0..=notes.end.min(NOTES) - 1,
        "the loop's first note",
    );
    start.inspect(|&start| set(start, notes.end));
    let end = ui.number(
        &format!("to {:<2}", notes.end),
        notes.end,
        notes.start + 1..=NOTES.max(notes.start + 1),
        "the note after it",
    );
    end.inspect(|&end| set(notes.start, end));
}

pub fn filters(ui: &mut Ui, rom: &mut Rom, sfx: u8) {
    let old = Sfx::read(rom, sfx).filters();
    let mut new = old;
    new.noiz ^= ui.switch("hiss", old.noiz, || "makes the noise instrument pure and white (pico-8's noiz)".into());
    new.buzz ^= ui.switch("buzz", old.buzz, || "makes every instrument harsher".into());
    let levels = [
        (&mut new.detune, "detune", "adds a second voice, a little off or an octave away"),
        (&mut new.reverb, "echo", "adds an echo (pico-8's reverb)"),
        (&mut new.dampen, "dull", "takes the high tones off (pico-8's dampen)"),
    ];
    for (level, name, hint) in levels {
        let corner = ui.cursor;
        *level = (*level + u8::from(ui.switch(name, *level > 0, || format!("{hint}; click again for more")))) % 3;
        // A bar under the word shows the level.
        let width = (ui.cursor.x - corner.x - 6) * i32::from(*level) / 2;
        ui.canvas.fill(Area::sized(corner + Point::new(2, ROW_HEIGHT - 2), width, 1), WHITE);
    }
    if new != old {
        let byte = &mut sound::sfx_bytes(rom, sfx)[FILTERS];
        *byte = *byte & 1 | sound::filter_byte(new) as u8;
    }
}

pub fn bass(ui: &mut Ui, rom: &mut Rom, sfx: u8) {
    let is_clicked = ui.switch("bass", Sfx::read(rom, sfx).is_bass(), || "sound an octave lower".into());
    sound::sfx_bytes(rom, sfx)[SPEED] ^= u8::from(is_clicked);
}

/// A wave takes the place of the notes, and starts as a sine.
pub fn toggle_wave(rom: &mut Rom, sfx: u8) {
    let was_wave = Sfx::read(rom, sfx).waveform().is_some();
    sound::blank_sfx(rom, sfx);
    if !was_wave {
        let bytes = sound::sfx_bytes(rom, sfx);
        (0..64).for_each(|index| bytes[index] = ((index as f32 * TAU / 64.0).sin() * 100.0).round() as i8 as u8);
        bytes[SPEED] = 16;
        bytes[LOOP_START] = HIGH_BIT;
    }
}
