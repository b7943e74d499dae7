//! The screen, and a cart's sheet, map and label, as PNG files.

use std::iter::repeat_n;

use image::RgbImage;

use crate::cart::{self, Cart};
#[cfg(feature = "cli")]
use crate::spec::memory::{self, MAP, Rom, SHARED, SHEET};
use crate::spec::palette::RGB;

const SIDE: usize = 128;
#[cfg(feature = "cli")]
const CELL: usize = 8;
/// The rows of the map that are not shared with the sheet.
#[cfg(feature = "cli")]
const OWN_ROWS: usize = 32;

/// Rows of `width` pixels, `scale` times as large each way.
pub fn enlarged<T: Copy>(pixels: &[T], width: usize, scale: usize) -> impl Iterator<Item = T> {
    pixels.chunks(width).flat_map(move |row| repeat_n(row, scale)).flatten().flat_map(move |&it| repeat_n(it, scale))
}

/// `pixels` are rows of `width` indices into the palette.
pub fn png(pixels: &[u8], width: usize, scale: usize) -> Vec<u8> {
    png_of_colours(&Vec::from_iter(pixels.iter().map(|&colour| RGB[usize::from(colour) % RGB.len()])), width, scale)
}

/// `pixels` are rows of `width` colours, as red, green and blue.
pub fn png_of_colours(pixels: &[[u8; 3]], width: usize, scale: usize) -> Vec<u8> {
    let colours = enlarged(pixels, width, scale).flatten().collect();
    let image = RgbImage::from_raw((width * scale) as u32, (pixels.len() / width * scale) as u32, colours);
    cart::encode_png(image.expect("the rows are whole"))
}

/// Named in `__meta:sheet__`, this picture gives the same sheet back.
#[cfg(feature = "cli")]
pub fn sheet_png(cart: &Cart) -> Vec<u8> {
    png(&(0..SIDE * SIDE).map(|index| sheet_pixel(&cart.rom, index % SIDE, index / SIDE)).collect::<Vec<_>>(), SIDE, 1)
}

/// All 128x64 cells, as `map()` draws them on black.
#[cfg(feature = "cli")]
pub fn map_png(cart: &Cart) -> Vec<u8> {
    const WIDTH: usize = SIDE * CELL;
    let pixel = |x: usize, y: usize| {
        let (column, row) = (x / CELL, y / CELL);
        let half = if row < OWN_ROWS { MAP } else { SHARED };
        match usize::from(cart.rom[half + row % OWN_ROWS * SIDE + column]) {
            0 => 0,
            sprite => sheet_pixel(&cart.rom, sprite % 16 * CELL + x % CELL, sprite / 16 * CELL + y % CELL),
        }
    };
    png(
        &(0..WIDTH * 2 * OWN_ROWS * CELL).map(|index| pixel(index % WIDTH, index / WIDTH)).collect::<Vec<_>>(),
        WIDTH,
        1,
    )
}

/// A cart's label as a PNG file of 128x128.
pub fn label_png(cart: &Cart) -> Option<Vec<u8>> {
    cart.label.as_ref().map(|label| png(&label.0[..], SIDE, 1))
}

#[cfg(feature = "cli")]
fn sheet_pixel(rom: &Rom, x: usize, y: usize) -> u8 {
    memory::pixel(&rom[SHEET..], y * SIDE + x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exported_sheet_reads_back_the_same() {
        let mut cart = Cart::default();
        (0..).zip(&mut cart.rom[..MAP]).for_each(|(index, byte)| *byte = (index % 251) as u8);
        let files = [("sheet.png", &sheet_png(&cart)[..])];
        let again = Cart::read("game.p8", b"__meta:sheet__\nsheet.png", &mut &files[..]).unwrap();
        assert!(again.rom == cart.rom && again.warnings.is_empty());
    }

    #[test]
    fn the_map_has_both_halves_and_no_sprite_0() {
        let mut cart = Cart::default();
        (cart.rom[0], cart.rom[4], cart.rom[MAP + 2], cart.rom[SHARED + SIDE]) = (0x77, 0x80, 1, 1);
        let image = image::load_from_memory(&map_png(&cart)).unwrap().into_rgb8();
        assert_eq!([(1, 0), (17, 0), (1, 33 * 8)].map(|at| image[at].0), [RGB[0], RGB[8], RGB[8]]);
    }
}
