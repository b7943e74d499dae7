//! Where things go on the shelf, for a window of any size.

use super::catalogue::View;
use crate::player::screens::canvas::Patch;
use crate::spec::area::SIDE;

/// The window's side for which one pixel of the shelf is one of the screen.
const USUAL_SIDE: usize = 512;
/// Room for one label, with the bars above and below it.
const LEAST_SIDE: usize = 192;
const LONGEST_SIDE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: (i32, i32),
    /// The scale of the text.
    pub text: i32,
    pub columns: usize,
    pub rows: usize,
}

impl Layout {
    pub fn new((width, height): (usize, usize)) -> Self {
        let zoom = (width.min(height) / USUAL_SIDE).max(1);
        let [width, height] = [width, height].map(|side| (side / zoom).clamp(LEAST_SIDE, LONGEST_SIDE) as i32);
        let mut layout =
            Self { size: (width, height), text: if width.min(height) < 384 { 1 } else { 2 }, columns: 1, rows: 1 };
        layout.columns = (width / (SIDE + 12 * layout.text)).max(1) as usize;
        layout.rows = (layout.grid().height / (SIDE + layout.line() + 4)).max(1) as usize;
        layout
    }

    pub fn page(self) -> usize {
        self.columns * self.rows
    }

    /// From one line of text to the next.
    pub fn line(self) -> i32 {
        7 * self.text
    }

    pub fn header(self) -> Patch {
        Patch { x: 0, y: 0, width: self.size.0, height: 11 * self.text }
    }

    pub fn footer(self) -> Patch {
        let height = 2 * self.line() + 4 * self.text;
        Patch { x: 0, y: self.size.1 - height, width: self.size.0, height }
    }

    pub fn grid(self) -> Patch {
        let y = self.header().height + 2 * self.text;
        Patch { x: 0, y, width: self.size.0, height: self.footer().y - y }
    }

    /// The room of the label and the name in this place on the page.
    pub fn cell(self, place: usize) -> Patch {
        let grid = self.grid();
        let (width, height) = (grid.width / self.columns as i32, grid.height / self.rows as i32);
        Patch {
            x: (place % self.columns) as i32 * width,
            y: grid.y + (place / self.columns) as i32 * height,
            width,
            height,
        }
    }

    pub fn label(self, place: usize) -> Patch {
        let cell = self.cell(place);
        let y = cell.y + (cell.height - SIDE - self.line()) / 2;
        Patch { x: cell.x + (cell.width - SIDE) / 2, y, width: SIDE, height: SIDE }
    }

    pub fn tab(self, view: View) -> Patch {
        let width = |view: &View| (4 * view.name().len() as i32 + 7) * self.text;
        Patch { x: View::ALL[..view as usize].iter().map(width).sum(), width: width(&view), ..self.header() }
    }

    /// The scale and the corner of a menu's picture, in the middle.
    pub fn menu(self) -> (i32, (i32, i32)) {
        let scale = (self.size.0.min(self.size.1) / SIDE).min(3);
        (scale, ((self.size.0 - SIDE * scale) / 2, (self.size.1 - SIDE * scale) / 2))
    }
}
