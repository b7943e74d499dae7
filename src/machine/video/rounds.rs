//! Circles, ovals and rounded rectangles: each is four quarters of an ellipse, set in the corners of a box.

use super::canvas::Canvas;
use super::ink::Ink;
use super::registers::Chipset;
use super::shapes::{FILL_RATE, Style, fill_around, fill_cost};
use super::{Area, Cycles, Point, REJECTED, cost, state};
use crate::spec::fix::Fix;
use crate::spec::memory::Ram;

/// Outline pixels for every two cycles, and likewise steps along a quarter.
const OUTLINE_RATE: u32 = 2;

/// [shapes/circ_radii, shapes/circ_half_pixel]
pub fn circle(ram: &mut Ram, centre: Point, radius: Fix, style: Style) -> Cycles {
    if radius < Fix::ZERO {
        if style != Style::Inverted {
            return 0;
        }
        let ink = Ink::pen(ram);
        return fill_cost(Canvas::new(ram).fill(Area::WHOLE, ink));
    }
    let even = Chipset::EvenCircles.is_on(ram) && radius.fraction() >= 0x8000;
    let radius = radius.int();
    let side = 2 * radius + 1 + i32::from(even);
    oval(ram, Area::sized(centre - Point::new(radius, radius), side, side), style)
}

/// [shapes/oval_sizes]
pub fn oval(ram: &mut Ram, bounds: Area, style: Style) -> Cycles {
    let radii = Point::new((bounds.width() - 1) / 2, (bounds.height() - 1) / 2);
    Round { bounds: bounds - state::camera(ram), radii }.draw(ram, style)
}

/// The corners are those of a circle one pixel larger than `radius`. [shapes/rrect_radii, shapes/rrect_limits]
pub fn rounded_rectangle(ram: &mut Ram, bounds: Area, radius: i32, style: Style) -> Cycles {
    if bounds.is_empty() {
        return 0;
    }
    let radius = radius.min(bounds.width().min(bounds.height()) / 2 - 1);
    let radius = if radius > 0 { radius + 1 } else { 0 };
    Round { bounds: bounds - state::camera(ram), radii: Point::new(radius, radius) }.draw(ram, style)
}

/// A shape in screen coordinates.
#[derive(Clone, Copy)]
struct Round {
    bounds: Area,
    radii: Point,
}

impl Round {
    fn draw(mut self, ram: &mut Ram, style: Style) -> Cycles {
        if self.radii.x == 0 || self.radii.y == 0 {
            self.radii = Point::default();
        }
        let ink = Ink::pen(ram);
        let mut canvas = Canvas::new(ram);
        let all = canvas.clip;
        let is_hidden = !self.bounds.overlaps(all);
        if is_hidden || self.surrounds(all) {
            let covered = if is_hidden { Style::Inverted } else { Style::Filled };
            return fill_cost(if style == covered { canvas.fill(all, ink) } else { 0 });
        }
        let spent = match style {
            Style::Outline => self.outline(&mut canvas, ink),
            Style::Filled => self.scan(0, |span| canvas.fill(span, ink)),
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

    /// The box whose corner pixels are the centres of the four quarters.
    fn core(self) -> Area {
        self.bounds.grown(-self.radii.x, -self.radii.y)
    }

    /// Whether an oval is so large that `area` is well inside it.
    fn surrounds(self, area: Area) -> bool {
        let core = self.core();
        let inner = self.radii - Point::new(2, 2);
        if inner.x <= 0 || inner.y <= 0 || core.width().max(core.height()) > 2 {
            return false;
        }
        let x = (core.left - area.left).abs().max((area.right - 1 - core.left).abs());
        let y = (core.top - area.top).abs().max((area.bottom - 1 - core.top).abs());
        (f64::from(x) / f64::from(inner.x)).hypot(f64::from(y) / f64::from(inner.y)) < 1.0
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
        cost(pixels, OUTLINE_RATE) + cost(steps, OUTLINE_RATE)
    }

    /// Hands the inside to `paint` in spans, each row once, and gives the cost of the pixels that it counts.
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
        cost(pixels, FILL_RATE) + cost(steps, OUTLINE_RATE)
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
