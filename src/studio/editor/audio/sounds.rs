//! The tab for one sfx.

use super::brush::LINE;
use super::graph::Graph;
use super::{Desk, bank, settings};
use crate::machine::audio::score::{self, LAST_SOUND, NOTES, Sfx};
use crate::spec::area::{Area, Point};
use crate::spec::memory::Rom;
use crate::studio::editor::commands::Command;
use crate::studio::editor::layout::{Layout, Table};
use crate::studio::editor::ui::Ui;
use crate::studio::sound::recipes::{self, Dice, Recipe};
use crate::studio::sound::{self, Field, usage};

/// The notes in each of the tracker's four columns.
const BAR: i32 = 8;

#[derive(Default)]
pub struct Sounds {
    shows_notes: bool,
    graph: Graph,
    dice: Dice,
}

/// Where the notes are, and where the wave that is heard is.
pub fn areas(layout: Layout) -> (Area, Area) {
    let stave = layout.stave();
    let wave = Area { top: stave.bottom - stave.height() / 10, ..stave };
    (Area { top: stave.top + LINE, bottom: wave.top - 2, ..stave }, wave)
}

impl Sounds {
    /// Over the graph, digits go on choosing tabs.
    pub fn takes_keys(&self, rom: &Rom, sfx: u8, is_digit: bool) -> bool {
        (self.shows_notes || !is_digit) && Sfx::read(rom, sfx).waveform().is_none()
    }

    pub fn show_notes(&mut self, sfx: u8) -> u8 {
        self.shows_notes = true;
        sfx
    }

    pub fn work(&mut self, ui: &mut Ui, rom: &mut Rom, chosen: &mut u8, desk: &mut Desk) {
        let (sfx, (notes, wave)) = (*chosen, areas(ui.layout));
        let is_wave = Sfx::read(rom, sfx).waveform().is_some();
        match (is_wave, self.shows_notes) {
            (true, _) => self.graph.work_on_wave(ui, notes, rom, sfx, desk),
            (_, true) => work_on_notes(ui, notes, rom, sfx, desk),
            (_, false) => self.graph.work(ui, notes, rom, sfx, desk),
        }
        desk.foot(ui, wave);

        let before = rom[score::sfx_addresses(sfx)].to_vec();
        self.views(ui, rom, sfx, desk);
        let panel = ui.layout.panel();
        let line = |index: i32| panel.corner() + Point::new(0, index * LINE);
        ui.cursor = line(0);
        let typed = ui.number(&format!("sound {sfx:<2}"), sfx.into(), 0..=LAST_SOUND.into(), "the sound, as in sfx(n)");
        desk.play_button(ui);
        ui.cursor = line(1);
        if is_wave {
            settings::bass(ui, rom, sfx);
        } else {
            settings::speed(ui, rom, sfx);
            settings::ending(ui, rom, sfx);
        }
        ui.cursor = line(2);
        settings::filters(ui, rom, sfx);
        self.recipes(ui, [line(6), line(7)].map(|corner| corner + Point::new(0, 3)), rom, sfx);
        if rom[score::sfx_addresses(sfx)] != before {
            desk.jukebox.hear_sfx(rom, sfx);
        }
        desk.palette(ui, line(3) + Point::new(0, 1), rom, Some(sfx));

        let bank = Area { top: line(8).y + 5, bottom: panel.bottom.min(line(8).y + 5 + 128), ..panel };
        if let Some(other) = bank::sounds(ui, bank, rom, Some(sfx)).or(typed.map(|sfx| sfx as u8)) {
            *chosen = other;
            desk.tracker.go_to(0);
            desk.jukebox.hear_sfx(rom, other);
        }
        if ui.hint.is_empty() {
            ui.hint = usage::describe(rom, sfx);
        }
    }

    fn views(&mut self, ui: &mut Ui, rom: &mut Rom, sfx: u8, desk: &mut Desk) {
        let is_wave = Sfx::read(rom, sfx).waveform().is_some();
        ui.cursor = ui.layout.stave().corner();
        for (name, shows_notes, hint) in
            [("graph", false, "draw with the mouse (enter)"), ("notes", true, "type notes (enter)")]
        {
            if ui.switch(name, !is_wave && self.shows_notes == shows_notes, || hint.into()) {
                self.shows_notes = shows_notes;
            }
        }
        let hint =
            if is_wave { "drop the wave, for notes" } else { "draw an instrument, in place of this sound's notes" };
        if (sfx < usage::INSTRUMENTS || is_wave) && ui.switch("wave", is_wave, || hint.into()) {
            settings::toggle_wave(rom, sfx);
        }
        ui.cursor.x = ui.layout.stave().right - 71;
        desk.brush.scale_controls(ui);
    }

    fn recipes(&mut self, ui: &mut Ui, rows: [Point; 2], rom: &mut Rom, sfx: u8) {
        for (corner, row) in rows.into_iter().zip(Recipe::ALL.chunks(5)) {
            ui.cursor = corner;
            for recipe in row {
                if ui.switch(recipe.name(), false, || {
                    format!("make this sound a new {}; click again for another", recipe.name())
                }) {
                    recipe.make(rom, sfx, &mut self.dice);
                }
            }
        }
        ui.cursor.x = ui.layout.panel().right - 21;
        ui.button("vary", Command::Vary, false);
    }

    pub fn obey(
        &mut self,
        command: Command,
        rom: &mut Rom,
        chosen: &mut u8,
        desk: &mut Desk,
    ) -> Result<(), &'static str> {
        let (sfx, row) = (*chosen, desk.tracker.row);
        let is_wave = Sfx::read(rom, sfx).waveform().is_some();
        match command {
            Command::Play | Command::PlayHere | Command::Vary if usage::is_silent(rom, sfx) => {
                return Err("this sound is empty: draw in it, or click jump or coin");
            }
            Command::Play => desk.jukebox.play_sfx(rom, sfx, 0),
            Command::PlayHere => desk.jukebox.play_sfx(rom, sfx, row),
            Command::Cycle(step) => {
                *chosen = sfx.wrapping_add_signed(step as i8) & LAST_SOUND;
                desk.tracker.go_to(0);
            }
            Command::SwitchView => self.shows_notes ^= true,
            Command::Vary if !is_wave => {
                recipes::vary(rom, sfx, &mut self.dice);
                desk.jukebox.hear_sfx(rom, sfx);
            }
            Command::Go(step) if self.shows_notes => {
                let columns = desk.tracker.step_field(step.x);
                desk.tracker.go_to(row + step.y + BAR * columns);
            }
            Command::Go(Point { x, y: 0 }) => desk.tracker.go_to(row + x),
            Command::Go(Point { y, .. }) if !is_wave => {
                sound::change_notes(rom, sfx, row..=row, |note| Field::Pitch.set(note, note.pitch() - y));
                desk.jukebox.hear_note(rom, sfx, Sfx::read(rom, sfx).note(row));
            }
            _ if desk.select(command) => {}
            _ => return desk.edit(command, rom, sfx),
        }
        Ok(())
    }
}

fn work_on_notes(ui: &mut Ui, area: Area, rom: &Rom, sfx: u8, desk: &mut Desk) {
    let table = Table { area, columns: NOTES / BAR, rows: BAR };
    let cell = |row: i32| {
        let cell = table.cell(Point::new(row / BAR, row % BAR));
        Area { right: cell.right - 2, ..cell }
    };
    let pointed = table.cell_at(ui.input.pointer);
    let pointed = pointed.x * BAR + pointed.y;
    if ui.held_in(area).is_some() {
        desk.point_at(ui, cell(pointed), pointed);
    }
    if ui.is_over(area) {
        ui.hint = "z to m and q to p are a piano".into();
        desk.hover(ui, Sfx::read(rom, sfx).note(pointed), pointed);
    }
    (0..NOTES).for_each(|row| desk.draw_row(ui, cell(row), rom, Some(sfx), row, true));
}
