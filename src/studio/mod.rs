//! Making games. Nothing here touches a window, a clock or a file.

pub mod cartridge;
pub mod check;
#[cfg(feature = "editor")]
pub mod editor;
pub mod export;
mod flow;
pub mod language;
pub mod page;
pub mod profile;
pub mod reaching;
pub mod reference;
pub mod sound;
pub mod testing;
