//! Pixels, lines and shapes.

use super::binding::*;
use super::drawing::{draw, point, ram, sized_area, take_pen};
use crate::machine::video::shapes::{self, Style};
use crate::machine::video::{lines, rounds, state};

const OUTLINE: bool = false;
const FILLED: bool = true;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Shapes", functions: &[
    Function::new("cls([colour])", native!(cls), "Clears the screen, and resets the clip rectangle and the cursor."),
    Function::new("pset(x,y,[colour])", native!(pset), "Draws a pixel.").local(),
    Function::new("pget(x,y)", native!(pget), "Gives the colour of a pixel of the screen.").local(),
    Function::new("line(x0,y0,[x1],[y1],[colour])", native!(line),
        "Draws a line. `line(x,y,[colour])` goes on from the end of the previous one, and `line()` starts afresh.").local(),
    Function::new("rect(x0,y0,x1,y1,[colour])", native!(rect::<OUTLINE>), "Outlines the rectangle between two corners.").local(),
    Function::new("rectfill(x0,y0,x1,y1,[colour])", native!(rect::<FILLED>), "Fills the rectangle between two corners.").local(),
    Function::new("rrect(x,y,w,h,[r],[colour])", native!(rrect::<OUTLINE>), "Outlines a rectangle with round corners."),
    Function::new("rrectfill(x,y,w,h,[r],[colour])", native!(rrect::<FILLED>), "Fills a rectangle with round corners."),
    Function::new("circ(x,y,[r],[colour])", native!(circ::<OUTLINE>), "Outlines a circle. The default radius is 4.").local(),
    Function::new("circfill(x,y,[r],[colour])", native!(circ::<FILLED>),
        "Fills a circle. After `poke(0x5f34,2)`, any fill whose colour has 0x1800 added covers the outside instead.").local(),
    Function::new("oval(x0,y0,x1,y1,[colour])", native!(oval::<OUTLINE>), "Outlines the ellipse that fits a rectangle.").local(),
    Function::new("ovalfill(x0,y0,x1,y1,[colour])", native!(oval::<FILLED>), "Fills the ellipse that fits a rectangle.").local(),
]};

/// Takes the colour argument, which also says whether a fill is inverted.
#[inline]
fn take_style(call: &mut Call, index: usize, filled: bool) -> Style {
    take_pen(call, index);
    let colour = call.number(index);
    match filled {
        OUTLINE => Style::Outline,
        FILLED if state::inverts(ram(call), colour) => Style::Inverted,
        FILLED => Style::Filled,
    }
}

fn cls(call: &mut Call) -> Outcome {
    let colour = call.int(0) as u8;
    let machine = call.machine();
    let cycles = machine.video.clear(&mut machine.ram, colour);
    call.charge_system(cycles.into());
    NOTHING
}

fn pset(call: &mut Call) -> Outcome {
    take_pen(call, 2);
    let point = point(call, 0);
    shapes::set_pixel(ram(call), point);
    call.give(0)
}

fn pget(call: &mut Call) -> Outcome {
    let point = point(call, 0);
    call.system().note_reading_screen(|_| true);
    let colour = shapes::pixel(ram(call), point);
    call.give(colour)
}

/// [shapes/line_continuation]
fn line(call: &mut Call) -> Outcome {
    let (first, second) = (point(call, 0), point(call, 2));
    match call.count() {
        0 | 1 => {
            take_pen(call, 0);
            lines::forget_end(ram(call));
            NOTHING
        }
        2 | 3 => {
            take_pen(call, 2);
            draw(call, |ram, pixels| lines::line_to(ram, pixels, first))
        }
        _ => {
            take_pen(call, 4);
            draw(call, |ram, pixels| lines::line(ram, pixels, first, second))
        }
    }
}

fn rect<const FILL: bool>(call: &mut Call) -> Outcome {
    let (corners, style) = ([point(call, 0), point(call, 2)], take_style(call, 4, FILL));
    draw(call, |ram, pixels| shapes::rectangle(ram, pixels, corners, style))?;
    call.give(0)
}

fn rrect<const FILL: bool>(call: &mut Call) -> Outcome {
    let (area, radius, style) = (sized_area(call, 0), call.int(4), take_style(call, 5, FILL));
    draw(call, |ram, pixels| rounds::rounded_rectangle(ram, pixels, area, radius, style))
}

/// [shapes/circ_arguments]
fn circ<const FILL: bool>(call: &mut Call) -> Outcome {
    let (centre, radius) = (point(call, 0), call.given(2).unwrap_or(Fix::from_int(4)));
    if call.count() < 2 || FILL == OUTLINE && radius < Fix::ZERO {
        return NOTHING;
    }
    let style = take_style(call, 3, FILL);
    draw(call, |ram, pixels| rounds::circle(ram, pixels, centre, radius, style))
}

fn oval<const FILL: bool>(call: &mut Call) -> Outcome {
    let (corners, style) = ([point(call, 0), point(call, 2)], take_style(call, 4, FILL));
    draw(call, |ram, pixels| rounds::oval(ram, pixels, corners, style))
}
