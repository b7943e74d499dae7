//! The pen, the fill pattern, the camera and the clip rectangle. Each setter gives back the old value.

use super::registers::{self, CAMERA, CLIP, COLOUR_FLAGS, FULL_CLIP, PATTERN, PATTERN_FLAGS, PEN};
use super::{Area, Point, SIDE};
use crate::spec::fix::Fix;
use crate::spec::memory::Ram;

pub use super::registers::DEFAULT_PEN;

/// The bits of [`COLOUR_FLAGS`].
const PATTERNS_IN_COLOURS: u8 = 1;
const INVERTED_FILLS: u8 = 2;

/// The bits of a colour's whole part.
const HAS_OPTIONS: i32 = 0x1000;
const INVERT: i32 = 0x0800;

pub fn pen(ram: &Ram) -> u8 {
    ram[PEN]
}

/// Takes a colour argument. One that carries a fill pattern leaves that behind too. [palette/fillp_in_colours]
#[inline]
pub fn set_pen(ram: &mut Ram, colour: Fix) -> u8 {
    if ram[COLOUR_FLAGS] & PATTERNS_IN_COLOURS != 0 && colour.int() & HAS_OPTIONS != 0 {
        registers::write(ram, PATTERN, colour.fraction().to_le_bytes());
        ram[PATTERN_FLAGS] = (colour.int() >> 8) as u8 & 7;
    }
    std::mem::replace(&mut ram[PEN], colour.int() as u8)
}

/// Whether a fill in this colour covers the outside of its shape. [shapes/inverted_fills]
pub fn inverts(ram: &Ram, colour: Fix) -> bool {
    ram[COLOUR_FLAGS] & INVERTED_FILLS != 0 && colour.int() & (HAS_OPTIONS | INVERT) == HAS_OPTIONS | INVERT
}

/// The top three fraction bits are flags, stored in reverse; the last is not given back. [palette/fillp_state]
pub fn set_pattern(ram: &mut Ram, pattern: Fix) -> Fix {
    let [low, high, flags] = registers::read(ram, PATTERN);
    let [_, new_flags, new_low, new_high] = pattern.0.to_le_bytes();
    registers::write(ram, PATTERN, [new_low, new_high, new_flags.reverse_bits() & 7]);
    Fix(i32::from_le_bytes([0, (flags & 3).reverse_bits(), low, high]))
}

#[inline]
pub fn camera(ram: &Ram) -> Point {
    registers::read_point(ram, CAMERA)
}

/// Where a point is drawn. The difference wraps, like any other. [shapes/camera_wrap]
#[inline]
pub fn on_screen(ram: &Ram, point: Point) -> Point {
    (point - camera(ram)).wrapped()
}

/// An area of the same size, from where its corner is drawn.
#[inline]
pub fn area_on_screen(ram: &Ram, area: Area) -> Area {
    Area::sized(on_screen(ram, area.corner()), area.width(), area.height())
}

/// The area between where two corners are drawn.
#[inline]
pub fn between_on_screen(ram: &Ram, [a, b]: [Point; 2]) -> Area {
    Area::between(on_screen(ram, a), on_screen(ram, b))
}

pub fn set_camera(ram: &mut Ram, position: Point) -> Point {
    let old = camera(ram);
    registers::write_point(ram, CAMERA, position);
    old
}

#[inline]
fn clip(ram: &Ram) -> Area {
    let [left, top, right, bottom] = registers::read(ram, CLIP).map(i32::from);
    Area { left, top, right, bottom }
}

/// The part of the screen that may be drawn on, whatever has been poked.
#[inline]
pub fn visible(ram: &Ram) -> Area {
    clip(ram).within(Area::WHOLE)
}

#[inline]
pub fn is_visible(ram: &Ram, point: Point) -> bool {
    Area::WHOLE.contains(point) && clip(ram).contains(point)
}

/// Each edge is clamped on its own, to the screen or to the old rectangle. [shapes/clip_state]
pub fn set_clip(ram: &mut Ram, area: Area, inside_old: bool) -> Area {
    let old = clip(ram);
    let limit = if inside_old { old } else { Area::WHOLE };
    let across = |x: i32| x.max(limit.left).min(limit.right).min(SIDE) as u8;
    let down = |y: i32| y.max(limit.top).min(limit.bottom).min(SIDE) as u8;
    registers::write(ram, CLIP, [across(area.left), down(area.top), across(area.right), down(area.bottom)]);
    old
}

pub fn reset_clip(ram: &mut Ram) -> Area {
    let old = clip(ram);
    registers::write(ram, CLIP, FULL_CLIP);
    old
}
