//! One run on several machines. Each has the same states and the same buttons, so all else that a run reads must be in
//! those, or be the same everywhere.

use super::Player;
use crate::console::Diagnostic;

/// Who else has this run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Company {
    #[default]
    Alone,
    /// The game has this machine's saves, which its states take to the others.
    Host,
    /// The game has the host's saves. This machine's own are neither read nor written, until a game is started anew.
    Guest,
}

impl Player {
    /// To be called before a state is saved for the others, or one of theirs is loaded. A host calls it again after it has
    /// loaded a state of its own past, which may lack some of its saves.
    pub fn set_company(&mut self, company: Company) {
        if let Some(play) = self.play_mut() {
            play.set_company(company);
        }
    }

    /// Starts the game again in the same way on every machine. They may be at different frames, and have guessed each other's
    /// buttons wrongly, so nothing of the present moment is kept but the saves.
    pub fn reset_in_step(&mut self) -> Result<(), Box<Diagnostic>> {
        let Some(console) = self.console() else { return Ok(()) };
        self.load_state(&console.fresh_state()?)?;
        (self.inbox, self.devices, self.context.message) = Default::default();
        Ok(())
    }
}
