//! Copying from the sheet to the screen, in strips of 8 pixels.

use super::canvas::{Bank, Row, STRIP, banks_mut, read_pixel, wrap, write_pixel, write_strip};
use super::ink::{EVERY_PIXEL, SpriteInk};
use super::mapping::{screen_address, sheet_address};
use super::{Area, Point, state};
use crate::spec::memory::{Ram, SCREEN_SIZE};

/// Which pixels of the sheet go to which of the screen.
pub trait Source {
    /// The row of the sheet for the screen's row `y`.
    fn row(&self, y: i32) -> i32;
    /// From that row, the 8 pixels for the screen's columns from `x` on.
    fn strip(&self, row: &Row, x: i32) -> u32;
}

/// The draw state that sprites obey, read once for any number of them.
pub struct Blitter {
    pub clip: Area,
    ink: SpriteInk,
    has_default_ink: bool,
    sheet: usize,
    screen: usize,
}

impl Blitter {
    #[inline]
    pub fn new(ram: &Ram) -> Self {
        let ink = SpriteInk::of(ram);
        let (sheet, screen) = (sheet_address(ram) / SCREEN_SIZE, screen_address(ram) / SCREEN_SIZE);
        Self { clip: state::visible(ram), has_default_ink: ink.is_default(), ink, sheet, screen }
    }

    /// Draws `target`, which must have been clipped.
    #[inline]
    pub fn draw(&self, ram: &mut Ram, target: Area, source: &impl Source) {
        match banks_mut(ram).get_disjoint_mut([self.sheet, self.screen]) {
            Ok([sheet, screen]) if self.has_default_ink => {
                copy(sheet, screen, target, source, |_, pixels| (pixels, non_zero(pixels)));
            }
            Ok([sheet, screen]) => copy(sheet, screen, target, source, |at, pixels| self.ink.strip(at, pixels)),
            Err(_) => self.draw_onto_itself(&mut banks_mut(ram)[self.screen], target, source),
        }
    }

    pub fn draws_onto_the_sheet(&self) -> bool {
        self.sheet == self.screen
    }

    /// Copies the screen onto itself a pixel at a time, so that each sees those before it, as the tiles of `map` do.
    /// [sprites/overlapping_copies]
    #[cold]
    pub fn smear(&self, ram: &mut Ram, source: Area, corner: Point) -> u32 {
        let (bank, shift) = (&mut banks_mut(ram)[self.screen], source.corner() - corner);
        let target = (source - shift).within(self.clip);
        for pixel in target.points() {
            let colour = read_pixel(&bank[wrap(pixel.y + shift.y)], pixel.x + shift.x);
            write_pixel(&mut bank[wrap(pixel.y)], pixel.x, self.ink.at(pixel, colour));
        }
        target.pixels()
    }

    /// Reads the screen as it was before. [sprites/overlapping_copies]
    #[cold]
    fn draw_onto_itself(&self, bank: &mut Bank, target: Area, source: &impl Source) {
        copy(&bank.clone(), bank, target, source, |at, pixels| self.ink.strip(at, pixels));
    }
}

/// The first column of each strip of `area`, and the mask of its pixels that are inside.
#[inline]
fn strips(area: Area) -> impl Iterator<Item = (i32, u32)> {
    let count = (area.width() + STRIP - 1) / STRIP;
    (0..count)
        .map(move |strip| area.left + strip * STRIP)
        .map(move |x| (x, u32::MAX >> (4 * (x + STRIP - area.right).max(0))))
}

#[inline]
fn copy(sheet: &Bank, screen: &mut Bank, target: Area, source: &impl Source, shade: impl Fn(Point, u32) -> (u32, u32)) {
    for (x, inside) in strips(target) {
        for y in target.rows() {
            let (colours, mask) = shade(Point::new(x, y), source.strip(&sheet[wrap(source.row(y))], x));
            write_strip(&mut screen[wrap(y)], x, (colours, mask & inside));
        }
    }
}

/// The mask of the pixels that are not 0.
#[inline]
fn non_zero(pixels: u32) -> u32 {
    let any = pixels | pixels >> 2;
    ((any | any >> 1) & EVERY_PIXEL as u32) * 0xf
}
