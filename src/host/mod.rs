//! All contact with the system: the command line, files, the window, the speaker and gamepads.

pub mod bundle;
pub mod cli;
pub mod files;
mod headless;
#[cfg(feature = "window")]
pub mod player;
mod report;
mod run;
pub mod saves;
#[cfg(feature = "window")]
pub mod window;
