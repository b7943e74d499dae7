//! What a game writes, held until its step is final.

use std::collections::VecDeque;

use super::Session;
use crate::console::{Event, StateError};

/// The calls of [`Session::take_effects`] for which a provisional state can be gone back to. RetroArch runs up to 12
/// frames ahead, and netplay takes back up to 60.
const ROLLBACK_WINDOW: u32 = 64;

/// Something that a game writes to the outside: a save, a line of text, the clipboard or a capture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    pub step: u64,
    pub event: Event,
}

#[derive(Default)]
pub struct Effects {
    waiting: VecDeque<Effect>,
    /// The oldest first.
    marks: VecDeque<Mark>,
    are_dropped: bool,
}

/// A provisional state, and how the session stood when it was taken.
struct Mark {
    checksum: u32,
    position: u64,
    actions: usize,
    /// How many of the waiting effects came before it.
    effects: usize,
    age: u32,
}

impl Effects {
    pub fn of_fork() -> Self {
        Self { are_dropped: true, ..Self::default() }
    }

    /// Keeps the writes among a step's events, and adds the rest to `others`.
    pub fn sort(&mut self, step: u64, events: Vec<Event>, others: &mut Vec<Event>) {
        for event in events {
            if !is_write(&event) {
                others.push(event);
            } else if !self.are_dropped {
                self.waiting.push_back(Effect { step, event });
            }
        }
    }

    /// Makes all steps so far final.
    pub fn settle(&mut self) {
        self.marks.clear();
    }

    pub fn forget_after(&mut self, step: u64) {
        self.settle();
        self.waiting.retain(|effect| effect.step <= step);
    }
}

fn is_write(event: &Event) -> bool {
    use Event::*;
    !matches!(event, Notice(_) | DataLost(_) | MissingCart(_) | Pause | Quit | SetTitle(_) | Label | ShowFolder)
}

impl Session {
    /// The writes of the steps that are final, in order. A front end calls this after each step, and carries them out.
    ///
    /// Each comes out once. There are none for a step that is run by a seek or in a fork, or that a seek or a rollback
    /// has taken back before this call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        let Effects { waiting, marks, .. } = &mut self.effects;
        marks.retain(|mark| mark.age < ROLLBACK_WINDOW);
        let count = marks.front().map_or(waiting.len(), |oldest| oldest.effects);
        for mark in marks {
            mark.age += 1;
            mark.effects -= count;
        }
        waiting.drain(..count).collect()
    }

    /// A state for a front end that runs ahead or guesses at a remote player's input. The steps after it are not final
    /// until [`Self::take_effects`] has been called 64 times, or until [`Self::settle`].
    pub fn save_provisional_state(&mut self) -> Vec<u8> {
        let state = self.console.save_state();
        let Effects { waiting, marks, .. } = &mut self.effects;
        marks.push_back(Mark {
            checksum: crate::console::checksum_in(&state),
            position: self.position,
            actions: self.actions.len(),
            effects: waiting.len(),
            age: 0,
        });
        state
    }

    /// Takes back the steps since a provisional state, with all that they wrote. Tells whether `state` is such a one,
    /// and if not does nothing.
    pub fn roll_back(&mut self, state: &[u8]) -> Result<bool, StateError> {
        let checksum = crate::console::checksum_in(state);
        let Some(index) = self.effects.marks.iter().rposition(|mark| mark.checksum == checksum) else {
            return Ok(false);
        };
        self.console.restore(state)?;
        self.effects.marks.truncate(index + 1);
        let Mark { position, actions, effects, .. } = self.effects.marks[index];
        self.effects.waiting.truncate(effects);
        if position < self.position {
            self.actions = self.inputs.at(position + 1).actions;
        }
        self.actions.truncate(actions);
        self.position = position;
        self.events.clear();
        if position < self.first_step {
            self.restart_timeline(state);
        }
        self.forget_future();
        Ok(true)
    }

    /// Makes all steps so far final, as when the game is about to be closed.
    pub fn settle(&mut self) {
        self.effects.settle();
    }
}
