//! Sprites, the sheet and the flags.

use super::binding::*;
use super::drawing::{draw, point, ram, sized_area};
use crate::machine::video::{self, sheet, sprites, state};
use crate::spec::area::{Area, CELL, Flip};

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Sprites", functions: &[
    Function::new("spr(n,x,y,[w],[h],[flip_x],[flip_y])", native!(spr),
        "Draws sprite `n`, or the block of `w` by `h` cells that starts at it.").local(),
    Function::new("sspr(sx,sy,sw,sh,dx,dy,[dw],[dh],[flip_x],[flip_y])", native!(sspr),
        "Stretches a rectangle of the sheet, in pixels, onto one of the screen.").local(),
    Function::new("sget(x,y)", native!(sget), "Gives the colour of a pixel of the sheet.").local(),
    Function::new("sset(x,y,[colour])", native!(sset), "Sets a pixel of the sheet.").local(),
    Function::new("fget(n,[flag])", native!(fget),
        "Tells whether one of a sprite's flags, 0 to 7, is set. With no `flag`, gives all 8 as bits.").local(),
    Function::new("fset(n,[flag],value)", native!(fset),
        "Sets or clears one of a sprite's flags. With no `flag`, sets all 8 from the bits of `value`.").local(),
]};

#[inline]
fn flip(call: &Call, index: usize) -> Flip {
    Flip { x: call.value(index).is_true(), y: call.value(index + 1).is_true() }
}

/// A width with no height draws nothing. [sprites/spr_sizes]
fn spr(call: &mut Call) -> Outcome {
    let Ok(sprite) = u8::try_from(call.int(0)) else { return NOTHING };
    let side = |index| if call.count() > 3 { call.number(index).0 >> 13 } else { CELL };
    let (target, flip) = (Area::sized(point(call, 1), side(3), side(4)), flip(call, 5));
    let system = call.system();
    if let Some(trace) = &mut system.outbox.trace {
        trace.note_sprite(target.corner(), state::camera(&system.machine.ram));
    }
    draw(call, |ram, pixels| sprites::sprite(ram, pixels, sprite, target, flip))
}

/// [sprites/sspr_basic]
fn sspr(call: &mut Call) -> Outcome {
    let (source, flip) = (sized_area(call, 0), flip(call, 8));
    let target = match call.count() {
        ..=6 => Area::sized(point(call, 4), source.width(), source.height()),
        _ => sized_area(call, 4),
    };
    draw(call, |ram, pixels| sprites::stretched(ram, pixels, source, target, flip))
}

fn sget(call: &mut Call) -> Outcome {
    let point = point(call, 0);
    call.system().note_reading_screen(video::draws_from_screen);
    let colour = sheet::pixel(ram(call), point);
    call.give(colour)
}

fn sset(call: &mut Call) -> Outcome {
    let (point, colour) = (point(call, 0), call.given(2));
    let ram = ram(call);
    sheet::set_pixel(ram, point, colour.map_or(state::pen(ram), |colour| colour.int() as u8));
    NOTHING
}

/// The bit of the flag that an argument names. Flag numbers do not wrap. [sprites/flags]
#[inline]
fn flag_bit(call: &Call, index: usize) -> u8 {
    1_u8.checked_shl(call.int(index) as u32).unwrap_or(0)
}

fn fget(call: &mut Call) -> Outcome {
    let flags = u8::try_from(call.int(0)).map_or(0, |sprite| sheet::flags(ram(call), sprite));
    match call.count() {
        0 => NOTHING,
        1 => call.give(flags),
        _ => call.give(flags & flag_bit(call, 1) != 0),
    }
}

fn fset(call: &mut Call) -> Outcome {
    let (flags, mask) = match call.count() {
        ..=1 => return NOTHING,
        2 => (call.int(1) as u8, u8::MAX),
        _ => (if call.value(2).is_true() { u8::MAX } else { 0 }, flag_bit(call, 1)),
    };
    if let Ok(sprite) = u8::try_from(call.int(0)) {
        sheet::set_flags(ram(call), sprite, flags, mask);
    }
    NOTHING
}
