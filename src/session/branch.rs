//! A run that has left its timeline.

use super::Session;
use crate::console::{Console, Diagnostic, Event, Input, State};

/// A copy of a session's console, which goes from savepoint to savepoint and remembers no input. It writes nothing.
pub struct Branch {
    pub console: Console,
    /// The cart asked to quit in the latest step.
    has_quit: bool,
}

impl Branch {
    /// Runs a step as a session would. Tells whether the cart flipped.
    pub fn step(&mut self, input: &Input) -> bool {
        let step = self.console.step(input);
        let has_flipped = step.flipped;
        self.has_quit = step.events.contains(&Event::Quit);
        self.console.restart_for_test();
        has_flipped
    }

    /// Whether the latest step left the cart with more to do.
    pub fn goes_on(&self) -> bool {
        *self.console.state() == State::Running && !self.has_quit
    }
}

impl Session {
    pub(crate) fn branch(&self) -> Result<Branch, Box<Diagnostic>> {
        let mut console = self.copy_of_console()?;
        console.set_silent(true);
        Ok(Branch { console, has_quit: false })
    }
}
