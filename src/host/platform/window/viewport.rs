//! Where a picture sits in a window: centred, and as large as will fit.

use crate::spec::palette;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Viewport {
    picture: (usize, usize),
    window: (usize, usize),
    shown: (usize, usize),
}

impl Viewport {
    /// A picture that is larger than the window is shrunk, whole pixels or not.
    pub fn fit(picture: (usize, usize), window: (usize, usize), has_whole_pixels: bool) -> Self {
        let shown = match (window.0 / picture.0).min(window.1 / picture.1) {
            scale @ 1.. if has_whole_pixels => (picture.0 * scale, picture.1 * scale),
            _ => (window.0.min(window.1 * picture.0 / picture.1), window.1.min(window.0 * picture.1 / picture.0)),
        };
        Self { picture, window, shown: (shown.0.max(1), shown.1.max(1)) }
    }

    /// Rounded down.
    pub fn scale(self) -> usize {
        self.shown.0 / self.picture.0
    }

    pub fn in_detail(self, detail: usize) -> Self {
        Self { picture: (self.picture.0 * detail, self.picture.1 * detail), ..self }
    }

    /// The picture's pixel under a point of the window.
    pub fn to_picture(self, (x, y): (f32, f32)) -> (i32, i32) {
        let along = |point: f32, picture: usize, window: usize, shown: usize| {
            let border = (window as i64 - shown as i64) / 2;
            ((i64::from(point.floor() as i32) - border) * picture as i64).div_euclid(shown as i64) as i32
        };
        (along(x, self.picture.0, self.window.0, self.shown.0), along(y, self.picture.1, self.window.1, self.shown.1))
    }

    /// Fills `pixels` with the scaled picture as `0RGB`, and gives its size.
    pub fn enlarge(self, picture: &[u8], pixels: &mut Vec<u32>) -> (usize, usize) {
        let colours = palette::RGB.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let (width, height) = self.shown;
        let edges: Vec<usize> = (0..=self.picture.0).map(|x| (x * width).div_ceil(self.picture.0)).collect();
        pixels.resize(width * height, 0);
        for (y, row) in picture.chunks(self.picture.0).enumerate() {
            let [top, bottom] = [y, y + 1].map(|y| (y * height).div_ceil(self.picture.1));
            let band = &mut pixels[top * width..bottom * width];
            for (&colour, run) in row.iter().zip(edges.windows(2)).filter(|_| top < bottom) {
                band[run[0]..run[1]].fill(colours[usize::from(colour) % colours.len()]);
            }
            (1..bottom - top).for_each(|line| band.copy_within(..width, line * width));
        }
        self.shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pointer_is_mapped_past_the_borders() {
        let viewport = Viewport::fit((128, 128), (700, 600), true);
        assert_eq!(viewport.to_picture((94.0, 44.0)), (0, 0));
        assert_eq!(viewport.to_picture((93.0, 555.0)), (-1, 127));
        assert_eq!(Viewport::fit((128, 128), (700, 600), false).to_picture((649.0, 0.0)), (127, 0));
    }

    #[test]
    fn whole_pixels_are_all_the_same_size_and_fitted_ones_fill_the_window() {
        const RED: u32 = 0xff004d;
        let mut pixels = Vec::new();
        assert_eq!(Viewport::fit((2, 1), (5, 9), true).enlarge(&[0, 8], &mut pixels), (4, 2));
        assert_eq!(pixels, [0, 0, RED, RED, 0, 0, RED, RED]);
        assert_eq!(Viewport::fit((2, 1), (5, 9), false).enlarge(&[0, 8], &mut pixels), (5, 2));
        assert_eq!(pixels[5..], [0, 0, 0, RED, RED]);
        assert_eq!(Viewport::fit((2, 2), (0, 0), true).enlarge(&[8; 4], &mut pixels), (1, 1));
    }
}
