//! Copying from the sheet to the screen, in strips of 8 pixels.

use super::band::Band;
use super::canvas::{Bank, Row, STRIP, banks, banks_mut, read_pixel, wrap, write_pixel, write_strip};
use super::ink::{PlainInk, SpriteInk};
use super::mapping::{screen_address, sheet_address};
use super::{Area, Pixels, Point, state};
use crate::spec::memory::{Ram, SCREEN_SIZE, SHEET};

/// Which pixels of the sheet go to which of the screen.
pub trait Source {
    /// Whether one row of the sheet may fill several of the screen.
    const REPEATS_ROWS: bool = false;

    /// The row of the sheet for the screen's row `y`.
    fn row(&self, y: i32) -> i32;
    /// From that row, the pixels for the screen's columns from `x` on: 8, of which only `count` will be used.
    fn strip(&self, row: &Row, x: i32, count: i32) -> u32;
}

/// The draw state that sprites obey, read once for any number of them.
pub struct Blitter {
    pub clip: Area,
    ink: Shading,
    sheet: usize,
    screen: usize,
}

enum Shading {
    /// The pixels are only counted.
    Nothing,
    Plain(PlainInk),
    ByTable(SpriteInk),
}

impl Blitter {
    #[inline]
    pub fn new(ram: &Ram, pixels: Pixels) -> Self {
        let (sheet, screen) = (sheet_address(ram) / SCREEN_SIZE, screen_address(ram) / SCREEN_SIZE);
        let ink = match pixels {
            Pixels::Painted => PlainInk::of(ram).map_or_else(|| Shading::ByTable(SpriteInk::of(ram)), Shading::Plain),
            Pixels::Counted => Shading::Nothing,
        };
        Self { clip: state::visible(ram), ink, sheet, screen }
    }

    /// Draws `target`, which must have been clipped.
    #[inline(always)]
    pub fn draw(&self, ram: &mut Ram, target: Area, source: &impl Source) {
        match (banks_mut(ram).get_disjoint_mut([self.sheet, self.screen]), &self.ink) {
            (_, Shading::Nothing) => {}
            (Ok([sheet, screen]), Shading::Plain(ink)) => {
                copy(sheet, screen, target, source, |_, pixels| (pixels, ink.mask(pixels.into()) as u32))
            }
            (Ok([sheet, screen]), Shading::ByTable(ink)) => {
                copy(sheet, screen, target, source, |at, pixels| ink.strip(at, pixels))
            }
            (Err(_), _) => self.draw_onto_itself(ram, target, source),
        }
    }

    /// Draws a row of tiles as a [`Band`], each given with its left edge. Gives the number of pixels to pay for.
    pub fn draw_band(&self, ram: &mut Ram, ink: PlainInk, y: i32, tiles: &[(u8, i32)]) -> u32 {
        let mut band = Band::new(Point::new(tiles[0].1, y));
        tiles.iter().for_each(|&(sprite, x)| band.add(&banks(ram)[self.sheet], sprite, x));
        band.draw(&mut banks_mut(ram)[self.screen], self.clip, ink)
    }

    /// The ink for bands, if it is plain, and if drawing one tile cannot change another or the map.
    pub fn band_ink(&self) -> Option<PlainInk> {
        let Shading::Plain(ink) = self.ink else { return None };
        (!self.draws_onto_the_sheet() && self.screen != SHEET / SCREEN_SIZE).then_some(ink)
    }

    pub fn draws_onto_the_sheet(&self) -> bool {
        self.sheet == self.screen
    }

    /// Copies the screen onto itself a pixel at a time, so that each sees those before it, as the tiles of `map` do.
    /// [sprites/overlapping_copies]
    #[cold]
    pub fn smear(&self, ram: &mut Ram, target: Area, shift: Point) {
        let (ink, bank) = (SpriteInk::of(ram), &mut banks_mut(ram)[self.screen]);
        for pixel in target.points() {
            let colour = read_pixel(&bank[wrap(pixel.y + shift.y)], pixel.x + shift.x);
            write_pixel(&mut bank[wrap(pixel.y)], pixel.x, ink.at(pixel, colour));
        }
    }

    /// Reads the screen as it was before. [sprites/overlapping_copies]
    #[cold]
    fn draw_onto_itself(&self, ram: &mut Ram, target: Area, source: &impl Source) {
        let (ink, bank) = (SpriteInk::of(ram), &mut banks_mut(ram)[self.screen]);
        copy(&bank.clone(), bank, target, source, |at, pixels| ink.strip(at, pixels));
    }
}

#[inline(always)]
fn copy<S: Source>(
    sheet: &Bank,
    screen: &mut Bank,
    target: Area,
    source: &S,
    shade: impl Fn(Point, u32) -> (u32, u32),
) {
    let mut x = target.left;
    while x < target.right {
        let count = STRIP.min(target.right - x);
        let inside = u32::MAX >> (4 * (STRIP - count));
        let (mut last_row, mut pixels) = (None, 0);
        for y in target.rows() {
            let row = source.row(y);
            if !S::REPEATS_ROWS || last_row.replace(row) != Some(row) {
                pixels = source.strip(&sheet[wrap(row)], x, count);
            }
            let (colours, mask) = shade(Point::new(x, y), pixels);
            write_strip(&mut screen[wrap(y)], x, (colours, mask & inside));
        }
        x += STRIP;
    }
}
