//! The tab for music: a pattern's four channels side by side.

use super::brush::LINE;
use super::{Choice, Desk, bank, settings};
use crate::machine::audio::score::{CHANNELS, LAST_SOUND, LOOP_START, NOTES, Pattern, SPEED, Sfx};
use crate::player::screens::colours::{GREY, LILAC};
use crate::spec::area::{Area, Point};
use crate::spec::memory::{MUSIC, Rom, SFX};
use crate::studio::editor::commands::Command;
use crate::studio::editor::layout::{Layout, Table};
use crate::studio::editor::ui::Ui;
use crate::studio::sound::{self, HIGH_BIT, usage};

const ROW_HEIGHT: i32 = 7;
/// For the numbers of the rows.
const MARGIN: i32 = 10;
const ALL_CHANNELS: u8 = (1 << CHANNELS) - 1;
const FLAGS: [(&str, &str); 3] = [
    ("loop start", "where `loop back` goes back to"),
    ("loop back", "after this pattern, go back to the last loop start, or to 0"),
    ("end here", "the music ends after this pattern"),
];

#[derive(Default)]
pub struct Music {
    /// The first row that is shown.
    top: i32,
    /// The row that the view last went to, so that the wheel can go elsewhere.
    seen: i32,
    /// Whether the view goes where the music does. An edit stops that, so that the notes hold still.
    follows: bool,
}

/// The rows that are shown, of each channel.
pub fn table(layout: Layout) -> Table {
    let stave = layout.stave();
    let area = Area {
        left: stave.left + MARGIN,
        top: stave.top + 3 * LINE,
        right: stave.right + 2,
        bottom: stave.bottom - 14,
    };
    Table { area, columns: CHANNELS as i32, rows: (area.height() / ROW_HEIGHT).min(NOTES) }
}

/// Where the patterns are, and where the sounds are.
pub fn banks(layout: Layout) -> (Area, Area) {
    let panel = layout.panel();
    let top = panel.top + 5 * LINE;
    let height = ((panel.bottom - top - 3) / 2).min(128);
    (Area { top, bottom: top + height, ..panel }, Area { top: top + height + 3, bottom: top + 2 * height + 3, ..panel })
}

fn set_part(rom: &mut Rom, choice: Choice, sfx: Option<u8>) {
    let byte = &mut sound::pattern_bytes(rom, choice.pattern)[choice.channel];
    *byte = *byte & HIGH_BIT | sfx.unwrap_or(sound::unused_channel(choice.channel));
}

impl Music {
    /// The sfx under the cursor. A channel that is off gets a free one, as fast and as long as the music round it.
    pub fn part_to_edit(&mut self, rom: &mut Rom, choice: Choice) -> Result<u8, &'static str> {
        self.follows = false;
        if let Some(sfx) = choice.part(rom) {
            return Ok(sfx);
        }
        let sfx = usage::free_part(rom).ok_or("all 64 sounds are in use")?;
        let mut nearby = [choice.pattern, choice.pattern.saturating_sub(1)]
            .into_iter()
            .flat_map(|it| Pattern::read(rom, it).parts());
        let neighbour = nearby.find_map(|part| part).map(|other| Sfx::read(rom, other));
        let (speed, length) = neighbour.map_or((16, NOTES), |other| (other.speed(), other.length()));
        sound::blank_sfx(rom, sfx);
        sound::sfx_bytes(rom, sfx)[SPEED] = speed as u8;
        sound::sfx_bytes(rom, sfx)[LOOP_START] = (length % NOTES) as u8;
        set_part(rom, choice, Some(sfx));
        Ok(sfx)
    }

    pub fn work(&mut self, ui: &mut Ui, rom: &mut Rom, choice: &mut Choice, desk: &mut Desk) {
        let playing = desk.jukebox.pattern();
        choice.pattern = playing.filter(|_| self.follows).unwrap_or(choice.pattern);
        let table = table(ui.layout);
        for channel in 0..CHANNELS {
            ui.cursor = Point::new(table.cell(Point::new(channel as i32, 0)).left, ui.layout.stave().top);
            if ui.clicked && ui.is_over(Area::sized(ui.cursor, table.area.width() / table.columns, 2 * LINE)) {
                choice.channel = channel;
            }
            self.heading(ui, rom, Choice { channel, ..*choice }, desk);
        }
        ui.cursor = ui.layout.stave().corner() + Point::new(0, 2 * LINE);
        if let Some(sfx) = choice.part(rom).filter(|&sfx| Sfx::read(rom, sfx).waveform().is_none()) {
            settings::speed(ui, rom, sfx);
            settings::ending(ui, rom, sfx);
        }
        ui.cursor.x = ui.layout.stave().right - 71;
        desk.brush.scale_controls(ui);
        self.notes(ui, table, rom, choice, desk);
        desk.foot(ui, Area { top: table.area.bottom + 2, ..ui.layout.stave() });

        let panel = ui.layout.panel();
        ui.cursor = panel.corner();
        let text = format!("pattern {:<2}", choice.pattern);
        if let Some(pattern) = ui.number(&text, choice.pattern.into(), 0..=LAST_SOUND.into(), "the pattern") {
            choice.pattern = pattern as u8;
            self.follows = false;
        }
        desk.play_button(ui);
        ui.cursor = panel.corner() + Point::new(0, LINE);
        for ((name, hint), byte) in FLAGS.into_iter().zip(sound::pattern_bytes(rom, choice.pattern)) {
            *byte ^= HIGH_BIT * u8::from(ui.switch(name, *byte & HIGH_BIT != 0, || hint.into()));
        }
        desk.palette(ui, panel.corner() + Point::new(0, 2 * LINE), rom, choice.part(rom));

        let (patterns, sounds) = banks(ui.layout);
        if let Some(pattern) = bank::patterns(ui, patterns, rom, choice.pattern, playing, bank::pointed(ui, sounds)) {
            choice.pattern = pattern;
            self.follows = false;
        }
        if let Some(sfx) = bank::sounds(ui, sounds, rom, choice.part(rom)) {
            set_part(rom, *choice, Some(sfx).filter(|_| choice.part(rom) != Some(sfx)));
            choice.part(rom).inspect(|&sfx| desk.jukebox.hear_sfx(rom, sfx));
        }
        if ui.is_over(sounds) {
            ui.place = format!("click: channel {}", choice.channel);
        }
        // The other tab then opens on the same sfx.
        choice.sfx = choice.part(rom).unwrap_or(choice.sfx);
    }

    /// A channel's sfx, and its mute and solo.
    fn heading(&mut self, ui: &mut Ui, rom: &mut Rom, choice: Choice, desk: &mut Desk) {
        let (bit, sfx) = (1 << choice.channel, choice.part(rom));
        match sfx {
            None if ui
                .switch("+ new", false, || "give this channel a free sound; typing a note does so too".into()) =>
            {
                if let Err(reason) = self.part_to_edit(rom, choice) {
                    ui.hint = reason.into();
                }
                ui.let_go();
            }
            None => {}
            Some(sfx) => {
                let corner = ui.cursor;
                if let Some(new) = ui.number(&format!("sfx{sfx:>2}"), sfx.into(), 0..=LAST_SOUND.into(), "its sound") {
                    set_part(rom, choice, Some(new as u8));
                }
                if ui.switch("off", false, || "take the sound out of this channel; it is not erased".into()) {
                    set_part(rom, choice, None);
                }
                ui.cursor = corner + Point::new(0, LINE - 1);
                let muted = &mut desk.jukebox.muted;
                *muted ^=
                    bit * u8::from(ui.switch("mute", *muted & bit != 0, || "silence this channel, only here".into()));
                let solo = ALL_CHANNELS & !bit;
                if ui.switch("solo", *muted == solo, || "hear only this channel".into()) {
                    *muted = if *muted == solo { 0 } else { solo };
                }
            }
        }
    }

    fn notes(&mut self, ui: &mut Ui, table: Table, rom: &Rom, choice: &mut Choice, desk: &mut Desk) {
        let parts = Pattern::read(rom, choice.pattern).parts();
        let cell = |channel: usize, place: i32| {
            let cell = table.cell(Point::new(channel as i32, place));
            Area { right: cell.right - 2, ..cell }
        };
        let pointed = table.cell_at(ui.input.pointer);
        if let Some(start) = ui.held_in(table.area) {
            self.follows = false;
            choice.channel = table.cell_at(start).x as usize;
            desk.point_at(ui, cell(choice.channel, pointed.y), self.top + pointed.y);
        }
        if ui.is_over(table.area) {
            ui.hint = "z to m and q to p are a piano".into();
            let note = parts[pointed.x as usize].map(|sfx| Sfx::read(rom, sfx).note(self.top + pointed.y));
            desk.hover(ui, note.unwrap_or_default(), self.top + pointed.y);
            self.top -= 2 * ui.input.wheel.clamp(-NOTES, NOTES);
        }
        let playhead = parts.iter().flatten().find_map(|&sfx| desk.jukebox.playhead(sfx)).filter(|_| self.follows);
        let wanted = playhead.unwrap_or(desk.tracker.row);
        if std::mem::replace(&mut self.seen, wanted) != wanted {
            let context = if ui.input.left { 0 } else { 2 };
            self.top = self.top.clamp(wanted + context + 1 - table.rows, wanted - context);
        }
        self.top = self.top.clamp(0, NOTES - table.rows);
        for (place, row) in (0..table.rows).zip(self.top..) {
            let number = Area { left: table.area.left - MARGIN, right: table.area.left - 1, ..cell(0, place) };
            ui.centred(number, format!("{row:>2}").as_bytes(), if row % 4 == 0 { GREY } else { LILAC });
            for (channel, sfx) in parts.into_iter().enumerate() {
                desk.draw_row(ui, cell(channel, place), rom, sfx, row, channel == choice.channel);
            }
        }
    }

    pub fn obey(
        &mut self,
        command: Command,
        rom: &mut Rom,
        choice: &mut Choice,
        desk: &mut Desk,
    ) -> Result<(), &'static str> {
        self.follows = matches!(command, Command::Play | Command::PlayHere);
        match command {
            Command::Play | Command::PlayHere if Pattern::read(rom, choice.pattern).parts() == [None; CHANNELS] => {
                return Err("this pattern is empty: type some notes with z to m");
            }
            Command::Play => desk.jukebox.play_music(rom, choice.pattern),
            Command::PlayHere => {
                desk.jukebox.play_sfx(rom, choice.part(rom).ok_or("this channel is off")?, desk.tracker.row)
            }
            Command::Cycle(step) => {
                choice.pattern = choice.pattern.wrapping_add_signed(step as i8) & LAST_SOUND;
                desk.tracker.go_to(0);
            }
            Command::Go(step) => {
                choice.channel =
                    (choice.channel as i32 + desk.tracker.step_field(step.x)).rem_euclid(CHANNELS as i32) as usize;
                desk.tracker.go_to(desk.tracker.row + step.y);
            }
            Command::InsertPattern | Command::RemovePattern => return shift_patterns(command, rom, choice),
            _ if desk.select(command) => {}
            _ => return desk.edit(command, rom, choice.part(rom).ok_or("this channel is off")?),
        }
        Ok(())
    }
}

/// Repeats the chosen pattern after itself, or takes it out. Those after it move along.
fn shift_patterns(command: Command, rom: &mut Rom, choice: &mut Choice) -> Result<(), &'static str> {
    let is_full = Pattern::read(rom, LAST_SOUND).parts() != [None; CHANNELS];
    let from_here = &mut rom[MUSIC..SFX].as_chunks_mut::<CHANNELS>().0[usize::from(choice.pattern)..];
    let last = from_here.len() - 1;
    if command == Command::RemovePattern {
        from_here.rotate_left(1);
        from_here[last] = std::array::from_fn(sound::unused_channel);
    } else if is_full || last == 0 {
        return Err("there is no room after pattern 63");
    } else {
        from_here.copy_within(..last, 1);
        // A loop takes the copy in.
        from_here[1][0] &= !HIGH_BIT;
        from_here[0][1..].iter_mut().for_each(|byte| *byte &= !HIGH_BIT);
        choice.pattern += 1;
    }
    Ok(())
}
