//! Writing to the screen, as many pixels at a time as will fit a word.

use std::ops::Range;

use super::ink::{Ink, spread};
use super::mapping::screen_address;
use super::{Area, PITCH, Pixels, Point, SIDE, state};
use crate::spec::memory::{self, Ram, SCREEN_SIZE};

/// A row of the screen or the sheet: two pixels to a byte, the left one in the low nibble.
pub type Row = [u8; PITCH];
/// The screen or the sheet.
pub type Bank = [Row; SIDE as usize];

/// Pixels in a `u32`.
pub const STRIP: i32 = 8;

/// All of RAM, as banks.
#[inline]
pub fn banks(ram: &Ram) -> &[Bank] {
    ram.as_chunks().0.as_chunks().0
}

#[inline]
pub fn banks_mut(ram: &mut Ram) -> &mut [Bank] {
    ram.as_chunks_mut().0.as_chunks_mut().0
}

/// Coordinates have been clipped by now. Wrapping them anyway spares the bounds checks.
#[inline]
pub fn wrap(coordinate: i32) -> usize {
    coordinate as usize % SIDE as usize
}

#[inline]
pub fn read_pixel(row: &Row, x: i32) -> u8 {
    memory::pixel(row, wrap(x))
}

/// Changes the bits of `mask` to those of `colour`.
#[inline]
pub fn write_pixel(row: &mut Row, x: i32, (colour, mask): (u8, u8)) {
    let (byte, shift) = (&mut row[wrap(x) / 2], (x & 1) * 4);
    *byte ^= (*byte ^ colour << shift) & mask << shift;
}

/// The 8 bytes of a row that hold the strip from `x`, and the bit where it starts in them.
#[inline]
fn strip_place(x: i32) -> (Range<usize>, usize) {
    let first = (wrap(x) / STRIP as usize * 4).min(PITCH - 8);
    (first..first + 8, (wrap(x) - 2 * first) * 4)
}

#[inline]
fn read_word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().expect("a word is 8 bytes"))
}

/// The 8 pixels that go right from `x`. Those outside the row are 0.
#[inline]
pub fn read_strip(row: &Row, x: i32) -> u32 {
    let (bytes, shift) = strip_place(x.max(0));
    ((read_word(&row[bytes]) >> shift) as u32) << (4 * (-x).clamp(0, STRIP - 1))
}

/// Changes the bits of `mask` in the 8 pixels that go right from `x`.
#[inline]
pub fn write_strip(row: &mut Row, x: i32, (colours, mask): (u32, u32)) {
    let (bytes, shift) = strip_place(x);
    let (bytes, colours, mask) = (&mut row[bytes], u64::from(colours) << shift, u64::from(mask) << shift);
    let old = read_word(bytes);
    bytes.copy_from_slice(&(old ^ (old ^ colours) & mask).to_le_bytes());
}

/// Columns of the screen, as words of 16 pixels.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    /// The bits of the first word and of the last that belong to it.
    left_edge: u64,
    right_edge: u64,
}

impl Span {
    /// They must have been clipped, and not be empty.
    #[inline(always)]
    fn new(columns: Range<i32>) -> Self {
        let (first, last) = (wrap(columns.start), wrap(columns.end - 1));
        let (left_edge, right_edge) = (u64::MAX << (first % 16 * 4), u64::MAX >> (60 - last % 16 * 4));
        Self { first: first / 16, last: last / 16, left_edge, right_edge }
    }

    #[inline(always)]
    fn paint(self, row: &mut Row, (colours, mask): (u64, u64)) {
        let words = row.as_chunks_mut().0;
        let paint = |word: &mut [u8; 8], mask: u64| {
            let old = u64::from_le_bytes(*word);
            *word = (old ^ (old ^ colours) & mask).to_le_bytes();
        };
        let mut edge = self.left_edge;
        for word in &mut words[self.first..self.last] {
            paint(word, mask & edge);
            edge = u64::MAX;
        }
        paint(&mut words[self.last], mask & edge & self.right_edge);
    }
}

/// The screen that calls draw on, and the part of it that they may change.
pub struct Canvas<'a> {
    screen: &'a mut Bank,
    pub clip: Area,
    pixels: Pixels,
}

impl<'a> Canvas<'a> {
    #[inline]
    pub fn new(ram: &'a mut Ram, pixels: Pixels) -> Self {
        let (clip, bank) = (state::visible(ram), screen_address(ram) / SCREEN_SIZE);
        Self { screen: &mut banks_mut(ram)[bank], clip, pixels }
    }

    #[inline]
    pub fn plot(&mut self, point: Point, ink: Ink) {
        if self.pixels == Pixels::Painted && self.clip.contains(point) {
            write_pixel(&mut self.screen[wrap(point.y)], point.x, ink.at(point));
        }
    }

    /// Plots pixels that are all inside the clip rectangle.
    #[inline]
    pub fn plot_visible(&mut self, points: impl Iterator<Item = Point>, ink: Ink) {
        if self.pixels == Pixels::Counted {
            return;
        }
        match ink.as_solid() {
            Some(paint) => points.for_each(|point| write_pixel(&mut self.screen[wrap(point.y)], point.x, paint)),
            None => points.for_each(|point| write_pixel(&mut self.screen[wrap(point.y)], point.x, ink.at(point))),
        }
    }

    /// [`Self::fill`] for an area of one row.
    #[inline(always)]
    pub fn fill_row(&mut self, y: i32, columns: Range<i32>, ink: Ink) -> u32 {
        let columns = columns.start.max(self.clip.left)..columns.end.min(self.clip.right);
        if columns.is_empty() || !self.clip.rows().contains(&y) {
            return 0;
        }
        if self.pixels == Pixels::Painted {
            Span::new(columns.clone()).paint(&mut self.screen[wrap(y)], ink.row(y));
        }
        columns.len() as u32
    }

    /// Gives the number of pixels that were inside the clip rectangle.
    #[inline]
    pub fn fill(&mut self, area: Area, ink: Ink) -> u32 {
        let area = area.within(self.clip);
        if area.is_empty() {
            return 0;
        }
        if self.pixels == Pixels::Counted {
            return area.pixels();
        }
        if area.width() == 1 {
            area.rows()
                .for_each(|y| write_pixel(&mut self.screen[wrap(y)], area.left, ink.at(Point::new(area.left, y))));
            return area.pixels();
        }
        let (span, is_even, top_row) = (Span::new(area.columns()), ink.is_even(), ink.row(area.top));
        for y in area.rows() {
            span.paint(&mut self.screen[wrap(y)], if is_even { top_row } else { ink.row(y) });
        }
        area.pixels()
    }

    /// [`Self::stencil`] for the rows of a character, which has no set bit outside `cell`.
    #[inline(always)]
    pub fn stamp(&mut self, cell: Area, rows: [u8; 8], ink: Ink) {
        if self.pixels == Pixels::Counted || rows == [0; 8] {
            return;
        }
        if cell.within(self.clip) != cell {
            return self.stencil(cell.corner(), cell.width(), &rows[..cell.height() as usize], ink);
        }
        let colours = ink.row(0).0 as u32;
        for (y, bits) in cell.rows().zip(rows) {
            write_strip(&mut self.screen[wrap(y)], cell.left, (colours, spread(bits)));
        }
    }

    /// Paints the set bits among the first `width` of `rows`, each with its low bit on the left, in an ink that has no pattern.
    #[inline]
    pub fn stencil<T: Copy + Into<u32>>(&mut self, corner: Point, width: i32, rows: &[T], ink: Ink) {
        if self.pixels == Pixels::Counted {
            return;
        }
        let area = Area::sized(corner, width, rows.len() as i32).within(self.clip);
        let (colours, mask) = ink.row(0);
        for x in area.columns().step_by(STRIP as usize) {
            let inside = u8::MAX >> (x + STRIP - area.right).max(0);
            for y in area.rows() {
                let bits = (rows[(y - corner.y) as usize].into() >> (x - corner.x)) as u8 & inside;
                if bits != 0 {
                    write_strip(&mut self.screen[wrap(y)], x, (colours as u32, mask as u32 & spread(bits)));
                }
            }
        }
    }
}
