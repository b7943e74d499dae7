//! A row of the map's tiles, drawn a whole row of pixels at a time. With many tiles that is quicker than drawing each,
//! as it compiles to vector instructions.

use std::array;

use super::canvas::{Bank, STRIP, wrap};
use super::ink::PlainInk;
use super::{Area, CELL, Point, SIDE};

/// In a row of the screen.
const STRIPS: usize = (SIDE / STRIP) as usize;

/// A strip for each tile.
type Strips = [u32; Band::MOST_TILES];

pub struct Band {
    /// On the screen, of the first place for a tile, which is at the left edge or just beyond it.
    corner: Point,
    rows: [Strips; CELL as usize],
    /// All ones where there is a tile.
    shown: Strips,
}

impl Band {
    /// With fewer tiles than this, a band is not worth making.
    pub const FEWEST_TILES: usize = 4;
    /// As many as a row of the screen can touch.
    pub const MOST_TILES: usize = STRIPS + 1;

    /// An empty band, in line with a tile whose corner is here.
    pub fn new(corner: Point) -> Self {
        let corner = Point::new(-(-corner.x).rem_euclid(CELL), corner.y);
        Self { corner, rows: Default::default(), shown: Default::default() }
    }

    /// Adds the tile whose left edge is at `x`. Some of it must be on the screen.
    #[inline]
    pub fn add(&mut self, sheet: &Bank, sprite: u8, x: i32) {
        let (place, source) = (((x - self.corner.x) / CELL) as usize, Point::of_sprite(sprite));
        self.shown[place] = u32::MAX;
        for (row, y) in self.rows.iter_mut().zip(source.y..) {
            row[place] = u32::from_le_bytes(sheet[wrap(y)].as_chunks().0[wrap(source.x) / STRIP as usize]);
        }
    }

    /// Gives the number of pixels to pay for.
    pub fn draw(&self, screen: &mut Bank, clip: Area, ink: PlainInk) -> u32 {
        let shift = 4 * self.corner.x.unsigned_abs();
        let aligned = |strips: &Strips, at: usize| strips[at] >> shift | strips[at + 1] << 1 << (31 - shift);
        let left_of = |x: i32, at: usize| ((1_u64 << (4 * (x - at as i32 * STRIP).clamp(0, STRIP))) - 1) as u32;
        let inside: [u32; STRIPS] =
            array::from_fn(|at| aligned(&self.shown, at) & left_of(clip.right, at) & !left_of(clip.left, at));
        let rows = clip.top.max(self.corner.y)..clip.bottom.min(self.corner.y + CELL);
        for y in rows.clone() {
            let (source, target) = (&self.rows[(y - self.corner.y) as usize], screen[wrap(y)].as_chunks_mut().0);
            for at in 0..STRIPS {
                let (old, new) = (u32::from_le_bytes(target[at]), aligned(source, at));
                target[at] = (old ^ (old ^ new) & ink.mask(new) & inside[at]).to_le_bytes();
            }
        }
        inside.iter().map(|strip| strip.count_ones()).sum::<u32>() / 4 * rows.len() as u32
    }
}
