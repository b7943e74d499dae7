//! The map, seen as boxes.

use super::boxes::SheetBoxes;
use crate::spec::area::{Area, Point};

/// What collision needs to know about a map.
pub trait TileMap {
    /// All of the map's cells. Outside them it is empty.
    fn cells(&self) -> Area;
    /// The sprite in one of those cells, and its flags.
    fn tile(&self, cell: Point) -> (u8, u8);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub cell: Point,
    pub flags: u8,
    pub pixels: Area,
}

/// The tiles of a map that have any of `flags`.
pub struct Level<'a, M> {
    pub map: M,
    pub boxes: &'a SheetBoxes,
    pub flags: u8,
}

impl<M: TileMap> Level<'_, M> {
    /// The cells that must be looked at to find the tiles in `area`.
    pub fn cells_under(&self, area: Area) -> Area {
        let cells = area.cells().within(self.map.cells());
        if self.flags == 0 || cells.is_empty() { Area::sized(Point::default(), 0, 0) } else { cells }
    }

    /// The tiles that touch `area`, by rows.
    pub fn tiles_in(&self, area: Area) -> impl Iterator<Item = Tile> {
        self.cells_under(area).points().filter_map(move |cell| {
            let (sprite, flags) = self.map.tile(cell);
            let pixels = (flags & self.flags != 0).then(|| self.boxes.tile(sprite) + cell.cell_corner())?;
            pixels.overlaps(area).then_some(Tile { cell, flags, pixels })
        })
    }
}
