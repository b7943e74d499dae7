//! Pixels and rectangles.

use super::canvas::{Canvas, banks, banks_mut, read_pixel, wrap, write_pixel};
use super::ink::Ink;
use super::mapping::screen_address;
use super::registers::{Chipset, OUTSIDE_SCREEN};
use super::{Area, Cycles, Pixels, Point, REJECTED, cost, state};
use crate::spec::memory::{Ram, SCREEN_SIZE};

/// Filled pixels for every two cycles.
pub(super) const FILL_RATE: u32 = 16;

/// How a closed shape is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Outline,
    Filled,
    /// Everything but the shape.
    Inverted,
}

pub(super) fn fill_cost(pixels: u32) -> Cycles {
    cost(pixels, FILL_RATE).max(REJECTED)
}

/// Fills the whole screen, whatever the draw state.
pub(super) fn clear(ram: &mut Ram, colour: u8) -> Cycles {
    let screen = screen_address(ram);
    ram[screen..][..SCREEN_SIZE].fill((colour & 0xf) * 0x11);
    fill_cost(Area::WHOLE.pixels())
}

#[inline]
pub fn set_pixel(ram: &mut Ram, point: Point) {
    let point = state::on_screen(ram, point);
    if state::is_visible(ram, point) {
        let (paint, screen) = (Ink::pen_at(ram, point), screen_address(ram) / SCREEN_SIZE);
        write_pixel(&mut banks_mut(ram)[screen][wrap(point.y)], point.x, paint);
    }
}

/// Obeys the camera, and sees nothing outside the clip rectangle. [shapes/pset_pget]
#[inline]
pub fn pixel(ram: &Ram, point: Point) -> u8 {
    let point = state::on_screen(ram, point);
    if state::is_visible(ram, point) {
        read_pixel(&banks(ram)[screen_address(ram) / SCREEN_SIZE][wrap(point.y)], point.x)
    } else {
        Chipset::outside_value(ram, OUTSIDE_SCREEN)
    }
}

pub fn rectangle(ram: &mut Ram, pixels: Pixels, corners: [Point; 2], style: Style) -> Cycles {
    let (area, ink) = (state::between_on_screen(ram, corners), Ink::pen(ram));
    let mut canvas = Canvas::new(ram, pixels);
    fill_cost(match style {
        Style::Outline => {
            let sides = area.grown(0, -1);
            let bottom = if area.height() > 1 { canvas.fill(area.row(area.bottom - 1), ink) } else { 0 };
            bottom
                + canvas.fill(area.row(area.top), ink)
                + canvas.fill(sides.column(area.left), ink)
                + canvas.fill(sides.column(area.right - 1), ink)
        }
        Style::Filled if !area.overlaps(canvas.clip) => return 0,
        Style::Filled => canvas.fill(area, ink),
        Style::Inverted => fill_around(&mut canvas, area, ink),
    })
}

/// Fills all but `hole`, and gives the number of pixels.
pub(super) fn fill_around(canvas: &mut Canvas, hole: Area, ink: Ink) -> u32 {
    let all = canvas.clip;
    let around = [
        Area { bottom: hole.top, ..all },
        Area { top: hole.bottom, ..all },
        Area { left: all.left, right: hole.left, ..hole },
        Area { left: hole.right, right: all.right, ..hole },
    ];
    around.into_iter().map(|area| canvas.fill(area, ink)).sum()
}
