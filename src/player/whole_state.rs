//! What a front end needs that runs ahead, plays over a network, or reaches into the cart's memory.

use std::borrow::Cow;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Player;
use super::gameplay::{Gameplay, Posture};
use super::input::{Devices, Inbox};
use super::menus::PagePosture;
use super::volume::{self, Volume};
use crate::console::{self, Diagnostic};
use crate::session::Action;

/// Each ends in its version. A tail of any other is passed over, since the game itself is all in the console's part.
const MARKS: [&[u8]; 2] = [b"bonk8 player 1\n", b"bonk8 player 2\n"];

/// What decides later ticks, beside the console. It follows the console's state, which stays one on its own. From
/// version 2 on, a [`PagePosture`] follows it.
#[derive(BorshSerialize, BorshDeserialize)]
struct Tail<'a> {
    inbox: Cow<'a, Inbox>,
    devices: Cow<'a, Devices>,
    posture: Posture,
    volume: (u8, bool),
    message: (String, u32),
}

fn read_tail(bytes: &[u8]) -> Option<(Tail<'static>, PagePosture)> {
    match MARKS.map(|mark| bytes.strip_prefix(mark)) {
        [Some(mut version_1), _] => Some((Tail::deserialize(&mut version_1).ok()?, PagePosture::default())),
        [_, version_2] => BorshDeserialize::deserialize(&mut version_2?).ok(),
    }
}

impl Player {
    /// The whole player as bytes, if a game has started. What the game writes in the next second is held back, in case
    /// this state is loaded again: see [`crate::Session::save_provisional_state`].
    pub fn save_state(&mut self) -> Option<Vec<u8>> {
        let (play, Volume { level, is_muted }) = (self.game.as_mut()?.play_mut()?, self.context.settings.volume);
        let (posture, page) = play.posture();
        let tail = Tail {
            inbox: Cow::Borrowed(&self.inbox),
            devices: Cow::Borrowed(&self.devices),
            posture,
            volume: (level, is_muted),
            message: self.context.message.clone(),
        };
        let mut state = play.session.save_provisional_state();
        state.extend(MARKS[1]);
        (tail, page).serialize(&mut state).ok()?;
        Some(state)
    }

    /// Takes what [`Player::save_state`] gave, with or without more bytes after it, or a console's state alone.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), Box<Diagnostic>> {
        let play = self.game.as_mut().and_then(|game| game.play_mut());
        let play = play.ok_or_else(|| Diagnostic::new("there is no game to load the state into"))?;
        let (state, tail) = console::split_state(state);
        let tail = read_tail(tail);
        let postures = tail.as_ref().map(|(tail, page)| (tail.posture, *page)).unwrap_or_default();
        play.take_up(state, postures, &mut self.context).map_err(|cause| Diagnostic::new(cause.to_string()))?;
        if let Some((Tail { inbox, devices, volume: (level, is_muted), message, .. }, _)) = tail {
            self.inbox = inbox.into_owned();
            self.devices = devices.into_owned();
            self.context.settings.volume = Volume { level: level.min(volume::STEPS), is_muted };
            self.context.message = message;
        }
        Ok(())
    }

    /// Makes the cart's RAM hold `bytes` from `address` on, for cheats and GPIO pins. What changes enters the timeline.
    pub fn write_ram(&mut self, address: u16, bytes: &[u8]) {
        let Some(play) = self.play_mut() else { return };
        if play.console().ram()[address.into()..].starts_with(bytes) {
            return;
        }
        for (address, &byte) in (address..=u16::MAX).zip(bytes) {
            if play.console().ram()[usize::from(address)] != byte {
                play.session.act(Action::Poke { address, bytes: vec![byte] }).expect("a poke cannot fail");
            }
        }
    }

    /// Holds until a state is loaded or the game is started anew.
    pub fn set_unthrottled(&mut self, is_on: bool) {
        if let Some(play) = self.play_mut().filter(|play| play.console().options().unthrottled != is_on) {
            play.session.act(Action::Unthrottle(is_on)).expect("the budget can always be changed");
        }
    }

    pub fn show_hitboxes(&mut self, is_on: bool) {
        self.context.shows_hitboxes = is_on;
    }

    pub(super) fn play_mut(&mut self) -> Option<&mut Gameplay> {
        self.game.as_mut()?.play_mut()
    }
}
