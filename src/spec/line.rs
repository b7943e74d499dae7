//! The pixels of a line, which drawing and rays agree on.

use std::ops::Range;

use super::area::{Area, Point};

/// It is not Bresenham's: it takes steps of 16.16 from its upper end. [shapes/line_ties, shapes/line_offscreen]
#[derive(Clone, Copy)]
pub struct Line {
    top: Point,
    /// In 16.16.
    step: (i64, i64),
    /// One less than the number of pixels.
    length: i32,
    goes_up: bool,
}

const HALF: i64 = 0x8000;

impl Line {
    #[inline]
    pub fn new(from: Point, to: Point) -> Self {
        let goes_up = to.y < from.y;
        let (top, span) = if goes_up { (to, from - to) } else { (from, to - from) };
        let length = span.x.abs().max(span.y);
        let step = |distance: i32| (i64::from(distance) << 16) / i64::from(length.max(1));
        Self { top, step: (step(span.x), step(span.y)), length, goes_up }
    }

    /// The pixel that is `distance` pixels from the first end.
    #[inline]
    pub fn pixel(self, distance: i32) -> Point {
        let steps = if self.goes_up { self.length - distance } else { distance };
        let along = |step: i64| ((HALF + step * i64::from(steps)) >> 16) as i32;
        self.top + Point::new(along(self.step.0), along(self.step.1))
    }

    /// [`Self::pixel`] for each of some distances, from the upper end.
    #[inline]
    pub fn pixels(self, distances: Range<i32>) -> impl Iterator<Item = Point> {
        let first = i64::from(if self.goes_up { self.length + 1 - distances.end } else { distances.start });
        let (mut x, mut y) = (HALF + self.step.0 * first, HALF + self.step.1 * first);
        distances.map(move |_| {
            let pixel = self.top + Point::new((x >> 16) as i32, (y >> 16) as i32);
            (x, y) = (x + self.step.0, y + self.step.1);
            pixel
        })
    }

    /// The distances of the pixels inside `area`, found without walking the line.
    #[inline]
    pub fn distances_within(self, area: Area) -> Range<i32> {
        self.distances(area, 0)
    }

    /// The distances whose pixels are drawn: a pixel is clipped if the line passes exactly along the top or left edge there.
    /// [shapes/line_clipped_ties]
    #[inline]
    pub fn distances_drawn(self, clip: Area) -> Range<i32> {
        self.distances(clip, 1)
    }

    #[inline]
    fn distances(self, area: Area, margin: i64) -> Range<i32> {
        let area = area - self.top;
        let (across, down) = (
            self.steps_within(self.step.0, area.columns(), margin),
            self.steps_within(self.step.1, area.rows(), margin),
        );
        let steps = across.start.max(down.start)..across.end.min(down.end);
        if self.goes_up { self.length + 1 - steps.end..self.length + 1 - steps.start } else { steps }
    }

    #[inline]
    fn steps_within(self, step: i64, places: Range<i32>, margin: i64) -> Range<i32> {
        let count = self.length + 1;
        // How many steps come before the line has gone `distance`.
        let steps_before = |distance: i64| match distance {
            ..=0 => 0,
            _ if distance > step.abs() * i64::from(self.length) => count,
            _ => ((distance - 1) / step.abs() + 1) as i32,
        };
        let edge = |place: i32| (i64::from(place) << 16) - HALF;
        let (first, end) = (edge(places.start) + margin, edge(places.end));
        if step >= 0 { steps_before(first)..steps_before(end) } else { steps_before(1 - end)..steps_before(1 - first) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn clipping_only_drops_pixels(ends: [i8; 4], corners: [i8; 4]) {
            let points = |[a, b, c, d]: [i8; 4]| (Point::new(a.into(), b.into()), Point::new(c.into(), d.into()));
            let ((from, to), (a, b)) = (points(ends), points(corners));
            let (line, area) = (Line::new(from, to), Area::between(a, b));
            let walked: Vec<i32> = (0..=line.length).filter(|&distance| area.contains(line.pixel(distance))).collect();
            prop_assert_eq!(line.distances_within(area).collect::<Vec<_>>(), walked);
        }
    }
}
