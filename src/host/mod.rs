//! All contact with the system: the command line, files, the window, the speaker and gamepads.

pub mod bundle;
mod captures;
pub mod cli;
mod commands;
mod companions;
mod demos;
#[cfg(feature = "window")]
mod edit;
mod export;
mod export_files;
pub mod files;
mod headless;
mod launch;
mod library;
mod pico8_flags;
#[cfg(feature = "window")]
pub mod player;
mod report;
mod run;
pub mod saves;
#[cfg(feature = "sound")]
mod speaker;
#[cfg(feature = "window")]
pub mod window;
