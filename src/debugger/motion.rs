//! Runs on or back, a little at a time, until there is a reason to stop.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::breakpoints::{Code, Traps, Verdict};
use super::frozen::Frozen;
use super::scan::{Instant, Phase, Scan, Sight};
use super::stepping::{Goal, Stepper};
use super::stop::{Reason, Stop};
use super::{DebugError, Debugger};
use crate::console::{Game, Input, State};
use crate::session::{Moment, Session};

/// A step, and an instant in it.
pub type Position = (u64, Instant);

/// How to go on from a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Continue,
    StepIn,
    StepOver,
    StepOut,
    /// Undoes the latest step. If there is none, it goes to the previous statement of this function or its caller.
    StepBack,
    ReverseContinue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Going,
    Stopped,
    /// The cart has ended, or failed.
    Ended,
}

pub enum Travel {
    Forward { skipped: Option<Instant>, stepper: Option<Stepper>, reason: Reason },
    Backward { before: Position, stretches: Stretches, goal: Option<Goal>, copy: Box<Session> },
}

/// The steps of a timeline from one of them back to the start, in ever longer stretches. So what is near is found
/// soon, and what is far costs little more than playing it.
pub struct Stretches {
    first: u64,
    last: u64,
    length: u64,
}

impl Stretches {
    pub fn back_from(session: &Session, last: u64) -> Self {
        Self { first: session.first_step() + 1, last, length: 1 }
    }
}

impl Iterator for Stretches {
    type Item = RangeInclusive<u64>;

    fn next(&mut self) -> Option<Self::Item> {
        const LONGEST: u64 = 256;
        let steps = (self.last + 1).saturating_sub(self.length).max(self.first)..=self.last;
        (self.last, self.length) = (self.last.min(steps.start() - 1), LONGEST.min(self.length * 4));
        (!steps.is_empty()).then_some(steps)
    }
}

impl Debugger {
    /// Sets off from a stop. [`Self::advance`] then does the work.
    pub fn resume(&mut self, motion: Motion) -> Result<(), DebugError> {
        let stop = self.stop.as_mut().ok_or(DebugError::Running)?;
        let (moment, code) = (stop.moment(), stop.code.clone());
        let here = (moment.step, (moment.instruction, stop.phase));
        let goal = match motion {
            Motion::Continue | Motion::ReverseContinue => None,
            Motion::StepIn => Some(Goal::AnyStatement),
            Motion::StepOver => Some(Goal::Over),
            Motion::StepOut => Some(Goal::Out),
            Motion::StepBack => Some(Goal::Back(stop.frozen.view().stack().count())),
        };
        if goal.is_none() {
            self.trail.clear();
        }
        if matches!(motion, Motion::StepBack | Motion::ReverseContinue) {
            if let Some(origin) = self.trail.pop() {
                return self.stop_at(origin, Reason::Step, None);
            }
            let stretches = Stretches::back_from(&self.session, moment.step);
            let copy = Box::new(self.session.silent_fork()?);
            self.travel = Travel::Backward { before: here, stretches, goal, copy };
        } else {
            self.session.return_to(moment.step - 1)?;
            self.trail.extend(goal.map(|_| here));
            let stepper = goal.map(|goal| Stepper::new(code, goal, moment.instruction));
            self.travel = Travel::Forward { skipped: Some(here.1), stepper, reason: Reason::Step };
        }
        self.stop = None;
        Ok(())
    }

    /// Has a running cart stop at its next statement, for this reason.
    pub fn interrupt(&mut self, reason: Reason) -> Result<(), DebugError> {
        if self.stop.is_some() {
            return Ok(());
        }
        let code = self.code_of(&self.session.console().game().clone());
        let (skipped, origin) = match &self.travel {
            Travel::Forward { skipped, .. } => (*skipped, skipped.map_or(0, |(number, _)| number)),
            Travel::Backward { stretches, before, .. } => {
                self.session.return_to(stretches.last.min(before.0 - 1))?;
                (None, 0)
            }
        };
        self.travel =
            Travel::Forward { skipped, stepper: Some(Stepper::new(code, Goal::AnyStatement, origin)), reason };
        if *self.session.console().state() != State::Running {
            // There is no next statement, so the last one it is.
            let (last, copy) = (self.session.position(), Box::new(self.session.silent_fork()?));
            let (stretches, goal) = (Stretches::back_from(&self.session, last), Some(Goal::Back(usize::MAX)));
            self.travel = Travel::Backward { before: (last + 1, (0, Phase::Arriving)), stretches, goal, copy };
        }
        Ok(())
    }

    /// Whether the next [`Self::advance`] is a new step of the game, and so takes input.
    pub fn is_live(&self) -> bool {
        self.is_going_forward() && self.session.position() == self.session.inputs().last_step()
    }

    pub fn is_going_forward(&self) -> bool {
        self.stop.is_none() && matches!(self.travel, Travel::Forward { .. })
    }

    /// Runs one step forward, or looks through some backward. Steps that have been played are played the same again.
    pub fn advance(&mut self, input: &Input) -> Result<Progress, DebugError> {
        match self.travel {
            _ if self.stop.is_some() => {}
            Travel::Forward { .. } => {
                self.go_forward(input)?;
                let goes_on = *self.session.console().state() == State::Running || self.session.may_be_revived();
                if self.stop.is_none() && !goes_on {
                    return Ok(Progress::Ended);
                }
            }
            Travel::Backward { .. } => self.go_back()?,
        }
        Ok(if self.stop.is_some() { Progress::Stopped } else { Progress::Going })
    }

    fn go_forward(&mut self, input: &Input) -> Result<(), DebugError> {
        let (code, traps) = self.traps_of(&self.session.console().game().clone());
        let Travel::Forward { skipped, stepper, reason } = &mut self.travel else { return Ok(()) };
        let mut scan = Scan::new(traps);
        (scan.skipped, scan.stepper) = (skipped.take(), stepper.take());
        if let Some(stepper) = &mut scan.stepper {
            stepper.code = code;
        }
        let scan = self.session.observe(scan, input);
        *stepper = scan.stepper;
        let (step, goal, mut judge) = (self.session.position(), reason.clone(), None);
        for together in scan.sightings.chunk_by(|a, b| a.0 == b.0) {
            let (position, mut found) = ((step, together[0].0), None);
            for (_, sight) in together {
                let reason = self.weigh(position, sight, &goal, true, &mut judge)?;
                found = found.or(reason.map(|reason| (reason, sight)));
            }
            if let Some((reason, sight)) = found {
                let writer = if let Sight::Change { writer, .. } = sight { *writer } else { None };
                return self.stop_at(position, reason, writer);
            }
        }
        Ok(())
    }

    fn go_back(&mut self) -> Result<(), DebugError> {
        let placeholder = Travel::Forward { skipped: None, stepper: None, reason: Reason::Entry };
        let Travel::Backward { before, mut stretches, goal, mut copy } =
            std::mem::replace(&mut self.travel, placeholder)
        else {
            return Ok(());
        };
        let Some(steps) = stretches.next() else {
            self.session.return_to(0)?;
            return self.interrupt(Reason::Entry);
        };
        copy.return_to(steps.start() - 1)?;
        let mut sightings = Vec::new();
        for step in steps {
            let (code, traps) = self.traps_of(&copy.console().game().clone());
            let mut scan = Scan::new(traps);
            scan.stepper = goal.map(|goal| Stepper::new(code, goal, 0));
            for (instant, sight) in copy.observe(scan, &Input::default()).sightings {
                // Going back, a change is met before it is made.
                let instant = match sight {
                    Sight::Change { writer: Some(writer), .. } => (writer, Phase::Before),
                    _ => instant,
                };
                sightings.extend(((step, instant) < before).then_some(((step, instant), sight)));
            }
        }
        // Of those that are level, a breakpoint says more than the end of a step.
        sightings.sort_by_key(|(position, sight)| (*position, !matches!(sight, Sight::Goal)));
        let mut judge = None;
        for (position, sight) in sightings.iter().rev() {
            if let Some(reason) = self.weigh(*position, sight, &Reason::Step, false, &mut judge)? {
                return self.stop_at(*position, reason, None);
            }
        }
        self.travel = Travel::Backward { before, stretches, goal, copy };
        Ok(())
    }

    /// Whether a sight is a reason to stop. Only going forward is anything printed, or a hit counted. `judge` is a copy
    /// that is kept for working out conditions.
    fn weigh(
        &mut self,
        (step, (instruction, _)): Position,
        sight: &Sight,
        goal: &Reason,
        is_forward: bool,
        judge: &mut Option<Frozen>,
    ) -> Result<Option<Reason>, DebugError> {
        let (index, verdict) = match sight {
            Sight::Breakpoint(index, verdict) => (*index, verdict),
            Sight::Change { watch, change, .. } => {
                let text = format!("{} goes from {} to {}", self.watched[*watch].0, change.old, change.new);
                return Ok(Some(Reason::Change(*watch, text)));
            }
            Sight::Error(message) => return Ok(self.stops_on_errors.then(|| Reason::Error(message.clone()))),
            Sight::Goal => return Ok(Some(goal.clone())),
            Sight::Printed(line) => {
                self.output.extend(is_forward.then(|| line.clone()));
                return Ok(None);
            }
        };
        let (breakpoint, hits) = &mut self.breakpoints[index];
        let verdict = match verdict {
            _ if !is_forward && breakpoint.rules.only_logs() => return Ok(None),
            Verdict::Undecided => {
                let moment = Moment { step, instruction };
                let frozen = match judge {
                    Some(frozen) => frozen.move_to(moment).map(|()| frozen)?,
                    None => judge.insert(Frozen::at(&self.session, moment)?),
                };
                match breakpoint.rules.verdict_in(frozen) {
                    Ok(Some(verdict)) => verdict,
                    Ok(None) => return Ok(None),
                    Err(cause) => return Ok(Some(Reason::Breakpoint(index, Some(cause.to_string())))),
                }
            }
            verdict => verdict.clone(),
        };
        *hits += u64::from(is_forward);
        Ok(match verdict {
            _ if is_forward && !breakpoint.rules.counts(*hits) => None,
            Verdict::Logs(line) => {
                self.output.push(line);
                None
            }
            _ => Some(Reason::Breakpoint(index, None)),
        })
    }

    /// `writer` is the number of the instruction that has just changed a watched value.
    pub(super) fn stop_at(
        &mut self,
        (step, (instruction, phase)): Position,
        reason: Reason,
        writer: Option<u64>,
    ) -> Result<(), DebugError> {
        let mut frozen = Frozen::at(&self.session, Moment { step, instruction: writer.unwrap_or(instruction) })?;
        let code = self.code_of(&frozen.game());
        let mut place = None;
        if writer.is_some() {
            let before = frozen.stack(&code);
            frozen.move_to(Moment { step, instruction })?;
            let is_same_frame = before.len() == frozen.stack(&code).len();
            place = before.into_iter().next().filter(|_| is_same_frame).map(|(_, location)| location);
        }
        self.stop = Some(Stop { reason, phase, frozen, code, writer: place, copies: Vec::new() });
        Ok(())
    }

    fn traps_of(&mut self, game: &Arc<Game>) -> (Arc<Code>, Arc<Traps>) {
        let code = self.code_of(game);
        self.traps.take_if(|(of, _)| !Arc::ptr_eq(of, &code));
        let traps = self.traps.get_or_insert_with(|| {
            let traps = Traps::watching(self.watched.iter().map(|(_, expression)| expression.clone()).collect());
            (code.clone(), Arc::new(traps.with_breakpoints(&code, self.breakpoints.iter().map(|(it, _)| it))))
        });
        traps.clone()
    }
}
