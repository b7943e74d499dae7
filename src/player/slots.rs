//! The states that the person keeps of one game.

use super::Source;
use super::playthrough::Playthrough;
use super::stage::Stage;
use crate::console::{self, Console};
use crate::machine::video::Picture;

pub const COUNT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// From 0.
    Numbered(usize),
    /// Where a game from the shelf was left.
    Left,
}

impl Slot {
    /// Each version of a cart has slots of its own, as it can take no other's states.
    fn name(self, console: &Console) -> String {
        let cart: String = console.fingerprint()[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        match self {
            Self::Numbered(index) => format!("{cart}-{}", index + 1),
            Self::Left => format!("{cart}-left"),
        }
    }

    pub fn read(self, source: &mut dyn Source, console: &Console) -> Result<Option<Vec<u8>>, String> {
        source.read_slot(&self.name(console))
    }

    /// There is none for a slot that is empty, and a blank one for a state that cannot be read.
    pub fn picture(self, source: &mut dyn Source, console: &Console) -> Option<Box<Picture>> {
        let state = self.read(source, console).transpose()?.unwrap_or_default();
        Some(Box::new(console::picture_in(&state).copied().unwrap_or([0; _])))
    }

    pub fn save(self, source: &mut dyn Source, console: &Console, stage: &mut Stage) {
        match (source.write_slot(&self.name(console), &console.save_state()), self) {
            (Ok(()), Self::Numbered(index)) => stage.say(&format!("saved in slot {}", index + 1)),
            (Ok(()), Self::Left) => {}
            (Err(cause), _) => stage.complain("cannot save the state", &cause),
        }
    }

    /// Gives the state that it replaced, if it did.
    pub fn load(self, source: &mut dyn Source, play: &mut Playthrough, stage: &mut Stage) -> Option<Vec<u8>> {
        let before = play.console().save_state();
        let loaded =
            self.read(source, play.console()).and_then(|state| state.map(|it| self.put_in(play, &it)).transpose());
        match (&loaded, self) {
            (Ok(Some(())), Self::Numbered(index)) => stage.say(&format!("loaded slot {}. ctrl+u undoes", index + 1)),
            (Ok(None), Self::Numbered(index)) => stage.say(&format!("slot {} is empty", index + 1)),
            (Ok(_), Self::Left) => {}
            (Err(cause), _) => stage.complain("cannot load the state", cause),
        }
        loaded.ok()?.and(Some(before))
    }

    fn put_in(self, play: &mut Playthrough, state: &[u8]) -> Result<(), String> {
        if self == Self::Left { play.restore(state).map_err(|error| error.message) } else { play.load(state) }
    }
}
