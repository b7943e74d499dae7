//! What the profiler, `bonk8 test` and `bonk8 export` need of a console.

use std::sync::Arc;

use super::{Console, Diagnostic, Game};
use crate::lua::{Failure, Level, Tally};
use crate::spec::memory::{SCREEN, SCREEN_SIZE};

impl Console {
    /// The count of each cart that has run since [`Self::start_counting`].
    pub(crate) fn take_counts(&mut self) -> Vec<(Arc<Game>, Tally)> {
        self.close_count();
        std::mem::take(&mut self.counts)
    }

    /// All of a restart but the new Lua, since a test has to outlast it.
    pub(crate) fn restart_for_test(&mut self, parameter: Option<Vec<u8>>) {
        let parameter = self.parameter_after_restart(parameter);
        self.reset_machine(parameter);
        self.vm.forget_save_ids();
        self.system_mut().machine.ram[SCREEN..][..SCREEN_SIZE].fill(0);
    }

    /// Whether the cart is waiting because it has spent its frame's cycles, and not because it has finished a frame.
    pub(crate) fn is_catching_up(&self) -> bool {
        self.vm.is_catching_up()
    }

    /// An error with this message in these of the cart's functions.
    pub(crate) fn explain(&self, message: &str, levels: Vec<Level>) -> Diagnostic {
        Diagnostic {
            message: message.to_owned(),
            ..self.services.game.explain(&Failure { levels, ..Failure::default() })
        }
    }
}
