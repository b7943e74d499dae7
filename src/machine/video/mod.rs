//! Drawing, text and the displayed picture.
//!
//! Everything that a cart can poke lives in RAM alone, so a drawing call is a function of RAM and its arguments, and
//! gives back its cost. [`Video`] holds the little that has no address. Names in brackets are the probes that show a
//! rule.

mod band;
mod blit;
mod canvas;
mod display;
mod font;
mod ink;
pub mod lines;
pub mod map;
mod mapping;
pub mod palettes;
pub mod registers;
pub mod rounds;
pub mod shapes;
pub mod sheet;
pub mod sprites;
pub mod state;
pub mod text;

use borsh::{BorshDeserialize, BorshSerialize};

pub use display::{Picture, Shown, apply_screen_mode, display};
pub use font::GLYPHS;
pub use mapping::{draws_from_screen, draws_on_screen, is_remapped, reaches_screen, remap};
pub use registers::DISPLAY_PALETTE;
#[cfg(feature = "cli")]
pub use {display::source_of_pixel, mapping::sheet_address};

use crate::spec::area::{Area, CELL, Flip, Point, SIDE};
use crate::spec::memory::Ram;
use crate::spec::stored::possible;

/// Bytes in a row of the screen or the sheet.
const PITCH: usize = 64;

/// What a call costs in PICO-8's system cycles. [cpu/shape_calls, cpu/sprite_calls]
pub type Cycles = u32;

/// Whether a call changes the screen. Its cost, and all else that it does, are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pixels {
    Painted,
    /// They may be left as they are, since no one will look.
    Counted,
}

/// The cost of a call that finds its whole shape outside the clip rectangle.
const REJECTED: Cycles = 2;

/// The cost of `pixels` at `per_tick` pixels for every two cycles, which is the step that PICO-8 counts in.
fn cost(pixels: u32, per_tick: u32) -> Cycles {
    pixels / per_tick * 2
}

/// The video state that is not in RAM.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Video {
    pub cursor: text::Cursor,
    pub tline_precision: lines::Precision,
}

possible!(Video { cursor });

impl Video {
    /// Sets the registers as a cart finds them. [memory/power_on]
    pub fn power_on(&mut self, ram: &mut Ram) {
        self.tline_precision = lines::Precision::default();
        self.cursor.jump(ram, Point::default());
        self.reset(ram);
    }

    /// Restores 0x5f00..0x5f40 and 0x5f50..0x5f80, but for the cursor and its home. [memory/reset]
    pub fn reset(&mut self, ram: &mut Ram) {
        registers::reset(ram);
    }

    /// `cls`: also resets the clip rectangle and the cursor. [shapes/cls]
    pub fn clear(&mut self, ram: &mut Ram, colour: u8) -> Cycles {
        state::reset_clip(ram);
        self.cursor.jump(ram, Point::default());
        shapes::clear(ram, colour)
    }
}
