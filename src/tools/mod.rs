//! What is built on the console and needs no window, clock or file.

pub mod cartridge;
pub mod film;
pub mod pictures;
pub mod playthrough;
pub mod replay;
pub mod screens;
