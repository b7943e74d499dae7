//! Follows one step, and lists all that the debugger might stop at or print. It changes nothing, and never halts the
//! cart: which of those comes first, or last, is decided afterwards.

use std::sync::Arc;

use super::breakpoints::{Traps, Verdict};
use super::stepping::Stepper;
use super::watch::{Change, Watch};
use crate::console::Event;
use crate::lua::{Flow, Instruction, Observer, View};
use crate::spec::p8scii;

/// Orders what happens at one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// The previous instruction has just done its work.
    Arriving,
    Before,
    During,
}

/// An instruction's number in its step, and a phase.
pub type Instant = (u64, Phase);

#[derive(Clone, Debug)]
pub enum Sight {
    /// By its index among the traps.
    Breakpoint(usize, Verdict),
    /// By the index of its watch. With no writer, the console made it between two steps.
    Change {
        watch: usize,
        change: Change,
        writer: Option<u64>,
    },
    Error(String),
    /// Where a step of the debugger's ends.
    Goal,
    Printed(String),
}

#[derive(Default)]
pub struct Scan {
    traps: Arc<Traps>,
    pub stepper: Option<Stepper>,
    /// What is sighted up to here is passed over.
    pub skipped: Option<Instant>,
    pub sightings: Vec<(Instant, Sight)>,
    watches: Vec<Watch>,
    /// The number of the latest instruction, whether it may have changed a watched value, and whether it called a
    /// built-in function.
    previous: Option<u64>,
    may_have_changed: bool,
    has_called: bool,
    events_seen: usize,
}

impl Scan {
    pub fn new(traps: Arc<Traps>) -> Self {
        Self { traps, ..Self::default() }
    }

    /// Tells whether it counts.
    fn sight(&mut self, instant: Instant, sight: Sight) -> bool {
        let counts = Some(instant) > self.skipped;
        self.sightings.extend(counts.then_some((instant, sight)));
        counts
    }

    fn look_for_changes(&mut self, instant: Instant, view: &View) {
        for watch in 0..self.watches.len() {
            if let Some(change) = self.watches[watch].look(view) {
                self.sight(instant, Sight::Change { watch, change, writer: self.previous });
            }
        }
    }

    fn look_for_lines(&mut self, instant: Instant, view: &View) {
        let events = &view.system().outbox.events;
        for event in events.get(self.events_seen..).unwrap_or(events) {
            if let Event::Printed(line) | Event::Logged { line, .. } | Event::Notice(line) = event {
                self.sight(instant, Sight::Printed(line.clone()));
            }
        }
        self.events_seen = events.len();
    }
}

impl Observer for Scan {
    fn before_step(&mut self, view: &mut View) {
        self.watches = self.traps.watched.iter().map(|watched| Watch::new(watched.clone(), view)).collect();
        (self.previous, self.events_seen, self.may_have_changed) = (None, 0, true);
    }

    fn before_instruction(&mut self, instruction: &Instruction, view: &mut View) -> Flow {
        let number = instruction.number;
        if self.may_have_changed {
            self.look_for_changes((number, Phase::Arriving), view);
        }
        if self.has_called {
            self.look_for_lines((number, Phase::Arriving), view);
        }
        self.may_have_changed = !self.watches.is_empty() && self.traps.dependencies.may_change_by(instruction, view);
        (self.previous, self.has_called) = (Some(number), instruction.built_in().is_some());
        if let Some((index, verdict)) = self.traps.breakpoint_at(instruction, view) {
            self.sight((number, Phase::Before), Sight::Breakpoint(index, verdict));
        }
        if self.stepper.as_mut().is_some_and(|stepper| stepper.has_arrived(instruction, view))
            && self.sight((number, Phase::Before), Sight::Goal)
        {
            self.stepper.take_if(|stepper| stepper.goes_forward());
        }
        Flow::Run
    }

    fn on_error(&mut self, message: &[u8]) {
        let number = self.previous.unwrap_or(0);
        self.sight((number, Phase::During), Sight::Error(p8scii::to_unicode(message)));
        if let Some(stepper) = &mut self.stepper {
            stepper.lose_thread();
        }
    }

    fn after_step(&mut self, view: &mut View) {
        self.look_for_changes((self.previous.unwrap_or(0), Phase::During), view);
        if let Some(stepper) = self.stepper.as_mut().filter(|_| view.top_level().is_none()) {
            stepper.lose_thread();
        }
    }
}
