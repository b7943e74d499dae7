//! The hitbox overlay: every box that the cart tested in a frame, over a copy of that frame.

use crate::collision::Mark;
use crate::console::Console;
use crate::machine::video::shapes::{self, Style};
use crate::machine::video::{self, Picture, lines, state};
use crate::spec::area::{Area, Point};
use crate::spec::fix::Fix;
use crate::spec::memory::Ram;

const TESTED: i32 = 11;
const HIT: i32 = 8;
const BLOCKED: i32 = 10;
const RAY: i32 = 12;

/// The console's picture, with whatever it has traced. See [`Console::set_tracing`].
pub fn draw(console: &Console) -> Picture {
    let mut picture = *console.picture();
    let Some(trace) = console.trace() else { return picture };
    // A layer of its own escapes the cart's palettes and clip rectangle, but not its screen mode.
    let mut layer = video::blank_layer(console.ram());
    state::set_camera(&mut layer, trace.camera().unwrap_or_else(|| state::camera(console.ram())));
    let mut marks = trace.marks().to_vec();
    marks.sort_by_key(|mark| matches!(mark, Mark::Hit(_) | Mark::Blocked(..)));
    marks.into_iter().for_each(|mark| draw_mark(&mut layer, mark));

    let mut shown = [0; _];
    video::display(&layer, &mut shown);
    picture.iter_mut().zip(shown).filter(|&(_, colour)| colour != 0).for_each(|(pixel, colour)| *pixel = colour);
    picture
}

fn draw_mark(layer: &mut Ram, mark: Mark) {
    match mark {
        Mark::Tested(area) => outline(layer, area, TESTED),
        Mark::Hit(area) => outline(layer, area, HIT),
        // The side that was stopped, and the pixels that stopped it.
        Mark::Blocked(area, normal) => {
            if normal.x != 0 {
                let left = if normal.x > 0 { area.left - 1 } else { area.right - 1 };
                outline(layer, Area { left, right: left + 2, ..area }, BLOCKED);
            }
            if normal.y != 0 {
                let top = if normal.y > 0 { area.top - 1 } else { area.bottom - 1 };
                outline(layer, Area { top, bottom: top + 2, ..area }, BLOCKED);
            }
        }
        Mark::Ray(from, to) => {
            state::set_pen(layer, Fix::from_int(RAY));
            lines::line(layer, from, to);
        }
    }
}

fn outline(layer: &mut Ram, area: Area, colour: i32) {
    state::set_pen(layer, Fix::from_int(colour));
    shapes::rectangle(layer, [area.corner(), Point::new(area.right - 1, area.bottom - 1)], Style::Outline);
}
