//! Moving in a session's timeline, changing it, and branching off from it.

use super::{Checkpoints, Effects, PackedState, Session, StepInput};
use crate::console::{Console, Diagnostic, State, StateError};

/// A frame's hitboxes are whole only if all of its steps are run, and it may have this many.
const LONGEST_TRACED_FRAME: u64 = 8;

impl Session {
    /// Goes to the end of any earlier or later step, or with 0 to the start. Beyond the end of the timeline, steps are
    /// added with a replay's input, or else with none. The steps on the way write nothing, and make no picture or sound.
    ///
    /// It fails only if one of the game's other carts has changed since a checkpoint, and then changes nothing.
    pub fn seek(&mut self, step: u64) -> Result<(), StateError> {
        let target = step.max(self.first_step);
        let lead = if self.console.is_tracing() { LONGEST_TRACED_FRAME } else { 1 };
        let checkpoint = self.checkpoints.as_ref().and_then(|all| all.before(target.saturating_sub(lead))).cloned();
        let is_on_the_way = self.position < target && self.actions.is_empty();
        if !is_on_the_way || checkpoint.as_ref().is_some_and(|(taken, _)| *taken > self.position) {
            self.go_to_checkpoint(checkpoint)?;
        }
        self.effects.forget_after(target);
        let (effects, was_silent) = (std::mem::take(&mut self.effects), self.console.set_silent(true));
        let paste = self.console.offer_paste(None);
        while self.position < target {
            self.console.set_silent(was_silent || self.position + 1 < target);
            self.run_next_step();
            // Closer and closer together, as the steps just before the target are the likeliest to be wanted next.
            self.take_checkpoint_if_due(target - self.position);
        }
        self.console.set_silent(was_silent);
        self.console.offer_paste(paste);
        self.effects = effects;
        self.events.clear();
        Ok(())
    }

    /// Puts other input in the place of all from step `from` on, and ends any replay. The session stays at its step, or
    /// at the new last one, as if that input had always been there.
    pub fn amend(&mut self, from: u64, inputs: impl IntoIterator<Item = StepInput>) -> Result<(), StateError> {
        let (position, kept) = (self.position, from.saturating_sub(1).max(self.first_step));
        if position > kept {
            self.seek(kept)?;
        }
        self.script = None;
        self.end_at(kept);
        while self.inputs.last_step() < kept {
            self.inputs.push(StepInput::default());
        }
        for input in inputs {
            self.inputs.push(input);
        }
        self.update_recording();
        let target = position.min(self.inputs.last_step());
        if target > self.position { self.seek(target) } else { Ok(()) }
    }

    /// A copy at the same step of the same timeline, which another thread can run. It shares this session's
    /// environment, has no recorder, and never has effects.
    pub fn fork(&self) -> Result<Self, Box<Diagnostic>> {
        Ok(Self {
            console: self.copy_of_console()?,
            game: self.game.clone(),
            environment: self.environment.clone(),
            start: self.start.clone(),
            first_step: self.first_step,
            inputs: self.inputs.clone(),
            position: self.position,
            actions: self.actions.clone(),
            script: self.script.clone(),
            checkpoints: self.checkpoints.clone(),
            frames: self.frames.clone(),
            #[cfg(feature = "cli")]
            history: self.history.clone(),
            effects: Effects::of_fork(),
            events: Vec::new(),
            recording: None,
        })
    }

    /// A [`Self::fork`] that mixes no samples.
    #[cfg(feature = "cli")]
    pub(crate) fn silent_fork(&self) -> Result<Self, Box<Diagnostic>> {
        let mut fork = self.fork()?;
        fork.set_silent(true);
        Ok(fork)
    }

    pub(super) fn copy_of_console(&self) -> Result<Console, Box<Diagnostic>> {
        let mut console = self.console_at_start()?;
        for game in self.console.carts().chain(self.console.versions()) {
            console.add_version(game.clone());
        }
        console.restore(&self.console.save_state())?;
        Ok(console)
    }

    /// Checkpoints make a seek quick, and take up to 64 MiB. With none, a seek back runs from the start. This drops any
    /// that there are.
    pub fn set_checkpoints(&mut self, are_kept: bool) {
        self.checkpoints = are_kept.then(Checkpoints::default);
    }

    /// The memory that the checkpoints take.
    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.as_ref().map_or(0, Checkpoints::bytes)
    }

    /// The earliest step that can be sought, which is 0 unless the timeline begins with a state.
    pub fn first_step(&self) -> u64 {
        self.first_step
    }

    /// The step that ended the frame before the one that is shown, or that one if the cart has failed since.
    pub(crate) fn previous_frame(&self) -> Option<u64> {
        let has_failed = matches!(self.console.state(), State::Failed(_));
        let shown = &self.frames[..self.frames.partition_point(|&frame| frame <= self.position)];
        shown.iter().copied().nth_back(usize::from(!has_failed))
    }

    /// Runs the frame that is shown again, so that it has a trace if tracing has been turned on since.
    pub(crate) fn retrace(&mut self) -> Result<(), StateError> {
        if self.actions.is_empty() { self.seek(self.position) } else { Ok(()) }
    }

    /// Forgets the steps after this one. A replay goes on.
    pub(crate) fn forget_future(&mut self) {
        if self.position < self.inputs.last_step() {
            self.end_at(self.position);
            self.update_recording();
        }
    }

    pub(super) fn end_at(&mut self, step: u64) {
        self.inputs.end_at(step.min(self.inputs.last_step()));
        self.frames.truncate(self.frames.partition_point(|&frame| frame <= step));
        #[cfg(feature = "cli")]
        self.history.end_at(step);
        if let Some(checkpoints) = &mut self.checkpoints {
            checkpoints.end_at(step);
        }
        if let Some(recording) = &mut self.recording {
            recording.keep_changes(self.inputs.change_count());
        }
    }

    pub(super) fn take_checkpoint_if_due(&mut self, least_gap: u64) {
        // A state does not hold the locals of an error, so a seek to one has to meet it again.
        let has_failed = matches!(self.console.state(), State::Failed(_));
        if let Some(checkpoints) = &mut self.checkpoints
            && !has_failed
            && checkpoints.is_due(self.position, least_gap)
        {
            checkpoints.add(self.position, PackedState::new(&self.console.save_state()));
        }
    }

    /// With no checkpoint, it goes to the start.
    pub(super) fn go_to_checkpoint(&mut self, checkpoint: Option<(u64, PackedState)>) -> Result<(), StateError> {
        let (position, state) = match (checkpoint, &self.start.state) {
            (Some((position, state)), _) => (position, state.unpack()?),
            (None, Some(state)) => (self.first_step, state.unpack()?),
            (None, None) => (0, self.console_at_start().expect("this game has started before").save_state()),
        };
        self.console.restore(&state)?;
        self.position = position;
        self.actions.clear();
        Ok(())
    }

    fn console_at_start(&self) -> Result<Console, Box<Diagnostic>> {
        Console::new(self.game.clone(), self.start.options.clone(), self.environment.clone())
    }

    pub(super) fn run_next_step(&mut self) {
        if self.position == self.inputs.last_step() {
            self.add_step(self.scripted().unwrap_or_default());
            return;
        }
        #[cfg(feature = "cli")]
        self.schedule_edits();
        let StepInput { actions, input } = self.inputs.at(self.position + 1);
        for action in &actions {
            // Only an amended timeline can hold an action that fails, and such a one changes nothing.
            let _ = self.apply(action);
        }
        self.advance(&input);
    }
}
