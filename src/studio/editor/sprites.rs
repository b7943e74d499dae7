//! The tab for pixels and flags.

use super::clipboard::{Clip, PasteError};
use super::commands::Command;
use super::grid::{Grid, Layer, Patch, SHARED_ROW};
use super::painter::Painter;
use super::picker::Picker;
use super::properties::{Move, Properties};
use super::ui::{Lens, ROW_HEIGHT, Ui};
use crate::cart::Art;
use crate::player::screens::colours::{BLACK, GREY, LILAC, NAVY, WHITE};
use crate::spec::area::{Area, CELL, Point};
use crate::spec::memory::{FLAGS, Rom};

const COLOURS: i32 = 16;

pub struct Sprites {
    painter: Painter,
    colour: u8,
    /// The sprites that were last cut, until they are pasted.
    cut: Option<Area>,
}

impl Default for Sprites {
    fn default() -> Self {
        Self { painter: Painter::default(), colour: WHITE, cut: None }
    }
}

impl Sprites {
    /// `ghost` is the first pixel of a frame that shows through this one. Gives any move of whole sprites.
    pub fn work(&mut self, ui: &mut Ui, art: &mut Art, picker: &mut Picker, ghost: Option<Point>) -> Option<Move> {
        if ui.is_over(ui.layout.view) && ui.input.wheel != 0 {
            ui.command = Some(Command::Zoom(ui.input.wheel));
        }
        let (pixels, brush) = (picker.pixels(), Patch::plain(self.colour));
        let lens = Lens::fitting(pixels, ui.layout.view);
        let picked = self.painter.work(ui, lens, &mut grid(art, *picker), &brush);
        self.colour = picked.unwrap_or(self.colour);
        draw_enlarged(ui, lens, &art.data, pixels);
        ghost.inspect(|&ghost| draw_ghost(ui, lens, &art.data, pixels, ghost));
        self.painter.draw(ui, lens, &brush);
        self.painter.toolbar(ui);
        if let Some(pixel) = self.painter.hovered().map(|pixel| pixel - pixels.corner()) {
            ui.place = format!("pixel {},{}", pixel.x, pixel.y);
            let is_shared = pixels.bottom > 2 * SHARED_ROW;
            ui.hint =
                if is_shared { "sprites 128-255 are also map rows 32-63" } else { "right click picks a colour" }.into();
        }
        controls(ui, art, picker);
        self.palette(ui);
        self.finish_drag(art)
    }

    /// If whole sprites have been dragged onto whole sprites, moves their properties after their pixels.
    fn finish_drag(&self, art: &mut Art) -> Option<Move> {
        let from = Properties::cells_of(self.painter.dropped_from?)?;
        let to = Properties::cells_of(self.painter.selection?)?;
        (to != from && to.pixels() == from.pixels()).then(|| {
            let properties = Properties::of(art, from);
            Properties::clear(art, from);
            properties.put(art, to.corner());
            Move { from, to: to.corner() }
        })
    }

    pub fn copy(&mut self, art: &mut Art, picker: Picker, cuts: bool) -> Clip {
        let area = self.painter.selection.unwrap_or(picker.pixels());
        let cells = Properties::cells_of(area);
        let clip = Clip::Pixels(grid(art, picker).copy(area), cells.map(|cells| Properties::of(art, cells)));
        if cuts {
            grid(art, picker).paste(area, &Patch::plain(0));
        }
        self.cut = cells.filter(|_| cuts).inspect(|&cells| Properties::clear(art, cells));
        clip
    }

    /// At the selection, or else at the chosen sprite, whose block grows to take it all in. If this editor's own cut
    /// is pasted, that is a move.
    pub fn paste(
        &mut self,
        art: &mut Art,
        picker: &mut Picker,
        pixels: &Patch,
        properties: Option<&Properties>,
        is_own: bool,
    ) -> Result<Option<Move>, PasteError> {
        let area = pixels.at(self.painter.selection.unwrap_or(picker.pixels()).corner());
        if self.painter.selection.is_none() {
            if area.within(Area::WHOLE) != area {
                return Err(PasteError::NoRoom(
                    "that would go over the sheet's edge: choose a sprite further up or left",
                ));
            }
            picker.cells = picker.cells.joined(area.cells());
        }
        // The cut may have been undone.
        let is_blank = |cells: &Area| {
            let pixels = Lens { origin: Point::default(), zoom: CELL }.shown(*cells);
            pixels.points().all(|pixel| Layer::Sheet.get(&art.data, pixel) == 0)
        };
        let from = self.cut.take().filter(|cells| is_own && is_blank(cells));
        grid(art, *picker).paste(area, pixels);
        let cells = Properties::cells_of(area).filter(|_| area.within(picker.pixels()) == area);
        let Some((cells, properties)) = cells.zip(properties) else { return Ok(None) };
        properties.put(art, cells.corner());
        Ok(from.filter(|&from| from != cells).map(|from| Move { from, to: cells.corner() }))
    }

    pub fn obey(&mut self, command: Command, art: &mut Art, picker: &mut Picker) -> Result<(), &'static str> {
        match command {
            Command::Cycle(step) => self.colour = (i32::from(self.colour) + step).rem_euclid(COLOURS) as u8,
            Command::Go(step) => picker.step(step),
            Command::Zoom(step) => picker.grow(-step),
            _ => return self.painter.obey(command, &mut grid(art, *picker)),
        }
        Ok(())
    }

    fn palette(&mut self, ui: &mut Ui) {
        let strip = Area::sized(ui.layout.row(2), COLOURS * CELL, ROW_HEIGHT + 1);
        let swatch =
            |colour: u8| Area::sized(strip.corner(), CELL, strip.height()) + Point::new(CELL * i32::from(colour), 0);
        ui.canvas.frame(strip.grown(1, 1), NAVY);
        for colour in 0..COLOURS as u8 {
            ui.canvas.fill(swatch(colour), colour);
            if ui.senses(swatch(colour), || format!("colour {colour} (q and w)")) {
                self.colour = colour;
            }
        }
        ui.canvas.frame(swatch(self.colour), BLACK);
        ui.canvas.frame(swatch(self.colour).grown(1, 1), WHITE);
    }
}

fn grid(art: &mut Art, picker: Picker) -> Grid<'_> {
    Grid { data: &mut art.data, layer: Layer::Sheet, bounds: picker.pixels() }
}

/// Some of the sheet, filling the view.
pub fn draw_enlarged(ui: &mut Ui, lens: Lens, data: &Rom, pixels: Area) {
    ui.canvas.frame(lens.shown(pixels).within(ui.layout.view).grown(1, 1), NAVY);
    for pixel in pixels.points() {
        let (colour, shown) = (Layer::Sheet.get(data, pixel), lens.shown(Area::sized(pixel, 1, 1)));
        ui.canvas.fill(shown.within(ui.layout.view), colour);
        // A dot marks each clear pixel, where there is room.
        let margin = (lens.zoom - 1) / 2;
        if colour == 0 && margin > 1 {
            ui.canvas.fill(shown.grown(-margin, -margin).within(ui.layout.view), NAVY);
        }
    }
}

fn draw_ghost(ui: &mut Ui, lens: Lens, data: &Rom, pixels: Area, ghost: Point) {
    ui.canvas.paint(lens.shown(pixels).within(ui.layout.view), |point| {
        let pixel = lens.square_at(point);
        let behind = Layer::Sheet.get(data, pixel - pixels.corner() + ghost);
        (behind != 0 && Layer::Sheet.get(data, pixel) == 0 && (point.x | point.y) & 1 == 0).then_some(behind)
    });
}

pub const fn flag_colour(flag: u8) -> u8 {
    8 + flag
}

/// The chosen sprite's number, and its flags.
pub fn controls(ui: &mut Ui, art: &mut Art, picker: &mut Picker) {
    picker.number(ui, art);
    if picker.sprites().count() > 1 {
        ui.label(&format!("{}x{}", picker.cells.width(), picker.cells.height()), LILAC);
    }
    ui.cursor = ui.layout.row(1);
    ui.label("flags", GREY);
    ui.cursor.x += 3;
    for flag in 0..8 {
        let (area, bit) = (ui.take_room(ROW_HEIGHT), 1 << flag);
        let is_set = art.data[FLAGS + usize::from(picker.sprite())] & bit != 0;
        if ui.senses(area, || format!("flag {flag}, which counts {bit} in a sum of flags")) {
            for flags in picker.sprites().map(|sprite| FLAGS + usize::from(sprite)) {
                art.data[flags] = if is_set { art.data[flags] & !bit } else { art.data[flags] | bit };
            }
        }
        ui.canvas.fill_rounded(area, if is_set { flag_colour(flag) } else { NAVY });
        ui.centred(area, &[b'0' + flag], if is_set { BLACK } else { LILAC });
    }
}
