//! What a debugger needs of a session: steps that are followed an instruction at a time, and a record of what
//! happened when.

use std::any::Any;
use std::ops::RangeInclusive;

use super::Session;
use crate::console::{Event, Input, State, StateError};
use crate::lua::{Edit, Observer};

/// A point in a run, just before an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// The step that is under way, from 1.
    pub step: u64,
    /// How many instructions have run in it.
    pub instruction: u64,
}

/// Something about a step that its author may want to go back to. The later kinds matter more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Printed,
    Saved,
    /// The cart had used up its cycles, and not finished its frame.
    Late,
    /// Such as the error of a coroutine.
    Notice,
    Failed,
}

/// What is known of the steps that have been run, while there are checkpoints.
#[derive(Clone, Default)]
pub struct History {
    last_step: u64,
    /// The steps that finished a frame.
    flips: Vec<u64>,
    marks: Vec<(u64, Mark)>,
    has_failed: bool,
    /// In the order of their moments, each with its step.
    edits: Vec<(u64, Edit)>,
}

impl History {
    pub(super) fn end_at(&mut self, step: u64) {
        self.has_failed &= step >= self.last_step;
        self.last_step = self.last_step.min(step);
        self.flips.truncate(self.flips.partition_point(|&flip| flip <= step));
        self.marks.truncate(self.marks.partition_point(|&(marked, _)| marked <= step));
        self.edits.retain(|&(edited, _)| edited <= step);
    }
}

impl Session {
    /// Runs the next step of the timeline, or at its end a new one with `input`. Nothing of what it writes is kept.
    ///
    /// If the observer halts or changes the cart, the session is good for nothing but [`Self::return_to`].
    pub(crate) fn observe<O: Observer>(&mut self, mut observer: O, input: &Input) -> O {
        observer.before_step(&mut self.console.view());
        self.console.observation().observer = Some(Box::new(observer));
        if self.position < self.inputs.last_step() {
            self.run_next_step();
        } else {
            self.step(input);
            self.take_effects();
        }
        let observer = self.console.system_mut().outbox.observation.take().and_then(|it| it.observer);
        let observer = observer.and_then(|observer| (observer as Box<dyn Any>).downcast().ok());
        let mut observer: O = *observer.expect("the observer is where it was put");
        observer.after_step(&mut self.console.view());
        observer
    }

    /// A [`Self::seek`] that takes nothing of the console as it is now.
    pub(crate) fn return_to(&mut self, step: u64) -> Result<(), StateError> {
        let step = step.max(self.first_step);
        self.go_to_checkpoint(self.checkpoints.as_ref().and_then(|all| all.before(step)).cloned())?;
        if self.position < step { self.seek(step) } else { Ok(()) }
    }

    /// Runs steps of the timeline up to this one, and takes no checkpoint.
    pub(crate) fn run_on_to(&mut self, step: u64) {
        while self.position < step.min(self.inputs.last_step()) {
            self.run_next_step();
        }
    }

    /// Whether a cart that is over is set going again by a later step, of the timeline or of a replay.
    pub(crate) fn may_be_revived(&self) -> bool {
        self.inputs.has_action_after(self.position) || (self.is_replaying() && self.may_recover())
    }

    /// Changes the cart inside a step, whenever that is run from now on, and forgets all that came after. The session is
    /// left before that step. No replay holds such a change.
    pub(crate) fn edit(&mut self, step: u64, edit: Edit) -> Result<(), StateError> {
        self.return_to(step - 1)?;
        let (input, mut edits) = (self.inputs.at(step), std::mem::take(&mut self.history.edits));
        self.end_at(step - 1);
        self.inputs.push(input);
        edits.retain(|(edited, earlier)| (*edited, earlier.instruction) <= (step, edit.instruction));
        edits.push((step, edit));
        self.history.edits = edits;
        Ok(())
    }

    pub(super) fn schedule_edits(&mut self) {
        for (_, edit) in self.history.edits.iter().filter(|&&(step, _)| step == self.position + 1) {
            self.console.observation().edits.push_back(edit.clone());
        }
    }

    pub(super) fn add_to_history(&mut self, has_flipped: bool, events: &[Event]) {
        let (history, step) = (&mut self.history, self.position);
        if self.checkpoints.is_none() || step <= history.last_step {
            return;
        }
        let has_failed = matches!(self.console.state(), State::Failed(_));
        let marks = events.iter().filter_map(|event| match event {
            Event::Printed(_) | Event::Logged { .. } => Some(Mark::Printed),
            Event::Saved(_) => Some(Mark::Saved),
            Event::Notice(_) | Event::DataLost(_) | Event::MissingCart(_) => Some(Mark::Notice),
            _ => None,
        });
        let marks = marks.chain(self.console.is_catching_up().then_some(Mark::Late));
        let mark = marks.chain((has_failed && !history.has_failed).then_some(Mark::Failed)).max();
        history.marks.extend(mark.map(|mark| (step, mark)));
        history.flips.extend(has_flipped.then_some(step));
        (history.last_step, history.has_failed) = (step, has_failed);
    }

    /// In the order of their steps.
    pub(crate) fn marks(&self) -> &[(u64, Mark)] {
        &self.history.marks
    }

    /// The last step of the frame that `step` is in, or of the timeline.
    pub(crate) fn end_of_frame(&self, step: u64) -> u64 {
        let later = &self.frames[self.frames.partition_point(|&frame| frame < step)..];
        later.first().copied().unwrap_or(self.inputs.last_step())
    }

    /// The steps from the flip before `step` up to it.
    pub(crate) fn frame_up_to(&self, step: u64) -> RangeInclusive<u64> {
        let earlier = &self.history.flips[..self.history.flips.partition_point(|&flip| flip < step)];
        earlier.last().unwrap_or(&self.first_step) + 1..=step
    }

    /// The step that made the picture that is shown, or in which the cart has failed since.
    pub(crate) fn step_on_screen(&self) -> u64 {
        self.known_step_on_screen().unwrap_or(self.position)
    }

    /// Whether the picture came with the state at which the timeline begins, so that none of its steps drew it.
    pub(crate) fn shows_older_picture(&self) -> bool {
        self.known_step_on_screen().is_none() && self.console.flips() > 0
    }

    fn known_step_on_screen(&self) -> Option<u64> {
        let failure = self.marks().iter().rfind(|&&(step, mark)| mark == Mark::Failed && step <= self.position);
        let shown = self.frames[..self.frames.partition_point(|&frame| frame <= self.position)].last();
        shown.copied().max(failure.map(|&(step, _)| step))
    }
}
