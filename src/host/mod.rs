//! All contact with the system: the command line, files, the window, the speaker and gamepads.

#[cfg(target_os = "wasi")]
pub mod browser;
#[cfg(feature = "cli")]
pub mod cli;
mod clock;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "window")]
mod desktop;
#[cfg(feature = "cli")]
#[cfg_attr(target_os = "wasi", path = "browser/interruption.rs")]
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
