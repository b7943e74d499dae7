//! The pause menu and the pages behind it.

mod controls;
mod options;
mod pause;
mod slots;

pub use options::OptionsMenu;
pub use pause::{PauseMenu, Verdict};
