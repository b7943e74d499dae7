//! The whole player as bytes, for a front end that runs ahead or plays over a network.

use std::borrow::Cow;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Player;
use crate::console::{self, Diagnostic};
use crate::player::input::{Devices, Inbox};
use crate::player::run::Posture;
use crate::player::volume::{self, Volume};
use crate::spec::memory::Ram;

/// Ends in the version. A tail of any other is passed over, since the game itself is all in the console's part.
const MARK: &[u8] = b"bonk8 player 1\n";

/// What decides later ticks, beside the console. It follows the console's state, which stays one on its own.
#[derive(BorshSerialize, BorshDeserialize)]
struct Tail<'a> {
    inbox: Cow<'a, Inbox>,
    devices: Cow<'a, Devices>,
    posture: Posture,
    volume: (u8, bool),
    message: (String, u32),
}

impl Player {
    /// There is none if no game has started.
    pub fn save_state(&self) -> Option<Vec<u8>> {
        let (run, Volume { level, is_muted }) = (self.sitting.as_ref()?.run()?, self.stage.settings.volume);
        let tail = Tail {
            inbox: Cow::Borrowed(&self.inbox),
            devices: Cow::Borrowed(&self.devices),
            posture: run.posture(),
            volume: (level, is_muted),
            message: self.stage.message.clone(),
        };
        let mut state = run.console().save_state();
        state.extend(borsh::to_vec(&tail).iter().flat_map(|tail| MARK.iter().chain(tail)));
        Some(state)
    }

    /// Takes what [`Player::save_state`] gave, with or without more bytes after it, or a console's state alone.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), Box<Diagnostic>> {
        let run = self.sitting.as_mut().and_then(|sitting| sitting.run_mut());
        let run = run.ok_or_else(|| Diagnostic::new("there is no game to load the state into"))?;
        let (state, tail) = console::split_state(state);
        let tail = tail.strip_prefix(MARK).and_then(|mut tail| Tail::deserialize(&mut tail).ok());
        run.take_up(state, tail.as_ref().map(|tail| tail.posture).unwrap_or_default()).map_err(Diagnostic::new)?;
        if let Some(Tail { inbox, devices, volume: (level, is_muted), message, .. }) = tail {
            self.inbox = inbox.into_owned();
            self.devices = devices.into_owned();
            self.stage.settings.volume = Volume { level: level.min(volume::STEPS), is_muted };
            self.stage.message = message;
        }
        Ok(())
    }

    /// For cheats and achievements. What is changed through it is in no recording.
    pub fn ram_mut(&mut self) -> Option<&mut Ram> {
        Some(self.sitting.as_mut()?.run_mut()?.console_mut().ram_mut())
    }

    /// Holds until a state is loaded or the game is started anew, and is in no recording.
    pub fn set_unthrottled(&mut self, is_on: bool) {
        if let Some(run) = self.sitting.as_mut().and_then(|sitting| sitting.run_mut()) {
            run.console_mut().set_unthrottled(is_on);
        }
    }

    pub fn show_hitboxes(&mut self, is_on: bool) {
        self.stage.shows_hitboxes = is_on;
    }
}
