//! The pause menu and the pages behind it.

mod controls;
mod failure;
mod greetings;
mod options;
mod pause;
mod saves;
mod slots;

pub use failure::{FailureMenu, WayOn};
pub use options::OptionsMenu;
pub use pause::{PagePosture, PauseMenu, Verdict};
