//! Going back through a playthrough's [`History`].

use super::history::{History, Past};
use super::{Playthrough, advance, apply};
use crate::console::State;
use crate::player::replay::{Moment, PackedState};

impl Playthrough {
    /// Keeps the past from now on, so that it can be gone back to.
    pub fn keep_history(&mut self) {
        self.history = Some(History::default());
        self.take_state_if_due();
    }

    /// The memory that the past takes.
    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, History::bytes)
    }

    pub(super) fn remember(&mut self, moment: Moment, was_shown: bool) {
        if let Some(history) = &mut self.history {
            history.add_step(Past { moment, was_shown });
            self.take_state_if_due();
        }
    }

    fn take_state_if_due(&mut self) {
        let time = self.steps();
        if let Some(history) = self.history.as_mut().filter(|history| history.wants_state()) {
            history.add_state(time, PackedState::new(&self.console.save_state()));
        }
    }

    /// Goes back so many steps, or as far as it can. Tells whether it moved.
    pub fn rewind(&mut self, steps: u64) -> Result<bool, String> {
        let Some(earliest) = self.history.as_ref().and_then(History::earliest) else { return Ok(false) };
        let time = self.steps().saturating_sub(steps).max(earliest);
        if time == self.steps() { Ok(false) } else { self.go_to(time).and(Ok(true)) }
    }

    /// Goes back to the end of the frame before the one that is shown, or of that one if the cart has failed since.
    pub fn step_back(&mut self) -> Result<bool, String> {
        let has_failed = matches!(self.console.state(), State::Failed(_));
        let time = self.history.as_ref().and_then(|history| history.frames().nth(usize::from(!has_failed)));
        time.map_or(Ok(false), |time| self.go_to(time).and(Ok(true)))
    }

    /// Runs the frame that is shown again, so that it has a trace if tracing has been turned on since.
    pub fn retrace(&mut self) -> Result<(), String> {
        if self.actions.is_empty() { self.go_to(self.steps()) } else { Ok(()) }
    }

    fn go_to(&mut self, time: u64) -> Result<(), String> {
        let Some(history) = &mut self.history else { return Ok(()) };
        // A frame's trace is whole only if all of its steps are run.
        let before_frame = history.frames().filter(|&frame| frame <= time).take_while(|frame| time - frame < 8).nth(1);
        let mut stretches = history.cut(time, before_frame.unwrap_or(time.saturating_sub(1))).peekable();
        let Some(first) = stretches.peek() else { return Ok(()) };
        if let Err(cause) = first.state.load_into(&mut self.console) {
            drop(stretches);
            self.keep_history();
            return Err(cause);
        }
        self.is_rerunning.set(true);
        for Past { moment, .. } in stretches.flat_map(|stretch| &stretch.steps) {
            moment.actions.iter().for_each(|action| drop(apply(&mut self.console, action)));
            advance(&mut self.console, &moment.input);
        }
        self.is_rerunning.set(false);
        self.actions.clear();
        self.recording.borrow_mut().cut(time);
        self.update_tape();
        Ok(())
    }
}
