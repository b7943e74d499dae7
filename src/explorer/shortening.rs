//! Makes a route shorter and plainer, while it still does what it did.

use super::crew::Crew;
use super::ghost::Strictness;
use super::race::Race;
use super::route::{Buttons, Point};
use super::runner::{Played, Runner};
use super::senses::Senses;
use super::{ExploreError, Stage};

/// Changes that are tried at a time.
const BATCH: usize = 8;
/// The frames that a race may run for each frame of the route: at least, at first, and before it may give up.
const LEAST_EFFORT: u64 = 8;
const FIRST_EFFORT: u64 = 64;
const FAIR_EFFORT: u64 = 1024;

/// What a route must end with.
#[derive(Clone, Copy)]
pub enum Aim {
    Goal,
    /// The symptom with this key.
    Fault(u64),
}

impl Aim {
    /// `has_reached_goal` is asked only if that matters.
    pub fn is_met(self, played: &Played, has_reached_goal: impl FnOnce() -> bool) -> bool {
        match self {
            Self::Goal => has_reached_goal(),
            Self::Fault(key) => played.symptom.as_ref().is_some_and(|symptom| symptom.key == key),
        }
    }
}

pub struct Shortener<'a, 'c> {
    pub crew: &'a mut Crew<'c>,
    pub senses: &'a Senses,
    pub aim: Aim,
    pub allowed: Buttons,
    /// The shortest route so far.
    pub best: Point,
    /// The crew's count of frames at which it must stop.
    pub limit: u64,
}

impl Shortener<'_, '_> {
    pub fn run(mut self) -> Result<Point, ExploreError> {
        // To try every cut takes about the square of the length. Where that is too much, a race gains more.
        let can_cut_in_full = u64::from(self.best.frame).pow(2) <= self.frames_left() / 2;
        self.cut(self.frames_left() / if can_cut_in_full { 2 } else { 16 })?;
        let (mut effort, mut failures) = (FIRST_EFFORT, 0);
        let mut strictness = [Strictness::Place, Strictness::Flags, Strictness::Counts].into_iter().cycle().peekable();
        while failures < 3 || effort <= FAIR_EFFORT {
            let length = u64::from(self.best.frame);
            let affordable = self.frames_left() / 8 * 7 / length.max(1);
            if affordable < LEAST_EFFORT {
                break;
            }
            // One thorough race gains more than a last one that has only the leftovers. A race spends less if it must.
            effort = if affordable < 3 * effort { effort.max(affordable) } else { effort };
            let Some(race) = Race::new(&mut self, *strictness.peek().expect("a cycle has no end"))? else { break };
            race.run(effort)?;
            if length - u64::from(self.best.frame) > length / 200 {
                failures = 0;
            } else {
                failures += 1;
                strictness.next();
            }
            effort *= 2;
        }
        self.cut(self.frames_left() / 2)?;
        self.release(self.frames_left())?;
        Ok(self.best)
    }

    pub fn frames_left(&self) -> u64 {
        self.limit.saturating_sub(self.crew.frames).min(self.crew.frames_left())
    }

    pub fn show(&self) {
        self.crew.show(Stage::Shortening { length: self.best.frame.into() });
    }

    /// Leaves out frames: long stretches first, and then ever shorter ones, for about so many frames' work.
    fn cut(&mut self, allowance: u64) -> Result<(), ExploreError> {
        self.by_stretches(allowance, |_| Vec::new())
    }

    /// Lets go of each button wherever it is not needed, so that what is left says what matters.
    fn release(&mut self, allowance: u64) -> Result<(), ExploreError> {
        let used = self.best.route().0.into_iter().fold(0, |all, buttons| all | buttons);
        let buttons: Vec<Buttons> = (0..Buttons::BITS).rev().map(|bit| 1 << bit).filter(|it| used & it != 0).collect();
        // The gain is only in looks, so a long route gets little of it.
        let share = allowance.min(64 * u64::from(self.best.frame) + 100_000) / buttons.len().max(1) as u64;
        for button in buttons {
            self.by_stretches(share, |stretch| stretch.iter().map(|held| held & !button).collect())?;
        }
        Ok(())
    }

    /// Puts what `change` makes of each stretch in its place, if the route still works then.
    fn by_stretches(
        &mut self,
        allowance: u64,
        change: impl Fn(&[Buttons]) -> Vec<Buttons>,
    ) -> Result<(), ExploreError> {
        let limit = self.crew.frames.saturating_add(allowance.min(self.frames_left()));
        let mut size = (self.best.frame as usize).next_power_of_two();
        while size > 0 {
            let mut next = 0;
            loop {
                let buttons = self.best.route().0;
                let changed = (next..buttons.len()).step_by(size).filter_map(|start| {
                    let (stretch, rest) = buttons[start..].split_at(size.min(buttons.len() - start));
                    let new = change(stretch);
                    (new != stretch).then(|| (self.best.at(start as u32), [&new, rest].concat()))
                });
                let jobs: Vec<_> = changed.take(BATCH).collect();
                let Some((last, _)) = jobs.last() else { break };
                let cost: usize = jobs.iter().map(|(_, rest)| rest.len()).sum();
                if self.crew.frames + cost as u64 > limit || self.frames_left() == 0 {
                    return Ok(());
                }
                next = self.take_first_that_works(&jobs)?.unwrap_or(last.frame as usize + size);
                self.show();
            }
            size /= 2;
        }
        Ok(())
    }

    /// Each job is a point and the buttons to go on with. Gives the frame of the point that was taken.
    fn take_first_that_works(&mut self, jobs: &[(Point, Vec<Buttons>)]) -> Result<Option<usize>, ExploreError> {
        let (aim, goal, length) = (self.aim, self.senses.goal.as_ref(), self.best.frame);
        let play = |runner: &mut Runner, rest: &Vec<Buttons>| {
            let mut held = Vec::new();
            // A hang takes some frames to tell, which a cut may have left it too few of.
            let may_hang = |runner: &Runner| runner.standing.stalled > 0 && runner.standing.frame + 1 < length;
            while let Some(buttons) = rest.get(held.len()).copied().or_else(|| may_hang(runner).then_some(0)) {
                held.push(buttons);
                let played = runner.play(buttons);
                if aim.is_met(&played, || goal.is_some_and(|goal| goal.holds(runner))) {
                    return Some(held);
                } else if played.is_last || runner.must_stop() {
                    break;
                }
            }
            None
        };
        let results = self.crew.run(jobs, play)?;
        let Some((from, held)) = jobs.iter().zip(results).find_map(|((from, _), held)| Some((from, held??))) else {
            return Ok(None);
        };
        self.best = self.crew.extend(from, &held);
        Ok(Some(from.frame as usize))
    }
}
