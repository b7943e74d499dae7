//! What is built on the console and needs no window, clock or file.

pub mod cartridge;
pub mod check;
#[cfg(feature = "window")]
pub mod editor;
pub mod export;
pub mod film;
pub mod frame_hash;
pub mod overlay;
pub mod pictures;
pub mod playthrough;
pub mod reference;
pub mod replay;
pub mod screens;
pub mod testing;
