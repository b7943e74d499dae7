//! Where things are, for a picture of any size.

use crate::spec::area::{Area, Point, SIDE};

/// The least that the editor fits in.
pub const WIDTH: i32 = 336;
pub const HEIGHT: i32 = 208;
pub const TOOLS: Point = Point::new(3, 17);
const STRIP_ROW: i32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub all: Area,
    /// Where pixels, boxes and tiles are drawn.
    pub view: Area,
    /// The whole sheet, to the right of that, at once or twice its size.
    pub sheet: Area,
}

impl Layout {
    pub const SMALLEST: Self = Self::of(WIDTH, HEIGHT);

    pub const fn of(width: i32, height: i32) -> Self {
        let side = if width >= WIDTH + 2 * SIDE && height >= HEIGHT + SIDE { 2 * SIDE } else { SIDE };
        let sheet = Area::sized(Point::new(width - 5 - side, 66), side, side);
        let view = Area { left: 20, top: 18, right: sheet.left - 7, bottom: height - 14 };
        Self { all: Area::sized(Point::new(0, 0), width, height), view, sheet }
    }

    /// With so many rows of controls under the view, which gives up the room.
    pub const fn with_strip(self, rows: i32) -> Self {
        Self { view: Area { bottom: self.all.bottom - 14 - rows * STRIP_ROW, ..self.view }, ..self }
    }

    /// The start of one of those rows.
    pub const fn strip(self, row: i32) -> Point {
        Point::new(self.view.left - 1, self.view.bottom + 3 + row * STRIP_ROW)
    }

    pub const fn top_bar(self) -> Area {
        Area { bottom: 13, ..self.all }
    }

    pub const fn status_bar(self) -> Area {
        Area { top: self.all.bottom - 9, ..self.all }
    }

    /// The start of one of the three rows of controls above the sheet.
    pub const fn row(self, index: i32) -> Point {
        Point::new(self.sheet.left, self.view.top - 1 + index * 16)
    }

    /// The room under the sheet, if it is at least this high.
    pub fn under_sheet(self, height: i32) -> Option<Area> {
        Some(Area { top: self.sheet.bottom + 6, bottom: self.all.bottom - 14, ..self.sheet })
            .filter(|it| it.height() >= height)
    }

    /// For sounds and music: the controls on the right.
    pub const fn panel(self) -> Area {
        Area { left: self.all.right - 5 - SIDE, top: TOOLS.y, right: self.all.right - 5, bottom: self.all.bottom - 11 }
    }

    /// For sounds and music: the notes on the left.
    pub const fn stave(self) -> Area {
        Area { left: TOOLS.x + 1, right: self.panel().left - 7, ..self.panel() }
    }
}

/// An area cut into equal parts, as nearly as whole pixels allow.
#[derive(Clone, Copy)]
pub struct Table {
    pub area: Area,
    pub columns: i32,
    pub rows: i32,
}

impl Table {
    pub fn cell(self, Point { x, y }: Point) -> Area {
        let Self { area, columns, rows } = self;
        let (left, top) = (|x| area.left + x * area.width() / columns, |y| area.top + y * area.height() / rows);
        Area { left: left(x), top: top(y), right: left(x + 1), bottom: top(y + 1) }
    }

    /// The cell that is nearest to a point.
    pub fn cell_at(self, point: Point) -> Point {
        let along = |offset: i32, length: i32, parts: i32| ((offset.clamp(0, length - 1) + 1) * parts - 1) / length;
        let Point { x, y } = point - self.area.corner();
        Point::new(along(x, self.area.width(), self.columns), along(y, self.area.height(), self.rows))
    }
}
