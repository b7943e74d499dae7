//! Points and rectangles in whole pixels.

use std::ops::{Add, Range, Sub};

use borsh::{BorshDeserialize, BorshSerialize};

use super::stored::possible;

/// The screen and the sheet are this many pixels each way.
pub const SIDE: i32 = 128;
/// A sprite, and a cell of the map, are this many pixels each way.
pub const CELL: i32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flip {
    pub x: bool,
    pub y: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

possible!(Point { x: -(1 << 30)..(1 << 30) + 1024, y: -(1 << 30)..(1 << 30) + 1024 });

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// As the whole parts of two numbers would hold it.
    pub const fn wrapped(self) -> Self {
        Self::new(self.x as i16 as i32, self.y as i16 as i32)
    }

    /// The top left pixel of a sprite on the sheet.
    pub const fn of_sprite(sprite: u8) -> Self {
        Self::new(sprite as i32 % 16, sprite as i32 / 16).cell_corner()
    }

    /// The top left pixel of this cell.
    pub const fn cell_corner(self) -> Self {
        Self::new(self.x * CELL, self.y * CELL)
    }

    /// The cell that this pixel is in.
    pub const fn cell(self) -> Self {
        Self::new(self.x.div_euclid(CELL), self.y.div_euclid(CELL))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// A rectangle without its right and bottom edges. It is empty if they are not past the left and top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    /// All of the screen, or of the sheet.
    pub const WHOLE: Self = Self::sized(Point::new(0, 0), SIDE, SIDE);

    pub const fn sized(corner: Point, width: i32, height: i32) -> Self {
        Self { left: corner.x, top: corner.y, right: corner.x + width, bottom: corner.y + height }
    }

    /// The smallest area that holds both pixels.
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x) + 1, bottom: a.y.max(b.y) + 1 }
    }

    pub const fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    pub const fn width(self) -> i32 {
        self.right - self.left
    }

    pub const fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub const fn columns(self) -> Range<i32> {
        self.left..self.right
    }

    pub const fn rows(self) -> Range<i32> {
        self.top..self.bottom
    }

    pub const fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// Only for areas that have been clipped.
    pub const fn pixels(self) -> u32 {
        if self.is_empty() { 0 } else { (self.width() * self.height()) as u32 }
    }

    pub fn contains(self, point: Point) -> bool {
        self.columns().contains(&point.x) && self.rows().contains(&point.y)
    }

    /// The part that is also in `other`.
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest area that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.within(other).is_empty()
    }

    /// Every point, by rows.
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.rows().flat_map(move |y| self.columns().map(move |x| Point::new(x, y)))
    }

    /// The cells that these pixels touch.
    pub const fn cells(self) -> Self {
        let (first, last) = (self.corner().cell(), Point::new(self.right - 1, self.bottom - 1).cell());
        Self { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 }
    }

    pub const fn row(self, y: i32) -> Self {
        Self { top: y, bottom: y + 1, ..self }
    }

    pub const fn column(self, x: i32) -> Self {
        Self { left: x, right: x + 1, ..self }
    }

    /// An area of that size in the middle of this one.
    pub const fn centred(self, width: i32, height: i32) -> Self {
        let corner = Point::new(self.left + (self.width() - width) / 2, self.top + (self.height() - height) / 2);
        Self::sized(corner, width, height)
    }

    /// Moves the sides out by `x`, and the top and bottom by `y`.
    pub const fn grown(self, x: i32, y: i32) -> Self {
        Self { left: self.left - x, top: self.top - y, right: self.right + x, bottom: self.bottom + y }
    }
}

impl Add<Point> for Area {
    type Output = Self;
    fn add(self, offset: Point) -> Self {
        Self::sized(self.corner() + offset, self.width(), self.height())
    }
}

impl Sub<Point> for Area {
    type Output = Self;
    fn sub(self, offset: Point) -> Self {
        Self::sized(self.corner() - offset, self.width(), self.height())
    }
}
