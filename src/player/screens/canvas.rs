//! Drawing on a finished picture of any size, for the player's screens and for the editor.

use super::colours::{BLACK, WHITE};
use super::lettering;
use crate::machine::video::{GLYPHS, Picture};
use crate::spec::area::{Area, Point, SIDE};

/// Rows of up to eight pixels, the high bit on the left.
#[cfg(feature = "editor")]
pub type Icon = [u8; 7];

/// Borrows rows of indices into the palette.
pub struct Canvas<'a> {
    pixels: &'a mut [u8],
    all: Area,
    /// Nothing is drawn outside it.
    clip: Area,
}

impl<'a> Canvas<'a> {
    /// The colour that [`Canvas::paste`] leaves out.
    pub const CLEAR: u8 = 255;

    pub fn new(pixels: &'a mut [u8], width: i32) -> Self {
        let all = Area::sized(Point::default(), width, pixels.len() as i32 / width);
        Self { pixels, all, clip: all }
    }

    /// A canvas on the console's own 128 by 128 pixels.
    pub fn screen(picture: &'a mut Picture) -> Self {
        Self::new(picture, SIDE)
    }

    /// Keeps all drawing within `area`, or with none lets it go anywhere again.
    pub fn set_clip(&mut self, area: Option<Area>) {
        self.clip = area.unwrap_or(self.all).within(self.all);
    }

    /// The rows of `area` that can be seen, each with the place of its first pixel.
    fn rows(&mut self, area: Area) -> impl Iterator<Item = (Point, &mut [u8])> {
        let area = Some(area.within(self.clip)).filter(|it| !it.is_empty()).unwrap_or_default();
        let rows = self.pixels.chunks_mut(self.all.right as usize).skip(area.top as usize).zip(area.rows());
        rows.map(move |(row, y)| (Point::new(area.left, y), &mut row[area.left as usize..area.right as usize]))
    }

    /// Asks for the colour of each pixel that can be seen. None leaves it as it is.
    pub fn paint(&mut self, area: Area, mut colour_at: impl FnMut(Point) -> Option<u8>) {
        for (start, row) in self.rows(area) {
            for (pixel, x) in row.iter_mut().zip(start.x..) {
                *pixel = colour_at(Point::new(x, start.y)).unwrap_or(*pixel);
            }
        }
    }

    pub fn fill(&mut self, area: Area, colour: u8) {
        for (_, row) in self.rows(area) {
            row.fill(colour);
        }
    }

    /// Fills `area` but for its four corner pixels.
    #[cfg(feature = "editor")]
    pub fn fill_rounded(&mut self, area: Area, colour: u8) {
        self.fill(area.grown(-1, 0), colour);
        self.fill(area.grown(0, -1), colour);
    }

    #[cfg(feature = "editor")]
    pub fn frame(&mut self, area: Area, colour: u8) {
        self.dashed_frame(area, [colour; 2]);
    }

    #[cfg(feature = "editor")]
    pub fn dashed_frame(&mut self, area: Area, colours: [u8; 2]) {
        for side in [area.row(area.top), area.row(area.bottom - 1), area.column(area.left), area.column(area.right - 1)]
        {
            self.paint(side, |point| Some(colours[((point.x + point.y) >> 1 & 1) as usize]));
        }
    }

    /// Darkens all of the picture, so that what is drawn over it stands out.
    pub fn dim(&mut self) {
        #[rustfmt::skip]
        const DARKER: [u8; 32] = [
            0, 17, 18, 19, 20, 21, 5, 13, 2, 4, 4, 3, 1, 1, 2, 5,
            0, 0, 16, 17, 16, 16, 21, 5, 18, 20, 3, 19, 1, 18, 2, 4,
        ];
        for colour in self.rows(self.all).flat_map(|(_, row)| row) {
            *colour = DARKER[usize::from(*colour) % DARKER.len()];
        }
    }

    /// Draws one of the console's pictures, `scale` times as large.
    pub fn paste(&mut self, corner: Point, picture: &Picture, scale: i32) {
        self.paint(Area::sized(corner, SIDE * scale, SIDE * scale), |point| {
            let Point { x, y } = point - corner;
            let index = if scale == 1 { y * SIDE + x } else { y / scale * SIDE + x / scale };
            Some(picture[index as usize]).filter(|&colour| colour != Self::CLEAR)
        });
    }

    #[cfg(feature = "editor")]
    pub fn icon(&mut self, corner: Point, icon: Icon, colour: u8) {
        self.bitmap(corner, &icon.map(u8::reverse_bits), 1, colour);
    }

    /// Writes one line of P8SCII.
    pub fn text(&mut self, corner: Point, text: &[u8], colour: u8) {
        self.large_text(corner, text, 1, colour);
    }

    /// Writes one line of P8SCII, `scale` times as large as the font.
    pub fn large_text(&mut self, mut corner: Point, text: &[u8], scale: i32, colour: u8) {
        for &character in text {
            self.bitmap(corner, &GLYPHS[usize::from(character)], scale, colour);
            corner.x += lettering::width(&[character]) * scale;
        }
    }

    fn bitmap(&mut self, corner: Point, rows: &[u8], scale: i32, colour: u8) {
        for (y, bits) in (0..).zip(rows) {
            for x in (0..8).filter(|x| bits >> x & 1 == 1) {
                self.fill(Area::sized(corner + Point::new(x * scale, y * scale), scale, scale), colour);
            }
        }
    }

    /// Draws a strip across the picture, with one line of text in it.
    pub fn bar(&mut self, y: i32, text: &[u8], ink: u8, paper: u8) {
        self.fill(Area { top: y, bottom: y + 9, ..self.all }, paper);
        self.text(Point::new(4, y + 2), &lettering::fitted(text, self.all.width() - 8), ink);
    }

    /// Draws a framed panel in the middle of the picture, and gives its inside.
    pub fn panel(&mut self, width: i32, height: i32) -> Area {
        let inside = self.all.centred(width, height);
        for (border, colour) in [(2, BLACK), (1, WHITE), (0, BLACK)] {
            self.fill(inside.grown(border, border), colour);
        }
        inside
    }
}
