//! Moving a box a pixel at a time, which is what climbing, following the ground and nudging need.
//!
//! With no rules, and from a start that overlaps nothing, it ends where [`super::slide`] does.

use super::body::Body;
use super::movement::{Outcome, Staircase, pixel_steps};
use super::obstacle::{Obstacle, Step, X, Y, meet};
use crate::spec::area::{Area, Point};
use crate::spec::fix::Fix;

/// The most that any of [`Give`]'s numbers may be.
pub const MOST_GIVE: i32 = 64;
/// With more obstacles than this, a walk keeps a list of those that are within so many pixels.
const NEIGHBOURHOOD: i32 = 32;

/// How far a move may leave its line to get on, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Give {
    pub step: i32,
    pub nudge: i32,
    pub nudge_up: i32,
}

impl Give {
    /// An area that holds everything that could block this move.
    pub fn reach(self, body: &Body, delta: [Fix; 2]) -> Area {
        // Each pixel of the move may bring a shift, and so may the test that comes before the first.
        let tries = |axis: usize| if delta[axis] == Fix::ZERO { 0 } else { pixel_steps(body, delta)[axis].abs() + 1 };
        let sideways = self.nudge_for(Step { axis: Y, sign: delta[Y].0.signum() });
        super::swept(body, delta).grown(sideways * tries(Y), (self.step + self.nudge) * tries(X))
    }

    /// The furthest that one step may take a box from its place, or have it look.
    pub(super) fn margin(self) -> i32 {
        2 * self.step + self.nudge.max(self.nudge_up) + 2
    }

    fn nudge_for(self, step: Step) -> i32 {
        if step == Step::UP { self.nudge.max(self.nudge_up) } else { self.nudge }
    }
}

/// Counts the tests of a box against an obstacle, so that no call can take for ever.
#[derive(Debug, Default)]
pub struct Effort(usize);

#[derive(Debug, PartialEq, Eq)]
pub struct TooMuch;

impl Effort {
    pub const LIMIT: usize = 1 << 24;

    pub fn spent(&self) -> usize {
        self.0
    }

    #[inline]
    pub(super) fn spend(&mut self, tests: usize) -> Result<(), TooMuch> {
        self.0 += tests;
        if self.0 > Self::LIMIT { Err(TooMuch) } else { Ok(()) }
    }
}

/// A map cell that blocked, with its contact normals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub cell: Point,
    pub normal: Point,
}

pub struct Walk {
    pub outcome: Outcome,
    /// On each axis, where the box was when it was blocked. On the ground, that is the last place where it stood.
    blocked_at: [Option<Area>; 2],
}

impl Walk {
    /// By rows.
    pub fn contacts(&self, obstacles: &[Obstacle]) -> Vec<Contact> {
        let mut contacts: Vec<Contact> = Vec::new();
        let Some(around) = self.blocked_at.into_iter().flatten().reduce(Area::joined) else { return contacts };
        let around = around.grown(1, 1);
        for tile in obstacles.iter().filter(|it| meet(it.pixels, around) && it.object.is_none()) {
            let pushes = |axis: usize, normal: i32| {
                let step = Step { axis, sign: -normal };
                normal * i32::from(self.blocked_at[axis].is_some_and(|area| tile.blocks(area, step, obstacles)))
            };
            let normal = Point::new(pushes(X, self.outcome.normal.x), pushes(Y, self.outcome.normal.y));
            let cell = tile.pixels.corner().cell();
            match contacts.last_mut().filter(|last| last.cell == cell) {
                Some(last) => last.normal = Point::new(last.normal.x | normal.x, last.normal.y | normal.y),
                None => contacts.extend((normal != Point::default()).then_some(Contact { cell, normal })),
            }
        }
        contacts
    }
}

/// `obstacles` has none that is empty: the objects first, and then the tiles by rows. Of those that block at once, the first counts.
pub fn walk(
    body: &Body,
    delta: [Fix; 2],
    give: Give,
    obstacles: &[Obstacle],
    effort: &mut Effort,
) -> Result<Walk, TooMuch> {
    let obstacles = if body.pixels().is_empty() { &[] } else { obstacles };
    let (mut walker, mut around) = (Walker::new(body, delta, give), Surroundings::new(obstacles, effort));
    for axis in [X, Y] {
        walker.test(axis, &mut around)?;
    }
    walker.find_ground(&mut around)?;
    for axis in Staircase::new(pixel_steps(body, delta)) {
        if walker.stops.iter().all(Option::is_some) {
            break;
        }
        walker.advance(axis, &mut around)?;
    }
    Ok(walker.finish(body, delta))
}

/// A step that was blocked.
#[derive(Clone, Copy)]
struct Stop {
    area: Area,
    step: Step,
    obstacle: Obstacle,
}

pub(super) struct Surroundings<'a> {
    all: &'a [Obstacle],
    has_one_ways: bool,
    /// Those that touch an area.
    near: Option<(Area, Vec<Obstacle>)>,
    effort: &'a mut Effort,
}

impl<'a> Surroundings<'a> {
    pub fn new(all: &'a [Obstacle], effort: &'a mut Effort) -> Self {
        Self { all, has_one_ways: all.iter().any(|obstacle| obstacle.one_way), near: None, effort }
    }

    /// The first obstacle that blocks the step.
    #[inline(always)]
    fn blocker(&mut self, area: Area, step: Step) -> Result<Option<&Obstacle>, TooMuch> {
        if self.all.len() > NEIGHBOURHOOD as usize {
            self.keep_near(area.grown(1, 1))?;
        }
        let near = self.near.as_ref().map_or(self.all, |(_, near)| near);
        self.effort.spend(1 + near.len())?;
        let ahead = area + step.times(1);
        for obstacle in near.iter().filter(|obstacle| meet(obstacle.pixels, ahead)) {
            if obstacle.blocks(area, step, near) {
                return Ok(Some(obstacle));
            }
            // It may have looked through them all for a seam.
            self.effort.spend(near.len())?;
        }
        Ok(None)
    }

    #[inline(always)]
    fn stop(&mut self, area: Area, step: Step) -> Result<Option<Stop>, TooMuch> {
        Ok(self.blocker(area, step)?.map(|&obstacle| Stop { area, step, obstacle }))
    }

    #[inline(never)]
    fn keep_near(&mut self, area: Area) -> Result<(), TooMuch> {
        if self.near.as_ref().is_none_or(|near| area.within(near.0) != area) {
            self.effort.spend(self.all.len())?;
            let around = area.grown(NEIGHBOURHOOD, NEIGHBOURHOOD);
            self.near = Some((around, self.all.iter().filter(|it| meet(it.pixels, around)).copied().collect()));
        }
        Ok(())
    }

    #[inline(always)]
    fn is_free(&mut self, area: Area, step: Step) -> Result<bool, TooMuch> {
        Ok(self.blocker(area, step)?.is_none())
    }
}

/// A box on its way. Its surroundings may change between two steps.
pub(super) struct Walker {
    pub area: Area,
    signs: [i32; 2],
    give: Give,
    stops: [Option<Stop>; 2],
}

impl Walker {
    pub fn new(body: &Body, delta: [Fix; 2], give: Give) -> Self {
        Self { area: body.pixels(), signs: delta.map(|delta| delta.0.signum()), give, stops: [None; 2] }
    }

    /// Its next step along an axis, unless it does not move on that one, or has been stopped there.
    pub fn next_step(&self, axis: usize) -> Option<Step> {
        Some(Step { axis, sign: self.signs[axis] }).filter(|step| step.sign != 0 && self.stops[axis].is_none())
    }

    /// Before the first step: a flush obstacle blocks at once, even a move of less than a pixel, unless there is a way
    /// round it.
    pub fn test(&mut self, axis: usize, around: &mut Surroundings) -> Result<(), TooMuch> {
        let Some(step) = self.next_step(axis) else { return Ok(()) };
        let Some(stop) = around.stop(self.area, step)? else { return Ok(()) };
        if self.climb(step, around)?.is_some() {
            return Ok(());
        }
        match self.nudge(step, around)? {
            None => self.stops[axis] = Some(stop),
            // A move that also goes across could carry it past the gap, so that shift waits for its pixel.
            Some(shift) if self.signs[1 - axis] == 0 => self.area = self.area + shift,
            Some(_) => {}
        }
        Ok(())
    }

    /// A box that neither rises nor falls follows the ground too, if it starts on it.
    pub fn find_ground(&mut self, around: &mut Surroundings) -> Result<(), TooMuch> {
        if self.give.step > 0 && self.signs[Y] == 0 {
            self.stops[Y] = around.stop(self.area, Step::DOWN)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, axis: usize, around: &mut Surroundings) -> Result<(), TooMuch> {
        let Some(step) = self.next_step(axis) else { return Ok(()) };
        let stop = around.stop(self.area, step)?;
        if let Some(stop) = stop {
            let Some(shift) = self.way_round(step, around)? else {
                self.stops[axis] = Some(stop);
                return Ok(());
            };
            self.area = self.area + shift;
        }
        self.area = self.area + step.times(1);
        if self.is_standing() {
            self.follow_ground(step, around.has_one_ways && stop.is_none(), around)
        } else {
            Ok(())
        }
    }

    /// Where it would take the step from, if it can take it at all.
    pub fn start_of(&self, step: Step, around: &mut Surroundings) -> Result<Option<Area>, TooMuch> {
        if around.is_free(self.area, step)? {
            return Ok(Some(self.area));
        }
        Ok(self.way_round(step, around)?.map(|shift| self.area + shift))
    }

    /// `body` and `delta` are those that it began with.
    pub fn finish(self, body: &Body, delta: [Fix; 2]) -> Walk {
        let (stops, moved, steps) = (self.stops, self.area.corner() - body.pixels().corner(), pixel_steps(body, delta));
        let end = |axis: usize, start: Fix, moved: i32| match stops[axis] {
            Some(_) => start.floor() + Fix::from_int(moved),
            None => start + delta[axis] + Fix::from_int(moved - steps[axis]),
        };
        let [across, down] = stops.map(|stop| stop.map_or(0, |stop| -stop.step.sign));
        let object = |axis: usize| stops[axis].and_then(|stop| stop.obstacle.object);
        let outcome = Outcome {
            position: [end(X, body.x, moved.x), end(Y, body.y, moved.y)],
            normal: Point::new(across, down),
            object: object(Y).or(object(X)),
        };
        Walk { outcome, blocked_at: stops.map(|stop| stop.map(|stop| stop.area)) }
    }

    fn way_round(&self, step: Step, around: &mut Surroundings) -> Result<Option<Point>, TooMuch> {
        match self.climb(step, around)? {
            None => self.nudge(step, around),
            climb => Ok(climb),
        }
    }

    fn is_standing(&self) -> bool {
        self.give.step > 0 && self.stops[Y].is_some_and(|stop| stop.step == Step::DOWN)
    }

    /// After a step sideways: up onto a one-way surface that it has just met, or else down to the ground.
    fn follow_ground(&mut self, step: Step, may_rise: bool, around: &mut Surroundings) -> Result<(), TooMuch> {
        let mut area = self.area;
        for _ in 0..if may_rise { self.give.step } else { 0 } {
            if !around.is_free(area, Step::UP)? {
                break;
            }
            area = area + Step::UP.times(1);
            if let Some(ground) = around.stop(area, Step::DOWN)?
                && ground.obstacle.one_way
                && around.is_free(area - step.times(1), Step::DOWN)?
            {
                self.stand(ground);
                return Ok(());
            }
        }
        for drop in 0..=self.give.step {
            if let Some(ground) = around.stop(self.area + Step::DOWN.times(drop), Step::DOWN)? {
                self.stand(ground);
                break;
            }
        }
        Ok(())
    }

    fn stand(&mut self, ground: Stop) {
        self.area = ground.area;
        self.stops[Y] = Some(ground);
    }

    fn climb(&self, step: Step, around: &mut Surroundings) -> Result<Option<Point>, TooMuch> {
        let height = if step.axis == X { self.give.step } else { 0 };
        Ok(self.clearance(step, Step::UP, height, around)?.map(|pixels| Step::UP.times(pixels)))
    }

    /// The nearer side wins, and then left or up.
    fn nudge(&self, step: Step, around: &mut Surroundings) -> Result<Option<Point>, TooMuch> {
        let (across, mut most, mut best) = (1 - step.axis, self.give.nudge_for(step), None);
        if most == 0 {
            return Ok(None);
        }
        for side in [-1, 1].map(|sign| Step { axis: across, sign }) {
            if side.sign != -self.signs[across]
                && let Some(pixels) = self.clearance(step, side, most, around)?
            {
                (best, most) = (Some(side.times(pixels)), pixels - 1);
            }
        }
        Ok(best)
    }

    /// The least shift to one side, with nothing in its own way, after which `step` is free.
    fn clearance(&self, step: Step, side: Step, most: i32, around: &mut Surroundings) -> Result<Option<i32>, TooMuch> {
        for pixels in 1..=most {
            if !around.is_free(self.area + side.times(pixels - 1), side)? {
                break;
            }
            if around.is_free(self.area + side.times(pixels), step)? {
                return Ok(Some(pixels));
            }
        }
        Ok(None)
    }
}
