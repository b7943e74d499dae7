//! Where a picture sits in a window: centred, at the largest whole scale that fits.

use crate::spec::palette;

pub struct Viewport {
    picture: (usize, usize),
    window: (usize, usize),
    scale: usize,
}

impl Viewport {
    pub fn fit(picture: (usize, usize), window: (usize, usize)) -> Self {
        Self { picture, window, scale: (window.0 / picture.0).min(window.1 / picture.1).max(1) }
    }

    /// The picture's pixel under a point of the window.
    pub fn to_picture(&self, (x, y): (f32, f32)) -> (i32, i32) {
        let along = |point: f32, picture: usize, window: usize| {
            let border = (window as i32 - (picture * self.scale) as i32) / 2;
            (point.floor() as i32).saturating_sub(border).div_euclid(self.scale as i32)
        };
        (along(x, self.picture.0, self.window.0), along(y, self.picture.1, self.window.1))
    }

    /// Fills `pixels` with the scaled picture as `0RGB`, and gives its size.
    pub fn enlarge(&self, picture: &[u8], pixels: &mut Vec<u32>) -> (usize, usize) {
        let colours = palette::RGB.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let (width, height) = (self.picture.0 * self.scale, self.picture.1 * self.scale);
        pixels.resize(width * height, 0);
        for (row, band) in picture.chunks(self.picture.0).zip(pixels.chunks_mut(width * self.scale)) {
            for (&colour, run) in row.iter().zip(band.chunks_mut(self.scale)) {
                run.fill(colours[usize::from(colour) % colours.len()]);
            }
            (1..self.scale).for_each(|line| band.copy_within(..width, line * width));
        }
        (width, height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pointer_is_mapped_past_the_borders() {
        let viewport = Viewport::fit((128, 128), (700, 600));
        assert_eq!(viewport.to_picture((94.0, 44.0)), (0, 0));
        assert_eq!(viewport.to_picture((93.0, 555.0)), (-1, 127));
    }

    #[test]
    fn every_pixel_is_the_same_size() {
        let mut pixels = Vec::new();
        assert_eq!(Viewport::fit((2, 1), (5, 9)).enlarge(&[0, 8], &mut pixels), (4, 2));
        assert_eq!(pixels, [0, 0, 0xff004d, 0xff004d, 0, 0, 0xff004d, 0xff004d]);
    }
}
