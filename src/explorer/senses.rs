//! All that the search can tell of a moment of the game.

use super::formula::{Formula, Formulas, Goal};
use super::heroes::{Heroes, Position};
use super::runner::Runner;
use super::variables::{Changes, Fact, News, Tracker, Variables};
use super::{ExploreError, Plan, mix};
use crate::console::Game;
use crate::spec::area::Point as Pixel;

/// Reading all the variables takes a tenth of a light frame, so it is done only after every so many.
const FRAMES_BETWEEN_LOOKS: u32 = 4;
/// The scales of the squares that the hero's place is seen in.
pub const COARSE: u32 = 3;
pub const FINE: u32 = 1;
/// The values of the hints that count. The goal's come after them.
const MOST_HINTS: usize = 32;
const MOST_VALUES: usize = 64;

/// What the author has said, and what the search has learnt, of how to tell moments apart.
pub struct Senses {
    pub goal: Option<Goal>,
    pub hints: Vec<Formula>,
    /// How many values each hint has been seen to give.
    widths: Vec<usize>,
    /// A bit for each value of the hints and the goal that changes often.
    restless: u64,
    pub variables: Variables,
    pub heroes: Heroes,
}

/// What a try has learnt about the hints.
#[derive(Default)]
pub struct HintNews {
    widths: Vec<usize>,
    restless: u64,
}

impl Senses {
    pub fn new(game: &Game, plan: &Plan) -> Result<Self, ExploreError> {
        let mut formulas = Formulas::new(game);
        let goal = plan.goal.as_ref().map(|goal| formulas.goal(goal)).transpose()?;
        let mut hints = Vec::new();
        for text in &plan.hints {
            hints.extend(formulas.list(text)?);
        }
        let (widths, variables, heroes) = (vec![1; hints.len()], Variables::default(), Heroes::default());
        Ok(Self { goal, hints, widths, restless: 0, variables, heroes })
    }

    /// Tells whether stages and details now mean something else.
    pub fn learn(&mut self, news: &HintNews) -> bool {
        if self.widths.iter().zip(&news.widths).any(|(known, seen)| seen > known) {
            self.widths.iter_mut().zip(&news.widths).for_each(|(known, &seen)| *known = seen.max(*known));
            // The values have moved to other places.
            self.restless = 0;
            return true;
        }
        let has_news = self.widths.iter().zip(&news.widths).all(|(known, seen)| seen == known);
        let restless = self.restless | if has_news { news.restless } else { 0 };
        restless != std::mem::replace(&mut self.restless, restless)
    }
}

/// Where the hero is.
#[derive(Clone, Copy)]
pub struct Whereabouts {
    pub position: Position,
    /// The pixel of the map that is drawn at the game's 0,0.
    pub origin: Pixel,
    /// Since the previous frame.
    pub movement: Position,
    /// It goes about two to this power in a thirtieth of a second, or in a hop.
    pub stride: u32,
    pub hops: bool,
    /// The game counts in the map's cells, and not in pixels.
    pub is_in_cells: bool,
}

impl Whereabouts {
    /// The bits of a position that lie within a square of two to the power of `scale` strides. On a board, each square is
    /// one hop.
    fn shift(&self, scale: u32) -> u32 {
        self.stride + if self.hops { 0 } else { scale }
    }

    /// A key for its part of its own coordinates, which is about a screen wide.
    pub fn screen(&self) -> u64 {
        let [x, y] =
            self.position.map(|bits| (i64::from(bits) >> (self.stride + if self.hops { 4 } else { 6 })) as u64);
        mix(x, y)
    }

    /// A key for the square of the world that it is in.
    pub fn square(&self, scale: u32) -> u64 {
        let shift = self.shift(scale);
        let along = |position: i32, origin: i32| ((i64::from(position) + (i64::from(origin) << 16)) >> shift) as u64;
        mix(mix(shift.into(), along(self.position[0], self.origin.x)), along(self.position[1], self.origin.y))
    }

    /// A key for the way that it is going.
    pub fn heading(&self) -> u64 {
        let [x, y] = self.movement.map(|distance| if self.hops { 0 } else { distance.signum() + 1 });
        (3 * x + y) as u64
    }
}

/// Follows a game through one try. Its fields tell of the latest frame.
pub struct Eye<'a> {
    senses: &'a Senses,
    /// How far the goal is from true.
    pub gap: Option<u64>,
    /// A key for the values of the hints and the goal that seldom change, such as a room's number.
    pub stage: u64,
    /// The hints' other values, in the author's order.
    pub details: Vec<u64>,
    pub hero: Option<Whereabouts>,
    /// Where the props are.
    pub props: Vec<Fact>,
    pub has_new_facts: bool,
    reads_variables: bool,
    tracker: Tracker,
    values: [u64; MOST_VALUES],
    changes: [Changes; MOST_VALUES],
    has_looked: bool,
    news: HintNews,
}

impl<'a> Eye<'a> {
    pub fn new(senses: &'a Senses, reads_variables: bool) -> Self {
        Self {
            senses,
            gap: None,
            stage: 0,
            details: Vec::new(),
            hero: None,
            props: Vec::new(),
            has_new_facts: false,
            reads_variables,
            tracker: Tracker::default(),
            values: [0; _],
            changes: [Changes::default(); _],
            has_looked: false,
            news: HintNews { widths: senses.widths.clone(), restless: 0 },
        }
    }

    pub fn facts(&self) -> &[Fact] {
        &self.tracker.facts
    }

    pub fn look(&mut self, runner: &mut Runner) {
        let (frame, origin, pace) = (runner.standing.frame, runner.standing.origin, runner.pace());
        if self.senses.goal.is_some() || !self.senses.hints.is_empty() {
            self.read_hints(runner);
        }
        let view = runner.console().view();
        self.hero = self.senses.heroes.find(&view).map(|(hero, position)| {
            let before = self.hero.map_or(position, |before| before.position);
            let movement = [0, 1].map(|axis| position[axis].wrapping_sub(before[axis]));
            let (stride, is_in_cells) = (hero.stride_at(pace), hero.counts_in_cells(pace));
            Whereabouts { position, origin, movement, stride, hops: hero.hops, is_in_cells }
        });
        let is_due =
            self.reads_variables && frame > 0 && (!self.has_looked || frame.is_multiple_of(FRAMES_BETWEEN_LOOKS));
        self.has_new_facts = is_due && self.tracker.look(&view, &self.senses.variables, frame);
        if let Some(hero) = self.hero.filter(|_| is_due) {
            let props: Vec<_> = self.senses.heroes.props(&view, hero.shift(COARSE)).collect();
            self.has_new_facts |= props != self.props;
            self.props = props;
        }
        self.has_looked = true;
    }

    fn read_hints(&mut self, runner: &mut Runner) {
        let Senses { goal, hints, widths, restless, .. } = self.senses;
        let (mut values, mut count) = ([0; MOST_VALUES], 0);
        for ((hint, &width), seen) in hints.iter().zip(widths).zip(&mut self.news.widths) {
            hint.read_all(runner, |position, reading| {
                *seen = (position + 1).max(*seen);
                if position < width && count + position < MOST_HINTS {
                    values[count + position] = reading.digest;
                }
            });
            count = MOST_HINTS.min(count + width);
        }
        let hint_count = count;
        self.gap = goal.as_ref().map(|goal| {
            goal.gap(runner, |reading| {
                if let Some(value) = values.get_mut(count) {
                    *value = reading.digest;
                    count += 1;
                }
            })
        });
        self.stage = 0;
        self.details.clear();
        for (index, &value) in values[..count].iter().enumerate() {
            if restless >> index & 1 == 0 {
                self.stage = mix(self.stage, value);
                if self.has_looked && value != self.values[index] && self.changes[index].add(runner.standing.frame) {
                    self.news.restless |= 1 << index;
                }
            } else if index < hint_count {
                self.details.push(value);
            }
        }
        self.values = values;
    }

    pub fn into_news(self) -> (HintNews, News) {
        (self.news, self.tracker.news)
    }
}

/// Counts the frames for which nothing that the search can see has changed. Waiting is a move too, in a game with a lift
/// or a scene to sit through.
#[derive(Clone, Copy, Default)]
pub struct Dwell {
    key: Option<u64>,
    pub frames: u32,
}

impl Dwell {
    /// For a try that begins after so many such frames.
    pub fn after(frames: u32) -> Self {
        Self { key: None, frames }
    }

    pub fn update(&mut self, key: u64) {
        self.frames = match self.key.replace(key) {
            None => self.frames,
            Some(before) if before == key => self.frames + 1,
            Some(_) => 0,
        };
    }
}
