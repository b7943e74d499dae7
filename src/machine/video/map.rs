//! The map: where its cells are in memory, and drawing them.

use std::ops::Range;

use super::band::Band;
use super::blit::Blitter;
use super::mapping::remap;
use super::registers::{Chipset, MAP_PAGE, MAP_WIDTH, OUTSIDE_MAP};
use super::sprites::{self, sprite_cost};
use super::{Area, CELL, Cycles, Pixels, Point, sheet, state};
use crate::spec::memory::{FLAGS, MAP, RAM_SIZE, Ram, SHARED, UPPER};

/// The map's place and size, from 0x5f56 and 0x5f57. [map/big_maps]
#[derive(Clone, Copy)]
pub struct Map {
    start: usize,
    bytes: usize,
    width: usize,
}

impl Map {
    #[inline]
    pub fn of(ram: &Ram) -> Self {
        let start = match usize::from(ram[MAP_PAGE]) << 8 {
            start @ (SHARED..FLAGS | UPPER..) => start,
            start @ FLAGS..0x4000 => start - FLAGS + SHARED,
            _ => MAP,
        };
        let end = match start {
            ..MAP => MAP,
            MAP..UPPER => FLAGS + (MAP - SHARED),
            _ => RAM_SIZE,
        };
        Self { start, bytes: end - start, width: usize::from(ram[MAP_WIDTH].wrapping_sub(1)) + 1 }
    }

    /// All the cells. What is left over of a last row is not used.
    pub fn cells(self) -> Area {
        Area::sized(Point::default(), self.width as i32, (self.bytes / self.width) as i32)
    }

    #[inline]
    fn address(self, cell: Point) -> Option<usize> {
        let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
        (x < self.width && (y + 1) * self.width <= self.bytes).then(|| match self.start + y * self.width + x {
            // Where the flags would start, the map goes on in the lower half of the sheet.
            address @ FLAGS..UPPER => address - FLAGS + SHARED,
            address => address,
        } % RAM_SIZE)
    }

    /// The address of the first of these cells, if they lie side by side in memory.
    fn run(self, y: i32, columns: Range<i32>) -> Option<usize> {
        let (first, last) =
            (self.address(Point::new(columns.start, y))?, self.address(Point::new(columns.end - 1, y))?);
        (first + columns.len() == last + 1).then_some(first)
    }

    /// The sprite in a cell. What a cart chooses for cells outside the map is drawn there too. [map/outside_values]
    #[inline]
    pub fn tile(self, ram: &Ram, cell: Point) -> u8 {
        self.address(cell).map_or_else(|| Chipset::outside_value(ram, OUTSIDE_MAP), |address| ram[address])
    }
}

/// [map/mget_mset]
#[inline]
pub fn tile(ram: &Ram, cell: Point) -> u8 {
    Map::of(ram).tile(ram, cell)
}

/// Unlike reading, this follows the sheet when that has been moved. [map/shared_half_remapped]
#[inline]
pub fn set_tile(ram: &mut Ram, cell: Point, tile: u8) {
    if let Some(address) = Map::of(ram).address(cell) {
        ram[usize::from(remap(ram, address as u16))] = tile;
    }
}

/// Which tiles are drawn. [map/map_layers, map/map_cell_zero]
#[derive(Clone, Copy)]
pub(super) struct TileFilter {
    layers: i32,
    draws_zero: bool,
}

impl TileFilter {
    pub fn new(ram: &Ram, layers: i32) -> Self {
        Self { layers, draws_zero: Chipset::DrawSpriteZero.is_on(ram) }
    }

    #[inline]
    pub fn shows(self, ram: &Ram, tile: u8) -> bool {
        (tile != 0 || self.draws_zero) && (self.layers == 0 || i32::from(sheet::flags(ram, tile)) & self.layers != 0)
    }
}

/// Draws the tiles of `cells` that have any flag of `layers`, or all of them if that is 0.
pub fn draw(ram: &mut Ram, pixels: Pixels, cells: Area, corner: Point, layers: i32) -> Cycles {
    if cells.is_empty() {
        return 0;
    }
    let (map, filter, blitter) = (Map::of(ram), TileFilter::new(ram, layers), Blitter::new(ram, pixels));
    let origin = state::on_screen(ram, corner) - cells.corner().cell_corner();
    let visible = cells.within((blitter.clip - origin).cells());
    let (mut paid_for, band_ink) = (0, blitter.band_ink());
    for y in visible.rows() {
        let (run, top) = (map.run(y, visible.columns()), origin.y + y * CELL);
        let (mut tiles, mut count) = ([(0, 0); Band::MOST_TILES], 0);
        for x in visible.columns() {
            let tile = match run {
                Some(first) => ram[(first + (x - visible.left) as usize) % RAM_SIZE],
                None => map.tile(ram, Point::new(x, y)),
            };
            if !filter.shows(ram, tile) {
                continue;
            }
            let left = origin.x + x * CELL;
            if band_ink.is_some() {
                tiles[count] = (tile, left);
                count += 1;
            } else if pixels == Pixels::Counted {
                paid_for += Area::sized(Point::new(left, top), CELL, CELL).within(blitter.clip).pixels();
            } else {
                paid_for += sprites::tile(ram, &blitter, tile, Point::new(left, top));
            }
        }
        paid_for += match band_ink.filter(|_| count >= Band::FEWEST_TILES) {
            Some(ink) => blitter.draw_band(ram, ink, top, &tiles[..count]),
            None => {
                tiles[..count].iter().map(|&(tile, x)| sprites::tile(ram, &blitter, tile, Point::new(x, top))).sum()
            }
        };
    }
    sprite_cost(paid_for)
}
