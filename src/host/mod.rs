//! All contact with the system: the command line, files, the window, the speaker and gamepads.

pub mod cli;
mod commands;
#[cfg(feature = "window")]
mod desktop;
mod interruption;
mod launch;
mod pico8_flags;
#[cfg(feature = "window")]
mod platform;
mod report;
mod storage;
