//! Argument conversion that the drawing functions share.

use super::binding::*;
use crate::machine::video::{self, Cycles, Pixels, state};
use crate::spec::area::{Area, Point};
use crate::spec::memory::Ram;

#[inline]
pub fn ram<'a>(call: &'a mut Call) -> &'a mut Ram {
    &mut call.machine().ram
}

/// Two arguments, floored.
#[inline]
pub fn point(call: &Call, index: usize) -> Point {
    Point::new(call.int(index), call.int(index + 1))
}

/// A corner, a width and a height, each floored on its own.
#[inline]
pub fn sized_area(call: &Call, index: usize) -> Area {
    Area::sized(point(call, index), call.int(index + 2), call.int(index + 3))
}

/// A colour argument that is given sets the pen, even a nil. [shapes/pen_colour]
#[inline]
pub fn take_pen(call: &mut Call, index: usize) {
    if let Some(colour) = call.given(index) {
        state::set_pen(ram(call), colour);
    }
}

/// Whether the call that is about to draw may leave the screen as it is.
#[inline]
pub fn pixels(call: &mut Call) -> Pixels {
    if !call.outbox().is_blind() {
        return Pixels::Painted;
    }
    call.system().note_reading_screen(video::draws_from_screen);
    if video::draws_on_screen(ram(call)) { Pixels::Counted } else { Pixels::Painted }
}

/// Draws, and pays for it.
#[inline]
pub fn draw(call: &mut Call, action: impl FnOnce(&mut Ram, Pixels) -> Cycles) -> Outcome {
    let pixels = pixels(call);
    let cycles = action(ram(call), pixels);
    call.charge_system(cycles.into());
    NOTHING
}
