//! The player's picture, in the front end's colours.

use bonk8::PALETTE;

pub const SIDE: usize = 128;

/// Keeps the last picture, as many rows stay the same, and in a game at 30 frames a second every other picture does.
pub struct Screen {
    colours: [u32; 256],
    rows: Box<[[u8; SIDE]; SIDE]>,
    pixels: Box<[[u32; SIDE]; SIDE]>,
}

impl Default for Screen {
    fn default() -> Self {
        let mut colours = [0; _];
        colours.iter_mut().zip(PALETTE).for_each(|(colour, [r, g, b])| *colour = u32::from_be_bytes([0, r, g, b]));
        Self { colours, rows: Box::new([[0; _]; _]), pixels: Box::new([[colours[0]; _]; _]) }
    }
}

impl Screen {
    pub fn update(&mut self, picture: &[u8]) {
        let rows = picture.as_chunks().0.iter().zip(self.rows.iter_mut());
        for ((new, old), pixels) in rows.zip(self.pixels.iter_mut()).filter(|((new, old), _)| new != old) {
            *old = *new;
            pixels.iter_mut().zip(new).for_each(|(pixel, &index)| *pixel = self.colours[usize::from(index)]);
        }
    }

    pub fn pixels(&self) -> &[[u32; SIDE]; SIDE] {
        &self.pixels
    }
}
