//! The map, seen as boxes.

use std::ops::ControlFlow;

use super::boxes::SheetBoxes;
use super::obstacle::{Obstacle, meet};
use crate::spec::area::{Area, Point};

/// What collision needs to know about a map.
pub trait TileMap {
    /// All of the map's cells. Outside them it is empty.
    fn cells(&self) -> Area;
    /// The sprite in one of those cells, and its flags.
    fn tile(&self, cell: Point) -> (u8, u8);
}

/// A tile, or one of the boxes that a masked tile is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub cell: Point,
    pub flags: u8,
    pub pixels: Area,
}

/// The tiles of a map that have any of `flags`.
pub struct Terrain<'a, M> {
    pub map: M,
    pub boxes: &'a SheetBoxes,
    pub flags: u8,
}

impl<M: TileMap> Terrain<'_, M> {
    /// The cells that must be looked at to find the tiles in `area`.
    pub fn cells_under(&self, area: Area) -> Area {
        let cells = area.cells().within(self.map.cells());
        if self.flags == 0 || cells.is_empty() { Area::sized(Point::default(), 0, 0) } else { cells }
    }

    /// Visits the pieces that touch `area`, by rows of cells, until `visit` breaks off.
    #[inline]
    pub fn visit<T>(&self, area: Area, mut visit: impl FnMut(Piece) -> ControlFlow<T>) -> ControlFlow<T> {
        if area.is_empty() {
            return ControlFlow::Continue(());
        }
        let cells = self.cells_under(area);
        for y in cells.rows() {
            for x in cells.columns() {
                let cell = Point::new(x, y);
                let (sprite, flags) = self.map.tile(cell);
                if flags & self.flags == 0 {
                    continue;
                }
                for &piece in self.boxes.tile(sprite) {
                    let pixels = piece + cell.cell_corner();
                    if meet(pixels, area) {
                        visit(Piece { cell, flags, pixels })?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub fn first_in(&self, area: Area) -> Option<Piece> {
        self.visit(area, ControlFlow::Break).break_value()
    }

    /// Adds the pieces that touch `area`. Those with no bit of `solid` are one-way.
    #[inline]
    pub fn add_obstacles(&self, area: Area, solid: u8, obstacles: &mut Vec<Obstacle>) {
        let _ = self.visit::<()>(area, |Piece { pixels, flags, .. }| {
            obstacles.push(Obstacle { pixels, one_way: flags & solid == 0, object: None });
            ControlFlow::Continue(())
        });
    }
}
