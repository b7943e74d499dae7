//! Sprites, at their own size and stretched.

use std::ops::Range;

use super::blit::{Blitter, Source};
use super::canvas::{Row, STRIP, read_pixel, read_strip, wrap};
use super::{Area, CELL, Cycles, Flip, Pixels, Point, REJECTED, SIDE, state};
use crate::spec::memory::Ram;

/// Transparent or not, and on the sheet or not.
const CYCLES_PER_PIXEL: Cycles = 2;

pub(super) fn sprite_cost(pixels: u32) -> Cycles {
    (pixels * CYCLES_PER_PIXEL).max(REJECTED)
}

/// Draws the block of the sheet that starts at `sprite` and is as large as `target`.
#[inline]
pub fn sprite(ram: &mut Ram, pixels: Pixels, sprite: u8, target: Area, flip: Flip) -> Cycles {
    if target.is_empty() {
        return 0;
    }
    let source = Area::sized(Point::of_sprite(sprite), target.width().min(SIDE), target.height().min(SIDE));
    let corner = state::on_screen(ram, target.corner());
    sprite_cost(copy(ram, &Blitter::new(ram, pixels), source, corner, flip))
}

/// A block that leaves the sheet is cut, and a flip mirrors what is left, in its place. Gives the number of pixels
/// to pay for. [sprites/spr_out_of_range]
#[inline]
fn copy(ram: &mut Ram, blitter: &Blitter, source: Area, corner: Point, flip: Flip) -> u32 {
    let shift = source.corner() - corner;
    let cut = source.within(Area::WHOLE);
    let target = (cut - shift).within(blitter.clip);
    if !target.is_empty() {
        let mirror = Point::new(cut.left + cut.right - 1, cut.top + cut.bottom - 1) - shift;
        let (y, row_step) = if flip.y { (mirror.y, -1) } else { (shift.y, 1) };
        if flip.x {
            blitter.draw(ram, target, &Unscaled::<true> { origin: Point::new(mirror.x, y), row_step });
        } else {
            blitter.draw(ram, target, &Unscaled::<false> { origin: Point::new(shift.x, y), row_step });
        }
    }
    (source - shift).within(blitter.clip).pixels()
}

/// One cell of the map. Gives the number of pixels to pay for.
#[inline(never)]
pub(super) fn tile(ram: &mut Ram, blitter: &Blitter, sprite: u8, corner: Point) -> u32 {
    let (shift, whole) = (Point::of_sprite(sprite) - corner, Area::sized(corner, CELL, CELL));
    let (target, source) = (whole.within(blitter.clip), Unscaled::<false> { origin: shift, row_step: 1 });
    if blitter.draws_onto_the_sheet() {
        blitter.smear(ram, target, shift);
    } else if target == whole {
        // Most tiles are whole, and with their size known the loops unroll.
        blitter.draw(ram, whole, &source);
    } else {
        blitter.draw(ram, target, &source);
    }
    target.pixels()
}

/// A block at its own size.
struct Unscaled<const MIRRORED: bool> {
    /// The place on the sheet for the screen's 0,0.
    origin: Point,
    /// -1 to draw it upside down.
    row_step: i32,
}

impl<const MIRRORED: bool> Source for Unscaled<MIRRORED> {
    #[inline]
    fn row(&self, y: i32) -> i32 {
        self.origin.y + self.row_step * y
    }

    #[inline]
    fn strip(&self, row: &Row, x: i32, _: i32) -> u32 {
        if !MIRRORED {
            return read_strip(row, self.origin.x + x);
        }
        let pairs = read_strip(row, self.origin.x - x - (STRIP - 1)).swap_bytes();
        pairs >> 4 & 0x0f0f_0f0f | (pairs & 0x0f0f_0f0f) << 4
    }
}

/// A target of negative size is flipped, and lies left of or above its corner. [sprites/sspr_flips]
pub fn stretched(ram: &mut Ram, pixels: Pixels, source: Area, target: Area, flip: Flip) -> Cycles {
    let flip = Flip { x: flip.x != (target.width() < 0), y: flip.y != (target.height() < 0) };
    let target = state::area_on_screen(ram, target);
    let target = Area {
        left: target.left.min(target.right),
        top: target.top.min(target.bottom),
        right: target.left.max(target.right),
        bottom: target.top.max(target.bottom),
    };
    if source.is_empty() || target.is_empty() || source.width().max(source.height()) > SIDE {
        return 0;
    }
    let blitter = Blitter::new(ram, pixels);
    if (source.width(), source.height()) == (target.width(), target.height()) {
        return sprite_cost(copy(ram, &blitter, source, target.corner(), flip));
    }
    let visible = target.within(blitter.clip);
    if !visible.is_empty() && pixels == Pixels::Painted {
        let columns = Samples::new(source.columns(), target.columns(), visible.columns(), flip.x);
        let rows = Samples::new(source.rows(), target.rows(), visible.rows(), flip.y);
        let drawn =
            Area { left: columns.drawn.start, top: rows.drawn.start, right: columns.drawn.end, bottom: rows.drawn.end };
        blitter.draw(ram, drawn, &Stretched { columns, rows });
    }
    sprite_cost(visible.pixels())
}

/// Along one axis, the place on the sheet for each place on the screen. [sprites/sspr_stepping]
struct Samples {
    sources: [u8; SIDE as usize],
    /// The places whose source is on the sheet.
    drawn: Range<i32>,
}

impl Samples {
    fn new(source: Range<i32>, target: Range<i32>, visible: Range<i32>, flip: bool) -> Self {
        let step = ((source.len() as i64) << 16) / target.len() as i64;
        let cut = source.start.max(0)..source.end.min(SIDE);
        let mut samples = Self { sources: [0; _], drawn: visible.start..visible.start };
        for place in visible {
            let sample = source.start + ((step / 2 + step * i64::from(place - target.start)) >> 16) as i32;
            if sample < cut.start {
                samples.drawn.start = place + 1;
            } else if sample < cut.end {
                samples.sources[wrap(place)] = if flip { cut.start + cut.end - 1 - sample } else { sample } as u8;
                samples.drawn.end = place + 1;
            }
        }
        samples
    }
}

struct Stretched {
    columns: Samples,
    rows: Samples,
}

impl Source for Stretched {
    const REPEATS_ROWS: bool = true;

    #[inline]
    fn row(&self, y: i32) -> i32 {
        self.rows.sources[wrap(y)].into()
    }

    #[inline]
    fn strip(&self, row: &Row, x: i32, count: i32) -> u32 {
        let pixel = |offset: i32| u32::from(read_pixel(row, self.columns.sources[wrap(x + offset)].into()));
        let mut strip = 0;
        for offset in 0..count {
            strip |= pixel(offset) << (4 * offset);
        }
        strip
    }
}
