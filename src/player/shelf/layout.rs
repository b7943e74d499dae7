//! Where things go on the shelf, for a window of any size.

use super::catalogue::View;
use crate::spec::area::{Area, Point, SIDE};

/// The window's side for which one pixel of the shelf is one of the screen.
const USUAL_SIDE: usize = 512;
/// Room for one label, with the bars above and below it.
const LEAST_SIDE: usize = 192;
const LONGEST_SIDE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub all: Area,
    /// The scale of the text.
    pub text: i32,
    pub columns: usize,
    pub rows: usize,
}

impl Layout {
    pub fn new((width, height): (usize, usize)) -> Self {
        let zoom = (width.min(height) / USUAL_SIDE).max(1);
        let [width, height] = [width, height].map(|side| (side / zoom).clamp(LEAST_SIDE, LONGEST_SIDE) as i32);
        let mut layout = Self {
            all: Area::sized(Point::default(), width, height),
            text: if width.min(height) < 384 { 1 } else { 2 },
            columns: 1,
            rows: 1,
        };
        layout.columns = (width / (SIDE + 12 * layout.text)).max(1) as usize;
        layout.rows = (layout.grid().height() / (SIDE + layout.line() + 4)).max(1) as usize;
        layout
    }

    pub fn page(self) -> usize {
        self.columns * self.rows
    }

    /// From one line of text to the next.
    pub fn line(self) -> i32 {
        7 * self.text
    }

    pub fn header(self) -> Area {
        Area { bottom: 11 * self.text, ..self.all }
    }

    pub fn footer(self) -> Area {
        Area { top: self.all.bottom - 2 * self.line() - 4 * self.text, ..self.all }
    }

    pub fn grid(self) -> Area {
        Area { top: self.header().bottom + 2 * self.text, bottom: self.footer().top, ..self.all }
    }

    /// The room of the label and the name in this place on the page.
    pub fn cell(self, place: usize) -> Area {
        let grid = self.grid();
        let (width, height) = (grid.width() / self.columns as i32, grid.height() / self.rows as i32);
        let (column, row) = ((place % self.columns) as i32, (place / self.columns) as i32);
        Area::sized(grid.corner() + Point::new(column * width, row * height), width, height)
    }

    pub fn label(self, place: usize) -> Area {
        Area::sized(self.cell(place).centred(SIDE, SIDE + self.line()).corner(), SIDE, SIDE)
    }

    pub fn tab(self, view: View) -> Area {
        let width = |view: &View| (4 * view.name().len() as i32 + 7) * self.text;
        let left = View::ALL[..view as usize].iter().map(width).sum();
        Area { left, right: left + width(&view), ..self.header() }
    }

    /// The scale and the corner of a menu's picture, in the middle.
    pub fn menu(self) -> (i32, Point) {
        let scale = (self.all.width().min(self.all.height()) / SIDE).min(3);
        (scale, self.all.centred(SIDE * scale, SIDE * scale).corner())
    }
}
