//! What blocks a step of one pixel.

use std::ops::Range;

use crate::spec::area::{Area, Point};
use crate::spec::fix::Fix;

pub const X: usize = 0;
pub const Y: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub pixels: Area,
    /// Blocks only a move down onto its top.
    pub one_way: bool,
    /// None for a piece of a tile.
    pub object: Option<usize>,
}

/// One pixel along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub axis: usize,
    /// -1 or 1.
    pub sign: i32,
}

impl Step {
    pub const UP: Self = Self { axis: Y, sign: -1 };
    pub const DOWN: Self = Self { axis: Y, sign: 1 };

    pub const fn reversed(self) -> Self {
        Self { sign: -self.sign, ..self }
    }

    pub fn delta(self) -> [Fix; 2] {
        [self.times(1).x, self.times(1).y].map(Fix::from_int)
    }

    pub const fn times(self, count: i32) -> Point {
        if self.axis == X { Point::new(self.sign * count, 0) } else { Point::new(0, self.sign * count) }
    }
}

impl Obstacle {
    /// Whether the step would take `area` deeper into this, by [`depth`]. `near` holds all that `area` overlaps.
    #[inline(always)]
    pub fn blocks(&self, area: Area, step: Step, near: &[Self]) -> bool {
        let (mine, its) = (span(area, step.axis), span(self.pixels, step.axis));
        let (low, high) = (mine.end - its.start, its.end - mine.start);
        // The ways out: back where it came from, on through, and to the side.
        let (back, on) = if step.sign > 0 { (low, high) } else { (high, low) };
        let aside = way_out(area, self.pixels, 1 - step.axis);
        if back < 0 || aside <= 0 || back + 1 >= on {
            return false;
        }
        if self.one_way {
            return back == 0 && step == Step::DOWN;
        }
        if self.object.is_some() {
            return aside > back;
        }
        // A wall is many tiles. Unless the box only grazes this one, the way out to the side leads into the next.
        let grazes = 2 * aside < span(area, 1 - step.axis).len() as i32;
        !grazes || aside > back && !self.continues_any(near, area, 1 - step.axis)
    }

    #[inline(never)]
    fn continues_any(&self, others: &[Self], area: Area, across: usize) -> bool {
        others.iter().any(|other| self.continues(other, area, across))
    }

    /// Whether this lines up with a tile that `area` is in as deeply already, so that their seam must not catch it.
    fn continues(&self, other: &Self, area: Area, across: usize) -> bool {
        other.object.is_none()
            && !other.one_way
            && span(other.pixels, across).start == span(self.pixels, across).start
            && depth(area, other.pixels) >= way_out(area, self.pixels, across)
    }
}

/// [`Area::overlaps`], for two that are not empty. It is quicker, since most fail the first test or the second.
#[inline(always)]
pub fn meet(a: Area, b: Area) -> bool {
    a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right
}

/// The least move along one axis that takes `area` out of `other`. It is not above 0 if they are apart.
pub fn depth(area: Area, other: Area) -> i32 {
    way_out(area, other, X).min(way_out(area, other, Y))
}

/// That move itself, if they overlap. Of equal ones, up comes first, then down, left and right.
pub fn separation(area: Area, other: Area) -> Option<Point> {
    let moves = [
        Point::new(0, other.top - area.bottom),
        Point::new(0, other.bottom - area.top),
        Point::new(other.left - area.right, 0),
        Point::new(other.right - area.left, 0),
    ];
    moves.into_iter().min_by_key(|way| (way.x + way.y).abs()).filter(|_| area.overlaps(other))
}

#[inline]
fn way_out(area: Area, other: Area, axis: usize) -> i32 {
    let (mine, its) = (span(area, axis), span(other, axis));
    (mine.end - its.start).min(its.end - mine.start)
}

#[inline]
pub fn span(area: Area, axis: usize) -> Range<i32> {
    if axis == X { area.columns() } else { area.rows() }
}
