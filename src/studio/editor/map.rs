//! The tab for the map.

use super::clipboard::{Clip, PasteError};
use super::commands::{Command, Tab};
use super::grid::{Grid, Layer, MAP_AREA, Patch, SHARED_ROW};
use super::layout::Layout;
use super::painter::Painter;
use super::picker::Picker;
use super::shared_rows::SharedRows;
use super::ui::{BACKDROP, Lens, Ui};
use super::{overview, shapes, sprites};
use crate::cart::Art;
use crate::collision::SheetBoxes;
use crate::explorer::Placement;
use crate::player::screens::colours::{BLACK, GREEN, GREY, NAVY, RED};
use crate::spec::area::{Area, CELL, Point};

/// Pixels for each tile.
const ZOOMS: [i32; 5] = [1, 2, 4, 8, 16];
/// The tiles on a side of the console's screen.
const SCREEN: i32 = 16;
/// The pixels that an arrow key scrolls by.
const SCROLL: i32 = 32;
/// The least of the map that stays in the view, in pixels.
const LEAST_SHOWN: i32 = 16;
const LOWER_HALF: Area = Area { top: SHARED_ROW, ..MAP_AREA };
const LOCKED: &str = "rows 32-63 are locked, as they are also sprites 128-255; u unlocks them";

pub struct Map {
    painter: Painter,
    shared_rows: SharedRows,
    lens: Lens,
    view: Area,
    /// Where the pointer is, while that is in the view.
    pointer: Option<Point>,
    /// Where the pointer was in the previous frame, while it drags the view.
    grip: Option<Point>,
    /// The point that was last zoomed on, and the lens before the first zoom there. Going by those, and not by the
    /// previous zoom, lets no rounding build up.
    pivot: Option<(Point, Lens)>,
    shows_solids: bool,
    /// The next click on the map says where to play from.
    is_aiming: bool,
    /// What is put there, as the author names it. If that is empty, it is whatever the buttons move.
    pub object: String,
}

impl Default for Map {
    fn default() -> Self {
        let view = Tab::Map.layout(Layout::SMALLEST).view;
        Self {
            painter: Painter::default(),
            shared_rows: SharedRows::default(),
            lens: Lens { origin: view.corner(), zoom: CELL },
            view,
            pointer: None,
            grip: None,
            pivot: None,
            shows_solids: false,
            is_aiming: false,
            object: String::new(),
        }
    }
}

impl Map {
    pub fn work(&mut self, ui: &mut Ui, art: &mut Art, picker: &mut Picker) {
        self.view = ui.layout.view;
        self.steer(ui);
        let brush = picker.brush();
        let lens = self.lens;
        if !self.is_aiming
            && let Some(tile) = self.with_tiles(art, |painter, map| painter.work(ui, lens, map, &brush))
        {
            picker.choose(art, tile);
        }
        ui.canvas.frame(ui.layout.view.grown(1, 1), NAVY);
        ui.canvas.set_clip(Some(ui.layout.view));
        self.draw(ui, art);
        if self.is_aiming {
            self.aim(ui);
        } else {
            self.painter.draw(ui, self.lens, &brush);
        }
        ui.canvas.set_clip(None);
        self.painter.toolbar(ui);
        if let Some(cell @ Point { x, y }) = self.painter.hovered().filter(|_| !self.is_aiming) {
            ui.place = format!("tile {} at {x},{y}", Layer::Map.get(&art.data, cell));
            let usual = "right click picks, space drags, the wheel zooms";
            ui.hint = if y < SHARED_ROW { usual } else { "map rows 32-63 are also sprites 128-255" }.into();
        } else if self.points_at_locked_rows(art) {
            ui.hint = LOCKED.into();
        }
        if let Some(tile) = overview::work(ui, &art.data, self.lens) {
            self.scroll(self.middle() - self.lens.shown(Area::sized(tile, 1, 1)).corner(), 0);
        }
        sprites::controls(ui, art, picker);
        self.buttons(ui, art);
    }

    fn buttons(&self, ui: &mut Ui, art: &Art) {
        ui.cursor = ui.layout.row(2);
        ui.label("zoom ", GREY);
        ui.cursor.x += 3;
        ui.button("-", Command::Zoom(-1), false);
        ui.button("+", Command::Zoom(1), false);
        ui.cursor.x += 7;
        ui.button("show solid tiles", Command::ShowSolids, self.shows_solids);

        let (layout, indent) = (ui.layout, overview::room_in_strip(ui.layout));
        let row = |index| layout.strip(index) + Point::new(indent, 0);
        ui.cursor = row(0);
        ui.button("play from here", Command::PlayFromHere, self.is_aiming);
        ui.cursor = row(1);
        let object = if self.object.is_empty() { "the hero" } else { &self.object };
        ui.button(&format!("put there: {object:.14}"), Command::ChooseObject, false);
        ui.cursor = row(2);
        let are_open = self.shared_rows.are_open(&art.data);
        ui.button(if are_open { "rows 32-63: open" } else { "rows 32-63: locked" }, Command::UnlockSharedRows, false);
    }

    fn aim(&mut self, ui: &mut Ui) {
        ui.hint = "click the place on the map where the game is to start (escape cancels)".into();
        if let Some(cell) = self.pointed_cell() {
            ui.canvas.frame(self.lens.shown(Area::sized(cell, 1, 1)).grown(1, 1), GREEN);
            if ui.clicked && !ui.input.space {
                ui.command = Some(Command::PlayFromHere);
            }
        }
    }

    /// The place under the pointer. If the pointer is not on the map, the next click there is waited for.
    pub fn placement(&mut self) -> Option<Placement> {
        let cell = self.pointed_cell();
        self.is_aiming = cell.is_none() && !self.is_aiming;
        cell.map(|Point { x, y }| Placement { cell: [x, y], object: self.object.clone() })
    }

    fn pointed_cell(&self) -> Option<Point> {
        self.pointer.map(|pointer| self.lens.square_at(pointer)).filter(|&cell| MAP_AREA.contains(cell))
    }

    /// Runs a tool on the part of the map that may be changed.
    pub fn with_tiles<T>(&mut self, art: &mut Art, tool: impl FnOnce(&mut Painter, &mut Grid) -> T) -> T {
        let painter = &mut self.painter;
        self.shared_rows
            .guard(&mut art.data, |data, bounds| tool(painter, &mut Grid { data, layer: Layer::Map, bounds }))
    }

    pub fn copy(&mut self, art: &mut Art, cuts: bool) -> Result<Clip, &'static str> {
        self.with_tiles(art, |painter, map| {
            let area = painter.area(map)?;
            let tiles = map.copy(area);
            if cuts {
                map.paste(area, &Patch::plain(0));
            }
            Ok(Clip::Tiles(tiles))
        })
    }

    /// At the pointer, or else at the selection, or else in the view's top left corner.
    pub fn paste(&mut self, art: &mut Art, tiles: &Patch) -> Result<(), PasteError> {
        if self.points_at_locked_rows(art) {
            return Err(PasteError::NoRoom(LOCKED));
        }
        let Point { x, y } = self.lens.square_at(self.view.corner());
        let corner = self.pointed_cell().or(self.painter.selection.map(Area::corner));
        let area = tiles.at(corner.unwrap_or(Point::new(x.max(0), y.max(0))));
        self.with_tiles(art, |_, map| map.paste(area, tiles));
        Ok(())
    }

    pub fn obey(&mut self, command: Command, art: &mut Art, picker: &mut Picker) -> Result<(), &'static str> {
        match command {
            Command::Cycle(step) => picker.choose(art, picker.sprite().wrapping_add_signed(step as i8)),
            Command::Go(step) => self.scroll(Point::new(-step.x * SCROLL, -step.y * SCROLL), 0),
            Command::Zoom(step) => self.zoom(step, self.pointer.unwrap_or(self.middle())),
            Command::ShowSolids => self.shows_solids ^= true,
            Command::UnlockSharedRows => return self.shared_rows.toggle(&art.data),
            Command::Deselect if self.is_aiming => self.is_aiming = false,
            _ => return self.with_tiles(art, |painter, map| painter.obey(command, map)),
        }
        Ok(())
    }

    fn points_at_locked_rows(&self, art: &Art) -> bool {
        let is_below = self.pointer.is_some_and(|pointer| LOWER_HALF.contains(self.lens.square_at(pointer)));
        is_below && !self.shared_rows.are_open(&art.data)
    }

    fn steer(&mut self, ui: &Ui) {
        let input = ui.input;
        self.pointer = ui.is_over(ui.layout.view).then_some(input.pointer);
        let grips = (input.middle || input.left && input.space) && (self.grip.is_some() || ui.is_over(ui.layout.view));
        if let Some(previous) = std::mem::replace(&mut self.grip, grips.then_some(input.pointer)) {
            self.scroll(input.pointer - previous, MAP_AREA.right / 2);
        }
        if input.wheel != 0 && ui.is_over(ui.layout.view) && !input.left {
            self.zoom(input.wheel, input.pointer);
        }
    }

    fn middle(&self) -> Point {
        Point::new((self.view.left + self.view.right) / 2, (self.view.top + self.view.bottom) / 2)
    }

    /// Stops `slack` pixels past the map's edge, or where a zoom has left it.
    fn scroll(&mut self, pixels: Point, slack: i32) {
        let (shown, view) = (self.lens.shown(MAP_AREA), self.view);
        let along = |at: i32, step: i32, start: i32, spare: i32| {
            (at + step).clamp(at.min(start + spare.min(0) - slack), at.max(start + spare.max(0) + slack))
        };
        let x = along(shown.left, pixels.x, view.left, view.width() - shown.width());
        self.lens.origin = Point::new(x, along(shown.top, pixels.y, view.top, view.height() - shown.height()));
        self.pivot = None;
    }

    /// What is at `pivot` stays there, unless that would take the whole map out of the view.
    fn zoom(&mut self, step: i32, pivot: Point) {
        let level = ZOOMS.partition_point(|&zoom| zoom < self.lens.zoom).saturating_add_signed(step as isize);
        let zoom = ZOOMS[level.min(ZOOMS.len() - 1)];
        self.pivot.take_if(|(previous, _)| *previous != pivot);
        let (_, first) = *self.pivot.get_or_insert((pivot, self.lens));
        let (offset, room) = (pivot - first.origin, self.view.grown(-LEAST_SHOWN, -LEAST_SHOWN));
        let x = (pivot.x - offset.x * zoom / first.zoom)
            .clamp(room.left.min(pivot.x + 1) - MAP_AREA.right * zoom, room.right.max(pivot.x));
        let y = (pivot.y - offset.y * zoom / first.zoom)
            .clamp(room.top.min(pivot.y + 1) - MAP_AREA.bottom * zoom, room.bottom.max(pivot.y));
        self.lens = Lens { origin: Point::new(x, y), zoom };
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
        if !self.shared_rows.are_open(&art.data) {
            ui.canvas.paint(lens.shown(LOWER_HALF), |point| ((point.x + point.y) & 3 == 0).then_some(NAVY));
        }
        let border = shown.row(shown.top + SHARED_ROW * lens.zoom);
        ui.canvas.paint(border, |point| (point.x & 2 == 0).then_some(RED));
    }
}
