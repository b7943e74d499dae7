//! The sheet at the side of every tab, where the sprite or block of sprites is chosen.

use super::grid::{Layer, Patch};
use super::layout::Layout;
use super::ui::{Lens, Ui};
use crate::cart::Art;
use crate::player::screens::colours::{BLACK, LILAC, NAVY, WHITE};
use crate::spec::area::{Area, CELL, Point};
use crate::spec::hitbox::Cells;

const COLUMNS: i32 = Cells::MAX_SIDE as i32;
pub const CELLS: Area = Area::sized(Point::new(0, 0), COLUMNS, COLUMNS);

/// How the cells lie on the sheet.
pub fn lens(layout: Layout) -> Lens {
    Lens { origin: layout.sheet.corner(), zoom: layout.sheet.width() / COLUMNS }
}

pub fn number_of(cell: Point) -> u8 {
    (cell.y * COLUMNS + cell.x) as u8
}

/// The cells that a sprite covers, by its size in the metadata.
pub fn cells_of(art: &Art, sprite: u8) -> Area {
    let Cells { width, height } = art.hitboxes[sprite].size;
    Area::sized(Point::of_sprite(sprite).cell(), width.into(), height.into()).within(CELLS)
}

#[derive(Clone, Copy)]
pub struct Picker {
    pub cells: Area,
    dragged_from: Option<Point>,
}

impl Default for Picker {
    /// Sprite 0 is the map's blank.
    fn default() -> Self {
        Self { cells: Area::sized(Point::new(1, 0), 1, 1), dragged_from: None }
    }
}

impl Picker {
    /// The top left one.
    pub fn sprite(self) -> u8 {
        number_of(self.cells.corner())
    }

    pub fn sprites(self) -> impl Iterator<Item = u8> {
        self.cells.points().map(number_of)
    }

    pub fn pixels(self) -> Area {
        Lens { origin: Point::default(), zoom: CELL }.shown(self.cells)
    }

    pub fn brush(self) -> Patch {
        Patch::new(self.cells, number_of)
    }

    pub fn choose(&mut self, art: &Art, sprite: u8) {
        self.cells = cells_of(art, sprite);
    }

    /// Moves by whole blocks, as far as the edge.
    pub fn step(&mut self, step: Point) {
        let moved = self.cells + Point::new(step.x * self.cells.width(), step.y * self.cells.height());
        self.cells = if moved.within(CELLS) == moved { moved } else { self.cells };
    }

    /// Takes in a cell more or less each way.
    pub fn grow(&mut self, cells: i32) {
        let side = (self.cells.width().max(self.cells.height()) + cells).max(1);
        self.cells = Area::sized(self.cells.corner(), side, side).within(CELLS);
    }

    pub fn work(&mut self, ui: &mut Ui, art: &Art) {
        let cell = lens(ui.layout).square_at(ui.input.pointer);
        if ui.senses(ui.layout.sheet, || "click a sprite, or drag over a block of them".to_owned()) {
            self.dragged_from = Some(cell);
        }
        self.dragged_from = self.dragged_from.filter(|_| ui.input.left);
        match self.dragged_from {
            Some(from) if from == cell => self.choose(art, number_of(cell)),
            Some(from) => self.cells = Area::between(from, cell).within(CELLS),
            None => {}
        }
        ui.canvas.frame(ui.layout.sheet.grown(1, 1), NAVY);
        let pixels = Lens { zoom: lens(ui.layout).zoom / CELL, ..lens(ui.layout) };
        ui.canvas.paint(ui.layout.sheet, |point| Some(Layer::Sheet.get(&art.data, pixels.square_at(point))));
        if ui.is_over(ui.layout.sheet) {
            ui.place = format!("sprite {}", number_of(cell));
            ui.canvas.frame(lens(ui.layout).shown(Area::sized(cell, 1, 1)).grown(1, 1), LILAC);
        }
    }

    /// The chosen sprite's number, which can be typed.
    pub fn number(&mut self, ui: &mut Ui, art: &Art) {
        ui.cursor = ui.layout.row(0);
        let text = format!("sprite {:<3}", self.sprite());
        if let Some(sprite) = ui.number(&text, self.sprite().into(), 0..=255, "the sprite") {
            self.choose(art, sprite as u8);
        }
    }

    pub fn draw_choice(self, ui: &mut Ui) {
        ui.canvas.frame(lens(ui.layout).shown(self.cells).grown(1, 1), WHITE);
        ui.canvas.frame(lens(ui.layout).shown(self.cells).grown(2, 2), BLACK);
    }
}
