//! What the player draws over a game or in place of one. None of it touches a cart's memory.

pub mod notices;
pub mod paint;
pub mod pause;
pub mod presses;
pub mod shelf;

pub use paint::lettered;
