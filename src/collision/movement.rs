//! Moving a box among obstacles.
//!
//! A move is a staircase of one-pixel steps along the straight line to its goal. [`slide`] does not walk it: for
//! each obstacle, arithmetic gives the step that would enter it, so the time taken does not depend on the speed.

use std::ops::Range;

use super::body::Body;
use super::obstacle::{self, Obstacle, X, Y};
use crate::spec::area::{Area, Point};
use crate::spec::fix::Fix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub position: [Fix; 2],
    /// On each axis, -1 or 1 against the move if it was blocked.
    pub normal: Point,
    /// The object that blocked. If two did, the one above or below.
    pub object: Option<usize>,
}

/// From the floored start to the floored goal.
#[inline]
pub fn pixel_steps(body: &Body, delta: [Fix; 2]) -> [i32; 2] {
    let steps = |start: Fix, delta: Fix| ((i64::from(start.fraction()) + i64::from(delta.0)) >> 16) as i32;
    [steps(body.x, delta[X]), steps(body.y, delta[Y])]
}

/// The axis of each step in turn: whichever keeps nearer the line, and across on a tie.
pub struct Staircase {
    steps: [i32; 2],
    left: i32,
    /// Above 0 when a step down or up is due.
    error: i32,
}

impl Staircase {
    pub fn new(steps: [i32; 2]) -> Self {
        let steps = steps.map(i32::abs);
        Self { steps, left: steps[X] + steps[Y], error: steps[Y] - steps[X] }
    }
}

impl Iterator for Staircase {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        (self.left > 0).then(|| {
            let axis = if self.error > 0 { Y } else { X };
            self.error += if axis == X { 2 * self.steps[Y] } else { -2 * self.steps[X] };
            self.left -= 1;
            axis
        })
    }
}

/// An area that holds everything that could block this move.
pub fn swept(body: &Body, delta: [Fix; 2]) -> Area {
    let [across, down] = pixel_steps(body, delta);
    body.pixels().joined(body.pixels() + Point::new(across, down)).grown(1, 1)
}

/// For a box that starts in no solid obstacle. Of those that block at the same moment, the first counts.
pub fn slide(body: &Body, delta: [Fix; 2], obstacles: &[Obstacle]) -> Outcome {
    let mut path = Path(Axis::both(body, delta));
    let obstacles = if body.pixels().is_empty() { &[] } else { obstacles };
    // A flush obstacle blocks at once, even a move of less than a pixel.
    for axis in [X, Y] {
        let is_flush = |obstacle: &&Obstacle| path.gap(axis, obstacle) == Some(0) && path.is_level(axis, obstacle, 0);
        path.0[axis].stop = obstacles.iter().find(is_flush).map(|obstacle| Stop { after: 0, object: obstacle.object });
    }
    while let Some((axis, stop)) = path.next_stop(obstacles) {
        path.0[axis].stop = Some(stop);
    }
    let Path([across, down]) = path;
    Outcome {
        position: [across.end(body.x, delta[X]), down.end(body.y, delta[Y])],
        normal: Point::new(across.normal(), down.normal()),
        object: down.object().or(across.object()),
    }
}

#[derive(Clone, Copy)]
struct Stop {
    /// The number of steps taken.
    after: i32,
    object: Option<usize>,
}

/// A move along one axis.
struct Axis {
    /// The pixels that the box covers at the start.
    span: Range<i32>,
    direction: i32,
    steps: i32,
    stop: Option<Stop>,
}

impl Axis {
    fn both(body: &Body, delta: [Fix; 2]) -> [Self; 2] {
        let (pixels, steps) = (body.pixels(), pixel_steps(body, delta));
        let axis = |axis: usize| Self {
            span: obstacle::span(pixels, axis),
            direction: delta[axis].0.signum(),
            steps: steps[axis].abs(),
            stop: None,
        };
        [axis(X), axis(Y)]
    }

    fn end(&self, start: Fix, delta: Fix) -> Fix {
        self.stop.map_or(start + delta, |stop| start.floor() + Fix::from_int(self.direction * stop.after))
    }

    fn normal(&self) -> i32 {
        self.stop.map_or(0, |_| -self.direction)
    }

    fn object(&self) -> Option<usize> {
        self.stop?.object
    }
}

struct Path([Axis; 2]);

impl Path {
    /// The earliest step that is blocked, on an axis that still moves.
    fn next_stop(&self, obstacles: &[Obstacle]) -> Option<(usize, Stop)> {
        let moving = [X, Y].into_iter().filter(|&axis| self.0[axis].stop.is_none());
        let stops = moving.flat_map(|axis| {
            obstacles.iter().filter_map(move |obstacle| {
                let after = self.gap(axis, obstacle).filter(|&gap| gap < self.0[axis].steps)?;
                self.is_level(axis, obstacle, self.steps_across(axis, after))
                    .then_some((axis, Stop { after, object: obstacle.object }))
            })
        });
        stops.min_by_key(|&(axis, stop)| (self.time(axis, stop.after), stop.after))
    }

    /// The steps along `axis` until the box is flush with an obstacle, if that is ahead and blocks this way.
    fn gap(&self, axis: usize, obstacle: &Obstacle) -> Option<i32> {
        let (Axis { span, direction, .. }, other) = (&self.0[axis], obstacle::span(obstacle.pixels, axis));
        let gap = match direction {
            1 if axis == Y || !obstacle.one_way => other.start - span.end,
            -1 if !obstacle.one_way => span.start - other.end,
            _ => return None,
        };
        (gap >= 0 && !obstacle.pixels.is_empty()).then_some(gap)
    }

    /// Whether the obstacle is in the way along `axis`, after so many steps on the other one.
    fn is_level(&self, axis: usize, obstacle: &Obstacle, steps: i32) -> bool {
        let (Axis { span, direction, .. }, other) = (&self.0[1 - axis], obstacle::span(obstacle.pixels, 1 - axis));
        span.start + direction * steps < other.end && other.start < span.end + direction * steps
    }

    /// When a step is taken: as the line crosses the middle of its pixel, and across before down on a tie.
    fn time(&self, axis: usize, step: i32) -> i64 {
        2 * (2 * i64::from(step) + 1) * i64::from(self.0[1 - axis].steps) + axis as i64
    }

    /// The steps that the other axis has taken before this step of `axis`.
    fn steps_across(&self, axis: usize, step: i32) -> i32 {
        let (other, period) = (&self.0[1 - axis], 4 * i64::from(self.0[axis].steps));
        let taken = (self.time(axis, step) - self.time(1 - axis, 0) + period).div_euclid(period) as i32;
        taken.min(other.stop.map_or(other.steps, |stop| stop.after))
    }
}
