//! `print`: the cursor, the P8SCII control codes and the drawing of characters.

mod codes;
mod cursor;
mod glyph;
mod printer;
mod style;

pub use cursor::Cursor;
pub use printer::{Pause, Printer};
