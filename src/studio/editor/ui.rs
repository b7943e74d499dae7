//! Buttons and labels, which are drawn and answered in one go.

use super::commands::{Command, Tab};
use super::gestures::Gestures;
use super::layout::Layout;
use super::numbers::Typing;
use crate::player::screens::canvas::{Canvas, Icon};
use crate::player::screens::colours::{BLACK, GREY, LILAC, NAVY, WHITE};
use crate::player::screens::lettering::{self, TEXT_HEIGHT, lettered};
use crate::spec::area::{Area, Point};

pub const BACKDROP: u8 = 17;
pub const ACCENT: u8 = 12;
pub const ROW_HEIGHT: i32 = 11;

/// What the mouse's buttons have been doing.
#[derive(Default)]
pub struct Touch {
    was_down: [bool; 2],
    /// Where the left button went down, until the frame after it comes up.
    pressed_at: Option<Point>,
    /// What a number was when it was taken hold of, and whether it has been dragged since.
    pub held_number: (i32, bool),
    /// The number that is being typed. Its box puts it back here in each frame, so it ends if that is no longer shown.
    pub typing: Option<Typing>,
}

pub struct Ui<'a> {
    pub canvas: Canvas<'a>,
    pub input: &'a Gestures,
    pub layout: Layout,
    pub tab: Tab,
    pub touch: &'a mut Touch,
    /// What was being typed as the frame began.
    pub typing: Option<Typing>,
    /// Whether a number has had this frame's keys, and why what was typed there is no good.
    pub keys_are_taken: bool,
    pub complaint: Option<String>,
    /// Whether each button went down in this frame, and whether the left one came up.
    pub clicked: bool,
    pub right_clicked: bool,
    pub released: bool,
    /// What will be drawn on top, and so takes the pointer.
    pub covered: Option<Area>,
    /// Where the next control goes.
    pub cursor: Point,
    /// For the status bar: what the thing under the pointer does, and where the pointer is.
    pub hint: String,
    pub place: String,
    /// What the buttons have asked for.
    pub command: Option<Command>,
}

impl<'a> Ui<'a> {
    pub fn new(pixels: &'a mut [u8], layout: Layout, input: &'a Gestures, touch: &'a mut Touch, tab: Tab) -> Self {
        let [left, right] = std::mem::replace(&mut touch.was_down, [input.left, input.right]);
        if !left {
            touch.pressed_at = input.left.then_some(input.pointer);
        }
        Self {
            canvas: Canvas::new(pixels, layout.all.width()),
            layout,
            input,
            tab,
            typing: touch.typing.take(),
            keys_are_taken: false,
            complaint: None,
            touch,
            clicked: input.left && !left,
            right_clicked: input.right && !right,
            released: left && !input.left,
            covered: None,
            cursor: Point::default(),
            hint: String::new(),
            place: String::new(),
            command: None,
        }
    }

    pub fn is_over(&self, area: Area) -> bool {
        self.is_open(area, self.input.pointer)
    }

    /// Where in `area` the left button went down, if it is still down or has just come up.
    pub fn pressed_in(&self, area: Area) -> Option<Point> {
        self.touch.pressed_at.filter(|&point| self.is_open(area, point))
    }

    /// Where in `area` the left button went down, while it is still down.
    pub fn held_in(&self, area: Area) -> Option<Point> {
        self.pressed_in(area).filter(|_| self.input.left)
    }

    /// Keeps what is left of this press from whatever comes to be under it.
    pub fn let_go(&mut self) {
        self.touch.pressed_at = None;
    }

    fn is_open(&self, area: Area, point: Point) -> bool {
        area.contains(point) && !self.covered.is_some_and(|covered| covered.contains(point))
    }

    /// Gives `hint` while the pointer is over `area`, and says whether it was clicked.
    pub fn senses(&mut self, area: Area, hint: impl FnOnce() -> String) -> bool {
        if self.is_over(area) {
            self.hint = hint();
        }
        self.is_over(area) && self.clicked
    }

    pub fn label(&mut self, text: &str, colour: u8) {
        let area = self.take_room(lettering::width(&lettered(text)) + 1);
        self.centred(area, &lettered(text), colour);
    }

    pub fn button(&mut self, text: &str, command: Command, is_on: bool) {
        let tab = self.tab;
        if self.switch(text, is_on, || command.hint(tab)) {
            self.command = Some(command);
        }
    }

    /// A button that has no key. Says whether it was clicked.
    pub fn switch(&mut self, text: &str, is_on: bool, hint: impl FnOnce() -> String) -> bool {
        let text = lettered(text);
        let area = self.take_room(lettering::width(&text) + 5);
        let ink = self.key_cap(area, is_on);
        self.centred(area, &text, ink);
        self.senses(area, hint)
    }

    /// These go down the side.
    pub fn icon_button(&mut self, icon: Icon, command: Command, is_on: bool) {
        let (area, tab) = (Area::sized(self.cursor, 13, 13), self.tab);
        self.cursor.y = area.bottom + 2;
        let ink = self.key_cap(area, is_on);
        self.canvas.icon(area.corner() + Point::new(3, 3), icon, ink);
        if self.senses(area, || command.hint(tab)) {
            self.command = Some(command);
        }
    }

    pub fn centred(&mut self, area: Area, text: &[u8], colour: u8) {
        let margin = Point::new((area.width() - lettering::width(text) + 1) / 2, (area.height() - TEXT_HEIGHT) / 2);
        self.canvas.text(area.corner() + margin, text, colour);
    }

    pub fn take_room(&mut self, width: i32) -> Area {
        let area = Area::sized(self.cursor, width, ROW_HEIGHT);
        self.cursor.x = area.right + 2;
        area
    }

    /// Gives the colour for what is on it.
    pub fn key_cap(&mut self, area: Area, is_on: bool) -> u8 {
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
    /// Shows `squares` in the middle of `view`, as large as they fit.
    pub fn fitting(squares: Area, view: Area) -> Self {
        let zoom = (view.width() / squares.width()).min(view.height() / squares.height()).max(1);
        let middle = |view: i32, grid: i32| (view - grid * zoom) / 2;
        let x = middle(view.left + view.right, squares.left + squares.right);
        Self { origin: Point::new(x, middle(view.top + view.bottom, squares.top + squares.bottom)), zoom }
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
