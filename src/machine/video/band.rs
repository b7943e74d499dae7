//! A row of the map's tiles, drawn a whole row of pixels at a time. With many tiles that is quicker than drawing each,
//! as it compiles to vector instructions.

use std::array;

use super::canvas::{Bank, STRIP, wrap};
use super::ink::PlainInk;
use super::{Area, CELL, Point, SIDE};

/// Pixels in a `u64`, and those in a row of the screen.
const WORD: i32 = 16;
const WORDS: usize = (SIDE / WORD) as usize;

/// A row of pixels, with room for what lies beyond the screen's edges.
type Words = [u64; WORDS + 1];

pub struct Band {
    /// On the screen, of the first place for a tile, which is at the left edge or just beyond it.
    corner: Point,
    rows: [Words; CELL as usize],
    /// All ones where there is a tile.
    shown: Words,
}

impl Band {
    /// With fewer tiles than this, a band is not worth making.
    pub const FEWEST_TILES: usize = 4;
    /// As many as a row of the screen can touch.
    pub const MOST_TILES: usize = (SIDE / CELL) as usize + 1;

    /// An empty band, in line with a tile whose corner is here.
    pub fn new(corner: Point) -> Self {
        let corner = Point::new(-(-corner.x).rem_euclid(CELL), corner.y);
        Self { corner, rows: Default::default(), shown: Default::default() }
    }

    /// Adds the tile whose left edge is at `x`. Some of it must be on the screen.
    #[inline]
    pub fn add(&mut self, sheet: &Bank, sprite: u8, x: i32) {
        let (place, source) = ((x - self.corner.x) as usize, Point::of_sprite(sprite));
        let (word, shift) = (place / WORD as usize, place % WORD as usize * 4);
        self.shown[word] |= u64::from(u32::MAX) << shift;
        let pixels = &sheet[wrap(source.y)..][..CELL as usize];
        for (row, pixels) in self.rows.iter_mut().zip(pixels) {
            row[word] |= u64::from(u32::from_le_bytes(pixels.as_chunks().0[wrap(source.x) / STRIP as usize])) << shift;
        }
    }

    /// Gives the number of pixels to pay for.
    pub fn draw(&self, screen: &mut Bank, clip: Area, ink: PlainInk) -> u32 {
        let shift = 4 * self.corner.x.unsigned_abs();
        let aligned = |words: &Words, at: usize| words[at] >> shift | words[at + 1] << 1 << (63 - shift);
        let left_of =
            |x: i32, at: usize| u64::MAX.unbounded_shr(4 * ((at as i32 + 1) * WORD - x).clamp(0, WORD) as u32);
        let inside: [u64; WORDS] =
            array::from_fn(|at| aligned(&self.shown, at) & left_of(clip.right, at) & !left_of(clip.left, at));
        let rows = clip.top.max(self.corner.y)..clip.bottom.min(self.corner.y + CELL);
        for y in rows.clone() {
            let (source, target) = (&self.rows[(y - self.corner.y) as usize], screen[wrap(y)].as_chunks_mut().0);
            for at in 0..WORDS {
                let (old, new) = (u64::from_le_bytes(target[at]), aligned(source, at));
                target[at] = (old ^ (old ^ new) & ink.mask(new) & inside[at]).to_le_bytes();
            }
        }
        inside.iter().map(|word| word.count_ones()).sum::<u32>() / 4 * rows.len() as u32
    }
}
