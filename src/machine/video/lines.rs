//! Lines, plain and textured.

use std::ops::RangeInclusive;

use super::canvas::{Canvas, banks, banks_mut, read_pixel, wrap, write_pixel};
use super::ink::{Ink, SpriteInk};
use super::map::{Map, TileFilter};
use super::mapping::{screen_address, sheet_address};
use super::registers::{self, LINE_BROKEN, LINE_END, TLINE_OFFSET, TLINE_WRAP};
use super::shapes::fill_cost;
use super::sheet::sprite_corner;
use super::{Area, Cycles, Point, REJECTED, cost, state};
use crate::spec::fix::Fix;
use crate::spec::memory::{Ram, SCREEN_SIZE};

/// Pixels of a slanted line for every two cycles.
const LINE_RATE: u32 = 2;
const CYCLES_PER_TEXEL: Cycles = 4;

/// The pixels of a line. It is not Bresenham's: it takes steps of 16.16 from its upper end. [shapes/line_ties]
#[derive(Clone, Copy)]
pub struct Line {
    top: Point,
    /// In 16.16.
    step: (i64, i64),
    /// One less than the number of pixels.
    length: i32,
    goes_up: bool,
}

impl Line {
    pub fn new(from: Point, to: Point) -> Self {
        let goes_up = to.y < from.y;
        let (top, span) = if goes_up { (to, from - to) } else { (from, to - from) };
        let length = span.x.abs().max(span.y);
        let step = |distance: i32| (i64::from(distance) << 16) / i64::from(length.max(1));
        Self { top, step: (step(span.x), step(span.y)), length, goes_up }
    }

    #[inline]
    fn pixel(self, steps: i32) -> Point {
        let along = |step: i64| ((0x8000 + step * i64::from(steps)) >> 16) as i32;
        self.top + Point::new(along(self.step.0), along(self.step.1))
    }

    /// The steps on which the longer axis, which moves a whole pixel each time, is inside `area`.
    fn steps_near(self, area: Area) -> RangeInclusive<i32> {
        let area = area - self.top;
        let (first, last) = match self.step {
            (0x1_0000, _) => (area.left, area.right - 1),
            (-0x1_0000, _) => (1 - area.right, -area.left),
            _ => (area.top, area.bottom - 1),
        };
        first.max(0)..=last.min(self.length)
    }

    /// The pixels inside `area` from the top down, each with its distance from the line's first end.
    #[inline]
    fn pixels_within(self, area: Area) -> impl Iterator<Item = (i32, Point)> {
        let (first, last) = self.steps_near(area).into_inner();
        (first..last + 1)
            .map(move |steps| (if self.goes_up { self.length - steps } else { steps }, self.pixel(steps)))
            .filter(move |&(_, pixel)| area.contains(pixel))
    }
}

/// Makes the next [`line_to`] only set the end point. [shapes/line_continuation]
pub fn forget_end(ram: &mut Ram) {
    ram[LINE_BROKEN] = 1;
}

/// Goes on from the end of the last line.
pub fn line_to(ram: &mut Ram, to: Point) -> Cycles {
    if ram[LINE_BROKEN] != 0 {
        remember_end(ram, to);
        return 0;
    }
    line(ram, registers::read_point(ram, LINE_END), to)
}

pub fn line(ram: &mut Ram, from: Point, to: Point) -> Cycles {
    remember_end(ram, to);
    let (camera, ink) = (state::camera(ram), Ink::pen(ram));
    let (from, to) = (from - camera, to - camera);
    let bounds = Area::between(from, to);
    let mut canvas = Canvas::new(ram);
    if from.x == to.x || from.y == to.y {
        return fill_cost(canvas.fill(bounds, ink));
    }
    if bounds.within(canvas.clip).is_empty() {
        return REJECTED;
    }
    let pixels = Line::new(from, to).pixels_within(canvas.clip);
    cost(pixels.map(|(_, pixel)| u32::from(canvas.plot(pixel, ink))).sum(), LINE_RATE)
}

fn remember_end(ram: &mut Ram, end: Point) {
    registers::write_point(ram, LINE_END, end);
    ram[LINE_BROKEN] = 0;
}

/// How many bits of a [`Texture`]'s coordinates are fractions of a pixel. [map/tline_layers_precision]
#[derive(Clone, Copy, Debug)]
pub struct Precision(u32);

impl Precision {
    pub fn new(bits: i32) -> Self {
        Self(bits.clamp(0, 16) as u32)
    }
}

impl Default for Precision {
    /// A whole number is a tile.
    fn default() -> Self {
        Self(13)
    }
}

/// Where `tline` reads the map.
#[derive(Clone, Copy)]
pub struct Texture {
    pub start: [Fix; 2],
    pub step: [Fix; 2],
    pub precision: Precision,
    pub layers: u8,
}

/// The map position advances over clipped pixels too. [map/tline_clipping, map/tline_wrap]
pub fn textured_line(ram: &mut Ram, from: Point, to: Point, texture: Texture) -> Cycles {
    let (camera, clip) = (state::camera(ram), state::visible(ram));
    let (from, to) = (from - camera, to - camera);
    if Area::between(from, to).within(clip).is_empty() {
        return REJECTED;
    }
    let (map, filter, ink) = (Map::of(ram), TileFilter::new(ram, texture.layers), SpriteInk::of(ram));
    let (sheet, screen) = (sheet_address(ram) / SCREEN_SIZE, screen_address(ram) / SCREEN_SIZE);
    let masks = registers::read::<2>(ram, TLINE_WRAP).map(|tiles| i32::from(tiles.wrapping_sub(1)) << 3 | 7);
    let offsets = registers::read::<2>(ram, TLINE_OFFSET).map(|tiles| i32::from(tiles) << 3);
    let mut spent = 0;
    for (distance, pixel) in Line::new(from, to).pixels_within(clip) {
        spent += CYCLES_PER_TEXEL;
        let [x, y] = [0, 1].map(|axis| {
            let position = texture.start[axis].0.wrapping_add(texture.step[axis].0.wrapping_mul(distance));
            (position >> texture.precision.0 & masks[axis]) + offsets[axis]
        });
        let tile = map.tile(ram, Point::new(x >> 3, y >> 3)).unwrap_or(0);
        if filter.shows(ram, tile) {
            let texel = sprite_corner(tile) + Point::new(x & 7, y & 7);
            let colour = read_pixel(&banks(ram)[sheet][wrap(texel.y)], texel.x);
            write_pixel(&mut banks_mut(ram)[screen][wrap(pixel.y)], pixel.x, ink.at(pixel, colour));
        }
    }
    spent
}
