//! Counting cycles for the profiler, through all the carts that a game loads.

use std::rc::Rc;

use super::{Console, Game};
use crate::lua::Tally;

impl Console {
    /// The cart cannot notice.
    pub(crate) fn start_counting(&mut self) {
        self.vm.watch();
    }

    /// The count of each cart that has run since.
    pub(crate) fn take_counts(&mut self) -> Vec<(Rc<Game>, Tally)> {
        self.close_count();
        std::mem::take(&mut self.counts)
    }

    /// Tells whether there was one.
    pub(super) fn close_count(&mut self) -> bool {
        let tally = self.vm.system_mut().outbox.tally.take();
        tally.map(|tally| self.counts.push((self.around.game.clone(), tally))).is_some()
    }
}
