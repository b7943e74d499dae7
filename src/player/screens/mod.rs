//! What the player and the editor draw their screens with. None of it touches a cart's memory.

pub mod canvas;
pub mod colours;
pub mod lettering;
pub mod line_editor;
pub mod menu;
pub mod notices;
pub mod presses;
pub mod view;

pub use lettering::lettered;
