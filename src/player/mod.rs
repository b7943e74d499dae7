//! Playing, for every front end. Nothing here touches a window, a clock or a file.
//!
//! A front end sends the [`Player`] each [`input::Signal`], and calls [`Player::tick`] sixty times a second.

pub mod camera;
mod facade;
pub mod film;
pub mod frame_hash;
pub mod input;
pub mod library;
mod menus;
pub mod overlay;
pub mod pictures;
pub mod playthrough;
pub mod port;
mod prompt;
pub mod replay;
mod run;
pub mod screens;
mod services;
mod settings;
mod shelf;
mod sitting;
mod slots;
mod speed;
mod stage;
#[cfg(test)]
mod tests;
mod toml_file;
mod volume;

pub use facade::{Errand, Frame, Player, Reloading, Setup};
pub use services::{Folders, Mark, Source, Tape, Title};
pub use settings::Settings;
