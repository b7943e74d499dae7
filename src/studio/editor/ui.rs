//! Buttons and labels, which are drawn and answered in one go, and the layout that all tabs share.

use super::canvas::{Canvas, HEIGHT, Icon, TEXT_HEIGHT, WIDTH};
use super::commands::Command;
use super::gestures::Gestures;
use crate::player::screens::paint::{self, BLACK, GREY, LILAC, NAVY, WHITE, lettered};
use crate::spec::area::{Area, Point, SIDE};

pub const BACKDROP: u8 = 17;
pub const ACCENT: u8 = 12;

pub const TOP_BAR: Area = Area::sized(Point::new(0, 0), WIDTH, 13);
pub const STATUS_BAR: Area = Area::sized(Point::new(0, HEIGHT - 9), WIDTH, 9);
pub const TOOLS: Point = Point::new(3, 17);
pub const VIEW: Area = Area::sized(Point::new(20, 18), 176, 176);
pub const SHEET: Area = Area::sized(Point::new(203, 66), SIDE, SIDE);
pub const ROW_HEIGHT: i32 = 11;

/// The start of one of the three rows of controls above the sheet.
pub const fn row(index: i32) -> Point {
    Point::new(SHEET.left, VIEW.top - 1 + index * 16)
}

pub struct Ui<'a> {
    pub canvas: &'a mut Canvas,
    pub input: &'a Gestures,
    /// Whether the left button went down in this frame.
    pub clicked: bool,
    /// Where the next control goes.
    pub cursor: Point,
    /// For the status bar: what the thing under the pointer does, and where the pointer is.
    pub hint: String,
    pub place: String,
    /// What the buttons have asked for.
    pub command: Option<Command>,
}

impl<'a> Ui<'a> {
    pub fn new(canvas: &'a mut Canvas, input: &'a Gestures, clicked: bool) -> Self {
        let (cursor, hint, place) = Default::default();
        Self { canvas, input, clicked, cursor, hint, place, command: None }
    }

    pub fn is_over(&self, area: Area) -> bool {
        area.contains(self.input.pointer)
    }

    /// Gives `hint` while the pointer is over `area`, and says whether it was clicked.
    pub fn senses(&mut self, area: Area, hint: impl FnOnce() -> String) -> bool {
        if self.is_over(area) {
            self.hint = hint();
        }
        self.is_over(area) && self.clicked
    }

    pub fn label(&mut self, text: &str, colour: u8) {
        let area = self.take_room(paint::width(&lettered(text)) + 1);
        self.centred(area, &lettered(text), colour);
    }

    pub fn button(&mut self, text: &str, command: Command, is_on: bool) {
        self.lettered_button(&lettered(text), command, is_on);
    }

    pub fn lettered_button(&mut self, text: &[u8], command: Command, is_on: bool) {
        let area = self.take_room(paint::width(text) + 5);
        let ink = self.key_cap(area, command, is_on);
        self.centred(area, text, ink);
    }

    /// These go down the side.
    pub fn icon_button(&mut self, icon: Icon, command: Command, is_on: bool) {
        let area = Area::sized(self.cursor, 13, 13);
        self.cursor.y = area.bottom + 2;
        let ink = self.key_cap(area, command, is_on);
        self.canvas.icon(area.corner() + Point::new(3, 3), icon, ink);
    }

    pub fn centred(&mut self, area: Area, text: &[u8], colour: u8) {
        let margin = Point::new((area.width() - paint::width(text) + 1) / 2, (area.height() - TEXT_HEIGHT) / 2);
        self.canvas.text(area.corner() + margin, text, colour);
    }

    pub fn take_room(&mut self, width: i32) -> Area {
        let area = Area::sized(self.cursor, width, ROW_HEIGHT);
        self.cursor.x = area.right + 2;
        area
    }

    /// Gives the colour for what is on it.
    fn key_cap(&mut self, area: Area, command: Command, is_on: bool) -> u8 {
        if self.senses(area, || command.hint()) {
            self.command = Some(command);
        }
        let (paper, ink) = match (is_on, self.is_over(area)) {
            (true, _) => (ACCENT, BLACK),
            (false, true) => (LILAC, WHITE),
            (false, false) => (NAVY, GREY),
        };
        self.canvas.fill_rounded(area, paper);
        ink
    }
}

/// How a grid of pixels or tiles lies on the picture.
#[derive(Clone, Copy, Default)]
pub struct Lens {
    /// Where the grid's 0,0 is.
    pub origin: Point,
    /// The side of one of its squares.
    pub zoom: i32,
}

impl Lens {
    /// Shows `squares` in the middle of the view, as large as they fit.
    pub fn fitting(squares: Area) -> Self {
        let zoom = (VIEW.width() / squares.width().max(squares.height())).max(1);
        let middle = |view: i32, grid: i32| (view - grid * zoom) / 2;
        let x = middle(VIEW.left + VIEW.right, squares.left + squares.right);
        Self { origin: Point::new(x, middle(VIEW.top + VIEW.bottom, squares.top + squares.bottom)), zoom }
    }

    pub fn square_at(self, point: Point) -> Point {
        let offset = point - self.origin;
        Point::new(offset.x.div_euclid(self.zoom), offset.y.div_euclid(self.zoom))
    }

    pub fn shown(self, squares: Area) -> Area {
        let corner = Point::new(squares.left * self.zoom, squares.top * self.zoom);
        Area::sized(self.origin + corner, squares.width() * self.zoom, squares.height() * self.zoom)
    }
}
