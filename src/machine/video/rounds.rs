//! Circles, ovals and rounded rectangles: each is four quarters of an ellipse, set in the corners of a box.

use super::canvas::Canvas;
use super::ink::Ink;
use super::registers::Chipset;
use super::shapes::{FILL_RATE, Style, fill_around, fill_cost};
use super::{Area, Cycles, Pixels, Point, REJECTED, cost, state};
use crate::spec::fix::Fix;
use crate::spec::memory::Ram;

/// Outline pixels for every two cycles, and likewise steps along a quarter.
const OUTLINE_RATE: u32 = 2;

/// [shapes/circ_radii, shapes/circ_half_pixel]
pub fn circle(ram: &mut Ram, pixels: Pixels, centre: Point, radius: Fix, style: Style) -> Cycles {
    if radius < Fix::ZERO {
        return nothing(ram, pixels, style);
    }
    let even = Chipset::EvenCircles.is_on(ram) && radius.fraction() >= 0x8000;
    let radius = radius.int();
    let side = 2 * radius + 1 + i32::from(even);
    let radii = Point::new(radius, radius);
    Round { bounds: Area::sized(state::on_screen(ram, centre) - radii, side, side), radii }.draw(ram, pixels, style)
}

/// [shapes/oval_sizes]
pub fn oval(ram: &mut Ram, pixels: Pixels, corners: [Point; 2], style: Style) -> Cycles {
    let bounds = state::between_on_screen(ram, corners);
    let radii = Point::new((bounds.width() - 1) / 2, (bounds.height() - 1) / 2);
    Round { bounds, radii }.draw(ram, pixels, style)
}

/// The corners are those of a circle one pixel larger than `radius`. [shapes/rrect_radii, shapes/rrect_limits]
pub fn rounded_rectangle(ram: &mut Ram, pixels: Pixels, bounds: Area, radius: i32, style: Style) -> Cycles {
    if bounds.is_empty() {
        return nothing(ram, pixels, style);
    }
    let radius = radius.min(bounds.width().min(bounds.height()) / 2 - 1);
    let radius = if radius > 0 { radius + 1 } else { 0 };
    Round { bounds: state::area_on_screen(ram, bounds), radii: Point::new(radius, radius) }.draw(ram, pixels, style)
}

/// A shape of no size still has an outside. [shapes/inverted_fills]
fn nothing(ram: &mut Ram, pixels: Pixels, style: Style) -> Cycles {
    let ink = Ink::pen(ram);
    if style == Style::Inverted { fill_cost(Canvas::new(ram, pixels).fill(Area::WHOLE, ink)) } else { 0 }
}

/// A shape in screen coordinates.
#[derive(Clone, Copy)]
struct Round {
    bounds: Area,
    radii: Point,
}

impl Round {
    fn draw(mut self, ram: &mut Ram, pixels: Pixels, style: Style) -> Cycles {
        if self.radii.x == 0 || self.radii.y == 0 {
            self.radii = Point::default();
        }
        let ink = Ink::pen(ram);
        let mut canvas = Canvas::new(ram, pixels);
        let all = canvas.clip;
        let is_hidden = !self.bounds.overlaps(all);
        if is_hidden || self.surrounds(all) {
            let covered = if is_hidden { Style::Inverted } else { Style::Filled };
            return fill_cost(if style == covered { canvas.fill(all, ink) } else { 0 });
        }
        let spent = match style {
            Style::Outline => self.outline(&mut canvas, ink),
            Style::Filled => self.scan(0, |span| match span.height() {
                1 => canvas.fill_row(span.top, span.columns(), ink),
                _ => canvas.fill(span, ink),
            }),
            Style::Inverted => {
                let outside = fill_around(&mut canvas, self.bounds, ink);
                self.scan(outside, |span| {
                    canvas.fill(Area { left: self.bounds.left, right: span.left, ..span }, ink)
                        + canvas.fill(Area { left: span.right, right: self.bounds.right, ..span }, ink)
                })
            }
        };
        spent.max(REJECTED)
    }

    /// Square corners are free.
    fn paid_steps(self, steps: u32) -> u32 {
        if self.radii.x == 0 { 0 } else { steps }
    }

    /// The box whose corner pixels are the centres of the four quarters.
    fn core(self) -> Area {
        self.bounds.grown(-self.radii.x, -self.radii.y)
    }

    /// Whether `area` is within the box that surely fits inside an oval. [cpu/clipped_shapes]
    fn surrounds(self, area: Area) -> bool {
        let core = self.core();
        let inner = core.grown(self.radii.x * 7 / 10 - 1, self.radii.y * 7 / 10 - 1);
        core.width().max(core.height()) <= 2 && area.within(inner) == area
    }

    /// The straight parts cost what shows of them, and the curves their whole length.
    fn outline(self, canvas: &mut Canvas, ink: Ink) -> Cycles {
        let (bounds, core) = (self.bounds, self.core());
        let (mut steps, mut pixels) = (0, 0);
        for offset in Quarter::new(self.radii) {
            let ends = core.grown(offset.x, offset.y);
            let (right, bottom) = (ends.right - 1, ends.bottom - 1);
            for (x, y) in [(ends.left, ends.top), (right, ends.top), (ends.left, bottom), (right, bottom)] {
                canvas.plot(Point::new(x, y), ink);
            }
            pixels += (ends.width().min(2) * ends.height().min(2)) as u32;
            steps += 1;
        }
        let (across, down) = (core.grown(-1, 0), core.grown(0, -1));
        pixels += canvas.fill(across.row(bounds.top), ink) + canvas.fill(down.column(bounds.left), ink);
        if bounds.height() > 1 {
            pixels += canvas.fill(across.row(bounds.bottom - 1), ink);
        }
        if bounds.width() > 1 {
            pixels += canvas.fill(down.column(bounds.right - 1), ink);
        }
        cost(pixels + self.paid_steps(steps), OUTLINE_RATE)
    }

    /// Hands the inside to `paint` in spans, each row once, and gives the cost of the pixels that it counts.
    #[inline(always)]
    fn scan(self, mut pixels: u32, mut paint: impl FnMut(Area) -> u32) -> Cycles {
        let core = self.core();
        let mut steps = 0;
        let mut quarter = Quarter::new(self.radii).peekable();
        while let Some(offset) = quarter.next() {
            steps += 1;
            if quarter.peek().is_some_and(|next| next.y == offset.y) {
                continue;
            }
            let span = core.grown(offset.x, offset.y);
            pixels += match offset.y {
                0 => paint(span),
                _ => paint(span.row(span.top)) + paint(span.row(span.bottom - 1)),
            };
        }
        cost(pixels + self.paid_steps(steps) * (FILL_RATE / OUTLINE_RATE), FILL_RATE)
    }
}

/// The pixels of a quarter of an ellipse, as offsets from its centre, from `0,b` to `a,0`.
struct Quarter {
    a: i32,
    at: Point,
    a_squared: i64,
    b_squared: i64,
    /// `b²x² + a²y² - a²b²`, kept up as `at` moves, since its terms alone would overflow.
    error: i64,
}

impl Quarter {
    fn new(Point { x: a, y: b }: Point) -> Self {
        Self { a, at: Point::new(0, b), a_squared: i64::from(a).pow(2), b_squared: i64::from(b).pow(2), error: 0 }
    }

    /// Four times the error at a point so many half pixels to the right and up.
    fn error_at(&self, right: i64, up: i64) -> i64 {
        let (x, y) = (i64::from(self.at.x), i64::from(self.at.y));
        4 * self.error + self.b_squared * right * (4 * x + right) + self.a_squared * up * (up - 4 * y)
    }
}

impl Iterator for Quarter {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        let at = self.at;
        if at.y < 0 || at.x > self.a {
            return None;
        }
        let (right, up) = if self.error_at(2, 1) <= 0 || self.error_at(1, 0) <= 0 {
            (1, 0)
        } else if self.error_at(1, 2) > 0 {
            (0, 1)
        } else {
            (1, 1)
        };
        self.error = self.error_at(2 * i64::from(right), 2 * i64::from(up)) / 4;
        self.at = Point::new(at.x + right, at.y - up);
        Some(at)
    }
}
