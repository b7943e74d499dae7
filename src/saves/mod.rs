//! What is kept of a game, under what name, and what wins. Every front end saves through here, into a [`Store`].
//!
//! | Rule | Is in |
//! |---|---|
//! | Only what a game changed is written, merged into what is stored at that moment | `queue` |
//! | Nothing is replaced but by ordinary play without a copy being kept | `queue`, `copies` |
//! | A game stays itself through a new version, a move and a new name. In doubt the player is asked | `identity` |
//! | `cstore` data outlives a new version: where the author has changed the cart, the author wins | `format` |
//! | Slots outlive it too, and open with the version that made them | `slots` |
//! | `cartdata` goes by its id, in PICO-8's format. On an exported page it is private to its game | `game` |
//! | A save that cannot be made is reported, and tried again | `queue` |

mod backup;
mod copies;
mod earlier;
pub(crate) mod file_names;
mod format;
mod game;
mod holdings;
mod identity;
mod items;
mod queue;
mod record;
mod slots;
mod store;

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use backup::{BackupError, Restored};
pub use copies::Reason;
pub use file_names::portable_path;
pub use game::GameSaves;
pub use holdings::Holding;
pub use identity::Place;
pub use items::{Item, Subject};
pub use queue::{News, Saves};
pub use slots::{SLOTS, Slot, SlotView, Undo};
pub use store::{About, MemoryStore, Store};

use crate::console::StateError;
use crate::session::ActionError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    #[error("cannot read {key}: {cause}")]
    Read { key: String, cause: io::Error },
    #[error("the slot is empty")]
    Empty,
    #[error(transparent)]
    State(#[from] StateError),
    #[error(transparent)]
    Action(#[from] ActionError),
}

/// A panic on one thread must not keep another from saving.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
