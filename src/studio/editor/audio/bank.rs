//! All 64 sounds, or all 64 patterns, at a glance.

use super::tracker::{FAINT, PLAYING};
use crate::machine::audio::score::{LAST_SOUND, Pattern, Sfx};
use crate::player::screens::colours::{BLACK, GREEN, GREY, NAVY, RED, WHITE, YELLOW};
use crate::spec::area::{Area, Point};
use crate::spec::memory::Rom;
use crate::studio::editor::layout::Table;
use crate::studio::editor::ui::{ACCENT, Ui};
use crate::studio::sound::usage;

const SIDE: i32 = 8;
const IN_MUSIC: u8 = 2;
const PLAIN: u8 = 28;
const INSTRUMENT: u8 = 19;

fn table(area: Area) -> Table {
    Table { area, columns: SIDE, rows: SIDE }
}

pub fn cell(area: Area, number: u8) -> Area {
    let cell = table(area).cell(Point::new(i32::from(number) % SIDE, i32::from(number) / SIDE));
    Area { right: cell.right - 1, ..cell }
}

pub fn pointed(ui: &Ui, area: Area) -> Option<u8> {
    let Point { x, y } = table(area).cell_at(ui.input.pointer);
    ui.is_over(area).then_some((y * SIDE + x) as u8)
}

fn draw(ui: &mut Ui, area: Area, number: u8, (paper, ink): (u8, u8)) {
    let cell = cell(area, number);
    ui.canvas.fill(if cell.height() > 8 { Area { bottom: cell.bottom - 1, ..cell } } else { cell }, paper);
    ui.centred(cell, number.to_string().as_bytes(), ink);
}

/// Free ones are dark. Gives the one that was clicked.
pub fn sounds(ui: &mut Ui, area: Area, rom: &Rom, chosen: Option<u8>) -> Option<u8> {
    for sfx in 0..=LAST_SOUND {
        let ink = if usage::is_silent(rom, sfx) { FAINT } else { WHITE };
        let colours = match () {
            () if chosen == Some(sfx) => (ACCENT, BLACK),
            () if usage::patterns_with(rom, sfx).next().is_some() => (IN_MUSIC, ink),
            () if Sfx::read(rom, sfx).waveform().is_some() || usage::sounds_with(rom, sfx).next().is_some() => {
                (INSTRUMENT, ink)
            }
            () if ink == WHITE => (PLAIN, ink),
            () => (BLACK, ink),
        };
        draw(ui, area, sfx, colours);
    }
    let sfx = pointed(ui, area)?;
    ui.senses(area, || usage::describe(rom, sfx)).then_some(sfx)
}

/// The patterns that use the sfx `sought` are lit. Gives the one that was clicked.
pub fn patterns(ui: &mut Ui, area: Area, rom: &Rom, chosen: u8, playing: Option<u8>, sought: Option<u8>) -> Option<u8> {
    for number in 0..=LAST_SOUND {
        let pattern = Pattern::read(rom, number);
        let colours = match () {
            () if sought.is_some() && pattern.parts().contains(&sought) => (YELLOW, BLACK),
            () if number == chosen => (ACCENT, BLACK),
            () if playing == Some(number) => (PLAYING, WHITE),
            () if pattern.parts().iter().any(Option::is_some) => (NAVY, GREY),
            () => (BLACK, FAINT),
        };
        draw(ui, area, number, colours);
        let cell = cell(area, number).grown(0, -1);
        let (left, right) = (Area { right: cell.left + 2, ..cell }, Area { left: cell.right - 2, ..cell });
        let flags =
            [(pattern.starts_loop(), left, GREEN), (pattern.loops_back(), right, GREEN), (pattern.stops(), right, RED)];
        flags.into_iter().filter(|flag| flag.0).for_each(|(_, side, colour)| ui.canvas.fill(side, colour));
    }
    let number = pointed(ui, area)?;
    let parts = Pattern::read(rom, number).parts().map(|part| part.map_or("-".to_owned(), |sfx| sfx.to_string()));
    ui.senses(area, || format!("pattern {number}: {}; music({number}) starts here", parts.join(" "))).then_some(number)
}
