//! What the profiler, the debugger, the explorer, `bonk8 test` and `bonk8 export` need of a console.

use std::sync::Arc;

use super::{Console, Diagnostic, Game};
use crate::lua::{Coverage, Exploration, Failure, Frame, Level, Observation, Query, Tally, View};
use crate::spec::memory::{SCREEN, SCREEN_SIZE};

impl Console {
    /// The cart that is running.
    pub(crate) fn game(&self) -> &Arc<Game> {
        &self.services.game
    }

    pub(crate) fn view(&mut self) -> View<'_> {
        self.vm.view()
    }

    /// Has the next code that is typed at a cart that is over see the variables of this frame.
    pub(crate) fn focus_on(&mut self, find: impl for<'v> FnOnce(&View<'v>) -> Option<Frame<'v>>) {
        self.vm.focus_on(find);
    }

    /// What is to happen at the instructions of the next step.
    pub(crate) fn observation(&mut self) -> &mut Observation {
        self.system_mut().outbox.observation.get_or_insert_default()
    }

    pub(crate) fn exploration(&mut self) -> &mut Exploration {
        &mut self.system_mut().outbox.exploration
    }

    /// For the running cart, with nothing covered.
    pub(crate) fn new_coverage(&self) -> Coverage {
        Coverage::of(&self.vm)
    }

    /// Its values are then the answers of [`Self::view`]. An error is in P8SCII.
    pub(crate) fn ask(&mut self, query: &Query) -> Result<(), Vec<u8>> {
        self.vm.ask(query, &mut self.services)
    }

    /// The latest error that a coroutine died of, once.
    pub(crate) fn take_caught_error(&mut self) -> Option<Box<Diagnostic>> {
        self.caught.take()
    }

    /// The count of each cart that has run since [`Self::start_counting`].
    pub(crate) fn take_counts(&mut self) -> Vec<(Arc<Game>, Tally)> {
        self.close_count();
        std::mem::take(&mut self.counts)
    }

    /// If a test has asked for it, does all of a restart but the new Lua, since the test has to outlast it.
    pub(crate) fn restart_for_test(&mut self) {
        let Some(parameter) = self.system_mut().outbox.test.restart.take() else { return };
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
