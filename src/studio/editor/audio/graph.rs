//! An sfx as bars of pitch and volume, or as a wave, to draw on with the mouse.

use super::tracker::{PLAYING, SELECTED};
use super::{Desk, brush};
use crate::machine::audio::score::{NOTES, Note, Sfx};
use crate::player::screens::colours::{BLACK, GREY, LILAC, NAVY, WHITE, YELLOW};
use crate::spec::area::{Area, Point};
use crate::spec::memory::Rom;
use crate::studio::editor::layout::Table;
use crate::studio::editor::ui::{ACCENT, BACKDROP, Ui};
use crate::studio::sound::{self, Field};

const PITCHES: i32 = 64;
const RULER_HEIGHT: i32 = 8;

#[derive(Default)]
pub struct Graph {
    /// The cell that the stroke has come to.
    previous: Option<Point>,
}

/// The pitches, the volumes under them, and the ruler under those.
pub fn tables(area: Area) -> [Table; 3] {
    let ruler = Area { top: area.bottom - RULER_HEIGHT, ..area };
    let volumes = Area { top: ruler.top - (area.height() / 48).max(2) * 8, bottom: ruler.top, ..area };
    let pitches = Area { bottom: volumes.top - 2, ..area };
    [(pitches, PITCHES), (volumes, 8), (ruler, 1)].map(|(area, rows)| Table { area, columns: NOTES, rows })
}

impl Graph {
    /// Each column that a stroke in `table` has come to since the previous frame, with its value counted from the bottom.
    fn stroke(&mut self, ui: &Ui, table: Table) -> Vec<(i32, i32)> {
        if ui.held_in(table.area).is_none() {
            return Vec::new();
        }
        let to = table.cell_at(ui.input.pointer);
        let from = self.previous.replace(to).filter(|_| !ui.clicked).unwrap_or(to);
        let height = |x: i32| if x == to.x { to.y } else { from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x) };
        let columns = (from.x.min(to.x)..=from.x.max(to.x)).filter(|&x| x != from.x || x == to.x);
        columns.map(|x| (x, table.rows - 1 - height(x))).collect()
    }

    pub fn work(&mut self, ui: &mut Ui, area: Area, rom: &mut Rom, sfx: u8, desk: &mut Desk) {
        let [pitches, volumes, ruler] = tables(area);
        for (table, field) in [(pitches, Field::Pitch), (volumes, Field::Volume)] {
            for (row, value) in self.stroke(ui, table) {
                let old = Sfx::read(rom, sfx).note(row);
                let note = match field {
                    Field::Pitch => {
                        let drawn = Field::Pitch.set(desk.brush.note, desk.brush.snapped(value));
                        if old.volume() > 0 { Field::Volume.set(drawn, old.volume()) } else { drawn }
                    }
                    _ if old == Note::default() => old,
                    _ => field.set(old, value),
                };
                if note != old || ui.clicked {
                    sound::set_note(rom, sfx, row, note);
                    desk.jukebox.hear_note(rom, sfx, note);
                }
                desk.tracker.go_to(row);
            }
            if ui.released && ui.pressed_in(table.area).is_some_and(|start| table.cell_at(start).x != desk.tracker.row)
            {
                desk.jukebox.hear_sfx(rom, sfx);
            }
        }
        let pointed = pitches.cell_at(ui.input.pointer).x;
        if ui.held_in(ruler.area).is_some() {
            desk.point_at(ui, ruler.area, pointed);
            desk.tracker.field = Field::Pitch;
        }
        let hints =
            ["draw the pitch; right click picks a note up", "draw the volume; the bottom is a rest", "drag to select"];
        for (table, hint) in [pitches, volumes, ruler].into_iter().zip(hints) {
            ui.senses(table.area, || hint.into());
        }
        if ui.is_over(area) {
            desk.hover(ui, Sfx::read(rom, sfx).note(pointed), pointed);
        }
        draw(ui, [pitches, volumes, ruler], Sfx::read(rom, sfx), desk.jukebox.playhead(sfx), desk);
    }

    pub fn work_on_wave(&mut self, ui: &mut Ui, area: Area, rom: &mut Rom, sfx: u8, desk: &mut Desk) {
        let table = Table { area, columns: 64, rows: 256 };
        let before = sound::sfx_bytes(rom, sfx).to_vec();
        for (index, value) in self.stroke(ui, table) {
            sound::sfx_bytes(rom, sfx)[index as usize] = (value - 128) as u8;
        }
        if sound::sfx_bytes(rom, sfx) != before {
            desk.jukebox.hear_sfx(rom, sfx);
        }
        ui.senses(area, || format!("draw one turn of the wave; other sfx play it as instrument s{sfx}"));
        ui.canvas.fill(area, BLACK);
        let zero = table.cell(Point::new(0, 127)).top;
        ui.canvas.fill(area.row(zero), NAVY);
        for (index, &sample) in (0..table.columns).zip(&*sound::sfx_bytes(rom, sfx)) {
            let cell = table.cell(Point::new(index, 127 - i32::from(sample as i8)));
            let bar = Area { top: cell.top.min(zero), bottom: cell.top.max(zero), right: cell.right - 1, ..cell };
            ui.canvas.fill(bar, NAVY);
            ui.canvas.fill(bar.row(cell.top).grown(0, 1).within(area), ACCENT);
        }
    }
}

fn draw(ui: &mut Ui, [pitches, volumes, ruler]: [Table; 3], sfx: Sfx, playhead: Option<i32>, desk: &Desk) {
    let column = |table: Table, row: i32| Area { bottom: table.area.bottom, ..table.cell(Point::new(row, 0)) };
    ui.canvas.fill(pitches.area, BLACK);
    ui.canvas.fill(volumes.area, BLACK);
    for pitch in
        (0..PITCHES).filter(|&it| if desk.brush.has_scale() { desk.brush.is_in_scale(it) } else { it % 12 == 0 })
    {
        ui.canvas.fill(pitches.area.row(pitches.cell(Point::new(0, PITCHES - 1 - pitch)).top), BACKDROP);
    }
    for pitch in (0..PITCHES - 4).step_by(12) {
        let corner = pitches.cell(Point::new(NOTES, PITCHES - 1 - pitch)).corner() - Point::new(8, 6);
        ui.canvas.text(corner, sound::pitch_name(pitch as u8).as_bytes(), NAVY);
    }
    for row in 0..NOTES {
        let paper =
            if playhead == Some(row) { Some(PLAYING) } else { desk.tracker.is_selected(row).then_some(SELECTED) };
        paper.inspect(|&paper| {
            [pitches, volumes, ruler].into_iter().for_each(|it| ui.canvas.fill(column(it, row), paper))
        });
        let (note, mark) = (sfx.note(row), column(ruler, row));
        let ink = if row < sfx.length() { brush::colour(Field::Instrument.of(note)) } else { LILAC };
        for (table, value) in
            [(pitches, note.pitch()), (volumes, note.volume())].into_iter().filter(|_| note.volume() > 0)
        {
            let cell = table.cell(Point::new(row, table.rows - 1 - value));
            let bar = Area { right: cell.right - 1, bottom: table.area.bottom, ..cell };
            ui.canvas.fill(bar.grown(-1, 0), NAVY);
            ui.canvas.fill(Area { bottom: cell.bottom.max(cell.top + 2).min(bar.bottom), ..bar }, ink);
        }
        let effect = Field::Effect.of(note);
        if effect > 0 && note.volume() > 0 {
            ui.canvas.text(Point::new(mark.left + 1, pitches.area.bottom - 6), &[b'0' + effect], WHITE);
        }
        if sfx.loop_notes().is_some_and(|notes| notes.contains(&row)) {
            ui.canvas.fill(mark.row(mark.top), YELLOW);
        }
        if row == desk.tracker.row {
            ui.canvas.fill(mark.row(mark.bottom - 1), WHITE);
        }
    }
    for row in (0..NOTES).step_by(4) {
        let ink = if row < sfx.length() { GREY } else { NAVY };
        ui.canvas.text(column(ruler, row).corner() + Point::new(1, 1), row.to_string().as_bytes(), ink);
    }
}
