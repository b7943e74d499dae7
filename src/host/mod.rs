//! All contact with the system: the command line, files, the window, the speaker and gamepads.

#[cfg(feature = "cli")]
pub mod cli;
mod clock;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "window")]
mod desktop;
#[cfg(feature = "cli")]
mod interruption;
#[cfg(feature = "cli")]
mod launch;
#[cfg(feature = "cli")]
mod pico8_flags;
#[cfg(feature = "window")]
mod platform;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod saving;
pub mod storage;
#[cfg(feature = "window")]
mod trial_file;
