//! The editor's picture, which is larger than the console's.

use super::layout::Layout;
use crate::machine::video::GLYPHS;
use crate::player::screens::paint;
use crate::spec::area::{Area, Point};

pub const TEXT_HEIGHT: i32 = 5;

/// Rows of up to eight pixels, the high bit on the left.
pub type Icon = [u8; 7];

pub struct Canvas {
    pub pixels: Vec<u8>,
    layout: Layout,
    /// Nothing is drawn outside it.
    clip: Area,
}

impl Canvas {
    pub fn new(layout: Layout) -> Self {
        Self { pixels: vec![0; layout.all.pixels() as usize], layout, clip: layout.all }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Keeps all drawing within `area`, or with none lets it go anywhere again.
    pub fn set_clip(&mut self, area: Option<Area>) {
        self.clip = area.unwrap_or(self.layout.all).within(self.layout.all);
    }

    /// Asks for the colour of each pixel that can be seen. None leaves it as it is.
    pub fn paint(&mut self, area: Area, mut colour_at: impl FnMut(Point) -> Option<u8>) {
        for point in area.within(self.clip).points() {
            if let Some(colour) = colour_at(point) {
                self.pixels[(point.y * self.layout.all.right + point.x) as usize] = colour;
            }
        }
    }

    pub fn fill(&mut self, area: Area, colour: u8) {
        let area = area.within(self.clip);
        for y in area.rows().filter(|_| !area.is_empty()) {
            self.pixels[(y * self.layout.all.right + area.left) as usize..][..area.width() as usize].fill(colour);
        }
    }

    /// Without its four corner pixels.
    pub fn fill_rounded(&mut self, area: Area, colour: u8) {
        self.fill(area.grown(-1, 0), colour);
        self.fill(area.grown(0, -1), colour);
    }

    pub fn frame(&mut self, area: Area, colour: u8) {
        self.dashed_frame(area, [colour; 2]);
    }

    pub fn dashed_frame(&mut self, area: Area, colours: [u8; 2]) {
        for side in [area.row(area.top), area.row(area.bottom - 1), area.column(area.left), area.column(area.right - 1)]
        {
            self.paint(side, |point| Some(colours[((point.x + point.y) >> 1 & 1) as usize]));
        }
    }

    pub fn icon(&mut self, corner: Point, icon: Icon, colour: u8) {
        self.bitmap(corner, &icon.map(u8::reverse_bits), colour);
    }

    /// One line of P8SCII.
    pub fn text(&mut self, mut corner: Point, text: &[u8], colour: u8) {
        for &character in text {
            self.bitmap(corner, &GLYPHS[usize::from(character)], colour);
            corner.x += paint::width(&[character]);
        }
    }

    fn bitmap(&mut self, corner: Point, rows: &[u8], colour: u8) {
        self.paint(Area::sized(corner, 8, rows.len() as i32), |point| {
            (rows[(point.y - corner.y) as usize] >> (point.x - corner.x) & 1 == 1).then_some(colour)
        });
    }
}
