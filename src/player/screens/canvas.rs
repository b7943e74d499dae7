//! A picture of any size, for a screen that needs more room than a cart has.

use crate::machine::video::GLYPHS;

#[derive(Default)]
pub struct Canvas {
    pub pixels: Vec<u8>,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Patch {
    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    pub fn grown(self, by: i32) -> Self {
        Self { x: self.x - by, y: self.y - by, width: self.width + 2 * by, height: self.height + 2 * by }
    }
}

impl Canvas {
    /// In a picture for [`Canvas::paste`], this is left out.
    pub const CLEAR: u8 = 255;

    pub fn reset(&mut self, (width, height): (i32, i32), colour: u8) {
        self.pixels.clear();
        self.pixels.resize((width * height) as usize, colour);
        self.width = width;
        self.height = height;
    }

    pub fn fill(&mut self, Patch { x, y, width, height }: Patch, colour: u8) {
        let (left, right) = (x.clamp(0, self.width) as usize, (x + width.max(0)).clamp(0, self.width) as usize);
        for row in y.max(0)..(y + height).min(self.height) {
            self.pixels[(row * self.width) as usize..][left..right].fill(colour);
        }
    }

    /// Draws rows of `width` pixels, `scale` times as large.
    pub fn paste(&mut self, picture: &[u8], width: usize, (x, y): (i32, i32), scale: i32) {
        for (row, y) in picture.chunks(width).zip((y..).step_by(scale as usize)) {
            let is_inside = x >= 0 && x + width as i32 <= self.width && (0..self.height).contains(&y);
            if scale == 1 && is_inside && !row.contains(&Self::CLEAR) {
                self.pixels[(y * self.width + x) as usize..][..width].copy_from_slice(row);
                continue;
            }
            for (&colour, x) in row.iter().zip((x..).step_by(scale as usize)).filter(|it| *it.0 != Self::CLEAR) {
                self.fill(Patch { x, y, width: scale, height: scale }, colour);
            }
        }
    }

    /// One line of P8SCII.
    pub fn write(&mut self, text: &[u8], (mut x, y): (i32, i32), scale: i32, colour: u8) {
        for &character in text {
            for (row, bits) in (0..).zip(GLYPHS[usize::from(character)]) {
                for column in (0..8).filter(|column| bits >> column & 1 == 1) {
                    self.fill(Patch { x: x + column * scale, y: y + row * scale, width: scale, height: scale }, colour);
                }
            }
            x += super::paint::width(&[character]) * scale;
        }
    }
}
