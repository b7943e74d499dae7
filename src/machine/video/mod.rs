//! Drawing, text and the displayed picture.
//!
//! Everything that a cart can poke lives in RAM alone, so a drawing call is a function of RAM and its arguments.
//! [`Video`] holds the little that has no address. Names in brackets are the probes that show a rule.

mod display;
mod font;
mod mapping;
mod registers;

pub use display::{Picture, display};
pub use font::draw_text;
pub use mapping::{is_remapped, remap};

use crate::spec::memory::Ram;

/// The screen and the sheet are this many pixels each way.
pub const SIDE: i32 = 128;
/// Bytes in a row of the screen or the sheet.
const PITCH: usize = 64;

/// The video state that is not in RAM.
#[derive(Clone, Debug, Default)]
pub struct Video {}

impl Video {
    /// Sets the registers as a cart finds them. [memory/power_on]
    pub fn power_on(&mut self, ram: &mut Ram) {
        *self = Self::default();
        ram[registers::HOME_X] = 0;
        ram[registers::CURSOR..][..2].fill(0);
        self.reset(ram);
    }

    /// Restores 0x5f00..0x5f40 and 0x5f50..0x5f80, but for the cursor and its home. [memory/reset]
    pub fn reset(&mut self, ram: &mut Ram) {
        registers::reset(ram);
    }
}
