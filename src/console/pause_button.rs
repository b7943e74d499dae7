//! When a press of the pause button opens the menu. The cart has a say in that, so it is part of a snapshot.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Console, State};
use crate::spec::memory::SUPPRESS_PAUSE;

/// The steps that a cart gets to finish a frame in which it may turn down the pause button.
const PATIENCE: u8 = 8;

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct PauseLatch {
    was_held: bool,
    /// Steps since a press that is still to be answered.
    pending: Option<u8>,
}

impl Console {
    /// To be asked after each step. The cart sees the button for a frame, in which it can ask to keep the menu shut.
    pub(crate) fn pause_is_due(&mut self, is_held: bool, frame_is_done: bool) -> bool {
        let is_new = !std::mem::replace(&mut self.pause.was_held, is_held) && is_held;
        let Some(waited) = self.pause.pending.take().or(is_new.then_some(0)) else { return false };
        if !frame_is_done && waited < PATIENCE && self.state == State::Running {
            self.pause.pending = Some(waited + 1);
            return false;
        }
        std::mem::take(&mut self.system_mut().machine.ram[SUPPRESS_PAUSE]) != 1
    }
}
