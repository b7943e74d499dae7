//! The sheet and the map as one kind of thing: squares that each hold a number.

use crate::spec::area::{Area, Point, SIDE};
use crate::spec::memory::{self, MAP, Rom, SHARED, SHEET};

pub const MAP_AREA: Area = Area::sized(Point::new(0, 0), SIDE, 64);
/// From this row on, the map is the same memory as the lower half of the sheet.
pub const SHARED_ROW: i32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Sheet,
    Map,
}

impl Layer {
    pub fn get(self, data: &Rom, square: Point) -> u8 {
        match self {
            Self::Sheet if Area::WHOLE.contains(square) => {
                memory::pixel(&data[SHEET..], (square.y * SIDE + square.x) as usize)
            }
            _ => self.locate(square).map_or(0, |(address, _)| data[address]),
        }
    }

    /// The byte and the bits that hold a square.
    fn locate(self, square @ Point { x, y }: Point) -> Option<(usize, u8)> {
        match self {
            Self::Sheet => {
                Area::WHOLE.contains(square).then(|| (SHEET + (y * SIDE + x) as usize / 2, 0xf << (x % 2 * 4)))
            }
            Self::Map => MAP_AREA.contains(square).then(|| {
                let half = if y < SHARED_ROW { MAP } else { SHARED };
                (half + (y % SHARED_ROW * SIDE + x) as usize, 0xff)
            }),
        }
    }
}

/// The part of a layer that is being worked on. Nothing outside it changes.
pub struct Grid<'a> {
    pub data: &'a mut Rom,
    pub layer: Layer,
    pub bounds: Area,
}

impl Grid<'_> {
    pub fn get(&self, square: Point) -> u8 {
        self.layer.get(self.data, square)
    }

    pub fn set(&mut self, square: Point, value: u8) {
        if let Some((address, mask)) = self.layer.locate(square).filter(|_| self.bounds.contains(square)) {
            self.data[address] = self.data[address] & !mask | value << mask.trailing_zeros() & mask;
        }
    }

    pub fn copy(&self, area: Area) -> Patch {
        Patch::new(area, |square| self.get(square))
    }

    /// Tiles `area` with `patch`.
    pub fn paste(&mut self, area: Area, patch: &Patch) {
        area.points().for_each(|square| self.set(square, patch.get(square - area.corner())));
    }

    /// Gives each square of `area` what was at `source` of its place in there, wrapping round.
    pub fn rearrange(&mut self, area: Area, source: impl Fn(Point) -> Point) {
        let old = self.copy(area);
        area.points().for_each(|square| self.set(square, old.get(source(square - area.corner()))));
    }
}

/// A rectangle of values, which repeats in every direction.
#[derive(Clone)]
pub struct Patch {
    pub width: i32,
    pub height: i32,
    /// By rows.
    pub values: Vec<u8>,
}

impl Patch {
    pub fn new(area: Area, value_at: impl Fn(Point) -> u8) -> Self {
        Self { width: area.width(), height: area.height(), values: area.points().map(value_at).collect() }
    }

    pub fn plain(value: u8) -> Self {
        Self { width: 1, height: 1, values: vec![value] }
    }

    pub fn get(&self, place: Point) -> u8 {
        self.values[(place.y.rem_euclid(self.height) * self.width + place.x.rem_euclid(self.width)) as usize]
    }

    pub fn at(&self, corner: Point) -> Area {
        Area::sized(corner, self.width, self.height)
    }
}
