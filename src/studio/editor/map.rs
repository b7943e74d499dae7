//! The tab for the map.

use super::canvas::ALL;
use super::commands::Command;
use super::grid::{Grid, Layer, MAP_AREA, SHARED_ROW};
use super::painter::Painter;
use super::picker::Picker;
use super::ui::{self, BACKDROP, Lens, Ui, VIEW};
use super::{shapes, sprites};
use crate::cart::Art;
use crate::collision::SheetBoxes;
use crate::player::screens::paint::{BLACK, GREY, NAVY, RED};
use crate::spec::area::{CELL, Point};

/// Pixels for each tile.
const ZOOMS: [i32; 5] = [1, 2, 4, 8, 16];
/// The tiles on a side of the console's screen.
const SCREEN: i32 = 16;
/// The pixels that an arrow key scrolls by.
const SCROLL: i32 = 32;
const MIDDLE: Point = Point::new((VIEW.left + VIEW.right) / 2, (VIEW.top + VIEW.bottom) / 2);

pub struct Map {
    painter: Painter,
    lens: Lens,
    /// Where the pointer was in the last frame, while it drags the view.
    grip: Option<Point>,
    shows_solids: bool,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            painter: Painter::default(),
            lens: Lens { origin: VIEW.corner(), zoom: CELL },
            grip: None,
            shows_solids: false,
        }
    }
}

impl Map {
    pub fn work(&mut self, ui: &mut Ui, art: &mut Art, picker: &mut Picker) {
        self.steer(ui);
        let brush = picker.brush();
        if let Some(tile) = self.painter.work(ui, self.lens, &mut grid(art), &brush) {
            picker.choose(art, tile);
        }
        ui.canvas.frame(VIEW.grown(1, 1), NAVY);
        ui.canvas.clip = VIEW;
        self.draw(ui, art);
        self.painter.draw(ui, self.lens, &brush);
        ui.canvas.clip = ALL;
        self.painter.toolbar(ui);
        if let Some(cell @ Point { x, y }) = self.painter.hovered() {
            ui.place = format!("tile {} at {x},{y}", Layer::Map.get(&art.data, cell));
            let usual = "right click picks, space drags, the wheel zooms";
            ui.hint = if y < SHARED_ROW { usual } else { "map rows 32-63 are also sprites 128-255" }.into();
        }
        sprites::controls(ui, art, *picker);
        ui.cursor = ui::row(2);
        ui.label("zoom ", GREY);
        ui.cursor.x += 3;
        ui.button("-", Command::Zoom(-1), false);
        ui.button("+", Command::Zoom(1), false);
        ui.cursor.x += 7;
        ui.button("solid", Command::ShowSolids, self.shows_solids);
    }

    pub fn obey(&mut self, command: Command, art: &mut Art, picker: &mut Picker) -> Result<(), &'static str> {
        match command {
            Command::Cycle(step) => picker.choose(art, picker.sprite().wrapping_add_signed(step as i8)),
            Command::Go(step) => self.scroll(Point::new(-step.x * SCROLL, -step.y * SCROLL)),
            Command::Zoom(step) => self.zoom(step, MIDDLE),
            Command::ShowSolids => self.shows_solids ^= true,
            _ => return self.painter.obey(command, &mut grid(art)),
        }
        Ok(())
    }

    fn steer(&mut self, ui: &Ui) {
        let input = ui.input;
        let grips = (input.middle || input.left && input.space) && (self.grip.is_some() || ui.is_over(VIEW));
        if let Some(last) = std::mem::replace(&mut self.grip, grips.then_some(input.pointer)) {
            self.scroll(input.pointer - last);
        }
        if input.wheel != 0 && ui.is_over(VIEW) && !input.left {
            self.zoom(input.wheel, input.pointer);
        }
    }

    /// Keeps the view full of map, where the map is large enough.
    fn scroll(&mut self, pixels: Point) {
        let shown = self.lens.shown(MAP_AREA) + pixels;
        let x = shown.left.clamp((VIEW.right - shown.width()).min(VIEW.left), VIEW.left);
        self.lens.origin = Point::new(x, shown.top.clamp((VIEW.bottom - shown.height()).min(VIEW.top), VIEW.top));
    }

    /// What is at `pivot` stays there.
    fn zoom(&mut self, step: i32, pivot: Point) {
        let Lens { origin, zoom: old } = self.lens;
        let level = ZOOMS.partition_point(|&zoom| zoom < old).saturating_add_signed(step as isize);
        let (zoom, offset) = (ZOOMS[level.min(ZOOMS.len() - 1)], pivot - origin);
        self.lens = Lens { origin: pivot - Point::new(offset.x * zoom / old, offset.y * zoom / old), zoom };
        self.scroll(Point::default());
    }

    fn draw(&self, ui: &mut Ui, art: &Art) {
        let (data, solids) = (&*art.data, self.shows_solids.then(|| shapes::of(art)));
        let (lens, shown) = (self.lens, self.lens.shown(MAP_AREA));
        ui.canvas.paint(shown, |point| {
            let offset = point - lens.origin;
            // The middle of the part of the map's picture that this pixel covers.
            let in_map = |along: i32| (2 * along + 1) * CELL / (2 * lens.zoom);
            let pixel = Point::new(in_map(offset.x), in_map(offset.y));
            let is_on = |tiles: i32| [offset.x, offset.y].map(|along| along % (tiles * lens.zoom) == 0);
            let (tile, in_tile) = (Layer::Map.get(data, pixel.cell()), pixel - pixel.cell().cell_corner());
            let flags = shapes::flags(art, tile);
            let is_solid = |solids: &SheetBoxes| solids.tile(tile).iter().any(|piece| piece.contains(in_tile));
            Some(match tile {
                _ if flags != 0 && solids.as_ref().is_some_and(is_solid) => {
                    sprites::flag_colour(flags.trailing_zeros() as u8)
                }
                0 if is_on(SCREEN).contains(&true) => NAVY,
                0 if is_on(1) == [true; 2] && lens.zoom >= CELL => BACKDROP,
                0 => BLACK,
                _ => match Layer::Sheet.get(data, Point::of_sprite(tile) + in_tile) {
                    colour if colour != BLACK && self.shows_solids => NAVY,
                    colour => colour,
                },
            })
        });
        let border = shown.row(shown.top + SHARED_ROW * lens.zoom);
        ui.canvas.paint(border, |point| (point.x & 2 == 0).then_some(RED));
    }
}

fn grid(art: &mut Art) -> Grid<'_> {
    Grid { data: &mut art.data, layer: Layer::Map, bounds: MAP_AREA }
}
