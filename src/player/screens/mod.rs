//! What the player draws over a game or in place of one. None of it touches a cart's memory.

pub mod canvas;
pub mod menu;
pub mod notices;
pub mod paint;
pub mod presses;

pub use paint::lettered;
