//! The commands for making a game.

pub mod api;
pub mod check;
pub mod new;
pub mod test;
