//! What new notes are made of, and the buttons that choose it.

use super::Desk;
use crate::machine::audio::score::{NOTES, Note, Sfx};
use crate::player::screens::canvas::Icon;
use crate::player::screens::colours::{BLACK, GREY, LILAC};
use crate::spec::area::{Area, Point};
use crate::spec::memory::Rom;
use crate::studio::editor::commands::Command;
use crate::studio::editor::ui::{ROW_HEIGHT, Ui};
use crate::studio::sound::{self, EFFECTS, Field, SEMITONES, USUAL_VOLUME, usage};

/// Each with its steps in semitones.
const SCALES: [(&str, &[i32]); 6] = [
    ("any note", &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
    ("major", &[0, 2, 4, 5, 7, 9, 11]),
    ("minor", &[0, 2, 3, 5, 7, 8, 10]),
    ("major 5", &[0, 2, 4, 7, 9]),
    ("minor 5", &[0, 3, 5, 7, 10]),
    ("blues", &[0, 3, 5, 6, 7, 10]),
];

const WAVE_ICONS: [Icon; 8] = [
    [0x00, 0x10, 0x28, 0x44, 0x82, 0x00, 0x00],
    [0x00, 0x0c, 0x14, 0x62, 0x82, 0x00, 0x00],
    [0x00, 0x06, 0x1a, 0x22, 0xc2, 0x00, 0x00],
    [0x00, 0xf0, 0x90, 0x90, 0x9e, 0x00, 0x00],
    [0x00, 0xe0, 0xa0, 0xa0, 0xbe, 0x00, 0x00],
    [0x00, 0x40, 0xa4, 0xaa, 0x92, 0x00, 0x00],
    [0x20, 0x8a, 0x50, 0x0a, 0xa4, 0x12, 0x40],
    [0x00, 0x28, 0x54, 0xaa, 0x82, 0x00, 0x00],
];
const EFFECT_ICONS: [Icon; 8] = [
    [0x00, 0x00, 0x00, 0x7c, 0x00, 0x00, 0x00],
    [0x00, 0x06, 0x08, 0x10, 0x20, 0xc0, 0x00],
    [0x00, 0x00, 0x44, 0xaa, 0x10, 0x00, 0x00],
    [0x00, 0xe0, 0x10, 0x08, 0x04, 0x04, 0x00],
    [0x00, 0x02, 0x0e, 0x3e, 0xfe, 0x00, 0x00],
    [0x00, 0x80, 0xe0, 0xf8, 0xfe, 0x00, 0x00],
    [0x00, 0x22, 0x00, 0x44, 0x00, 0x88, 0x00],
    [0x00, 0x06, 0x00, 0x38, 0x00, 0xc0, 0x00],
];

/// How far apart the rows of a panel are.
pub const LINE: i32 = 13;

pub fn colour(instrument: u8) -> u8 {
    [12, 14, 8, 9, 10, 11, 6, 15].get(usize::from(instrument)).copied().unwrap_or(26)
}

pub struct Brush {
    /// Its pitch is of no account.
    pub note: Note,
    pub octave: i32,
    root: i32,
    scale: usize,
}

impl Default for Brush {
    fn default() -> Self {
        Self { note: sound::note([24, 0, USUAL_VOLUME, 0]), octave: 2, root: 0, scale: 0 }
    }
}

impl Brush {
    pub fn change_octave(&mut self, step: i32) {
        self.octave = (self.octave + step).clamp(0, 4);
    }

    pub fn has_scale(&self) -> bool {
        self.scale > 0
    }

    pub fn is_in_scale(&self, pitch: i32) -> bool {
        SCALES[self.scale].1.contains(&(pitch - self.root).rem_euclid(12))
    }

    /// The nearest pitch in the scale, or of two the lower.
    pub fn snapped(&self, pitch: i32) -> i32 {
        (0..=63).filter(|&other| self.is_in_scale(other)).min_by_key(|other| (other - pitch).abs()).unwrap_or(pitch)
    }

    /// The scale, and the button that snaps to it.
    pub fn scale_controls(&mut self, ui: &mut Ui) {
        let (root, scale) = (format!("{:2}", SEMITONES[self.root as usize]), format!("{:8}", SCALES[self.scale].0));
        self.root = ui.choice(&root, self.root as usize, SEMITONES.len(), "the scale's first note") as i32;
        self.scale = ui.choice(&scale, self.scale, SCALES.len(), "the scale to draw in");
        ui.button("snap", Command::Snap, false);
    }

    fn octave_and_volume(&mut self, ui: &mut Ui) {
        let octave = ui.number(&format!("octave {}", self.octave), self.octave, 0..=4, "the octave of the z key");
        self.octave = octave.unwrap_or(self.octave);
        if let Some(volume) =
            ui.number(&format!("volume {}", self.note.volume()), self.note.volume(), 1..=7, "new notes' volume")
        {
            self.note = Field::Volume.set(self.note, volume);
        }
    }
}

impl Desk {
    /// Under the notes: what the piano plays, and the wave that is heard.
    pub fn foot(&mut self, ui: &mut Ui, area: Area) {
        ui.cursor = area.corner() + Point::new(0, (area.height() - ROW_HEIGHT) / 2);
        self.brush.octave_and_volume(ui);
        self.jukebox.draw_wave(ui, Area { left: ui.cursor.x + 1, ..area });
    }

    pub fn play_button(&self, ui: &mut Ui) {
        let is_playing = self.jukebox.is_playing();
        ui.button(if is_playing { "stop listening" } else { "listen" }, Command::Play, is_playing);
    }

    /// Three rows from `corner`: the built-in instruments, the sfx instruments and the effects. A click changes the
    /// selected notes of `sfx` too, or with Shift all of them.
    pub fn palette(&mut self, ui: &mut Ui, corner: Point, rom: &mut Rom, sfx: Option<u8>) {
        for (row, (field, first)) in (0..).zip([(Field::Instrument, 0), (Field::Instrument, 8), (Field::Effect, 0)]) {
            ui.cursor = corner + Point::new(0, row * LINE);
            for value in first..first + 8 {
                let (area, is_on) = (ui.take_room(14), field.of(self.brush.note) == value);
                draw_key(ui, area, field, value, is_on, rom);
                if ui.senses(area, || format!("{}; shift+click gives it to every note", about(field, value))) {
                    self.choose(field, value, ui.input.shift, rom, sfx);
                }
            }
        }
    }

    fn choose(&mut self, field: Field, value: u8, is_for_all: bool, rom: &mut Rom, sfx: Option<u8>) {
        self.brush.note = field.set(self.brush.note, value);
        let rows = if is_for_all { Some(0..=NOTES - 1) } else { self.tracker.selection() };
        match sfx.filter(|&sfx| Sfx::read(rom, sfx).waveform().is_none()).zip(rows) {
            Some((sfx, rows)) => {
                sound::change_notes(rom, sfx, rows, |note| field.set(note, value));
                self.jukebox.hear_sfx(rom, sfx);
            }
            None => {
                self.jukebox.hear_note(rom, sfx.unwrap_or(0), Field::Pitch.set(self.brush.note, 12 * self.brush.octave))
            }
        }
    }
}

fn about(field: Field, value: u8) -> String {
    match field {
        Field::Effect => format!("effect {value}, {}", EFFECTS[usize::from(value)]),
        _ if value < 8 => format!("instrument {value}, {}", sound::instrument_name(value)),
        _ => format!("instrument {value:x}, which is sfx {}", value - 8),
    }
}

fn draw_key(ui: &mut Ui, area: Area, field: Field, value: u8, is_on: bool, rom: &Rom) {
    let (ink, corner) = (ui.key_cap(area, is_on), area.corner() + Point::new(4, 2));
    let own_colour = if is_on { BLACK } else { colour(value) };
    match (field, value.checked_sub(8)) {
        (Field::Effect, _) => ui.canvas.icon(corner, EFFECT_ICONS[usize::from(value)], ink),
        (_, None) => ui.canvas.icon(corner, WAVE_ICONS[usize::from(value)], own_colour),
        (_, Some(sfx)) => {
            let is_dim = ink == GREY && usage::is_silent(rom, sfx);
            ui.centred(area, &[b's', b'0' + sfx], if is_dim { LILAC } else { own_colour });
        }
    }
}
