//! The three palettes and transparency. Each setter gives back the old value.

use super::registers::{
    self, DEFAULT_DISPLAY_PALETTE, DEFAULT_DRAW_PALETTE, DEFAULT_SECONDARY_PALETTE, DISPLAY_PALETTE, DRAW_PALETTE,
    SECONDARY_PALETTE,
};
use crate::spec::memory::Ram;

const TRANSPARENT: u8 = 0x10;
/// As `palt` writes it: colour 0 is the top bit.
pub const DEFAULT_TRANSPARENCY: u16 = 0x8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    Draw,
    Display,
    Secondary,
}

impl Palette {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Draw, Self::Display, Self::Secondary];

    pub fn numbered(number: i32) -> Option<Self> {
        Self::ALL.get(usize::try_from(number).ok()?).copied()
    }

    /// The draw palette keeps its transparency; the others store a whole byte. [palette/pal_registers]
    #[inline]
    pub fn set(self, ram: &mut Ram, colour: u8, value: u8) -> u8 {
        let entry = &mut ram[self.address() + usize::from(colour & 0xf)];
        match self {
            Self::Draw => std::mem::replace(entry, *entry & TRANSPARENT | value & 0xf) & !TRANSPARENT,
            _ => std::mem::replace(entry, value),
        }
    }

    /// [palette/pal_reset]
    pub fn reset(self, ram: &mut Ram) {
        let default = match self {
            Self::Draw => DEFAULT_DRAW_PALETTE,
            Self::Display => DEFAULT_DISPLAY_PALETTE,
            Self::Secondary => DEFAULT_SECONDARY_PALETTE,
        };
        registers::write(ram, self.address(), default);
    }

    fn address(self) -> usize {
        match self {
            Self::Draw => DRAW_PALETTE,
            Self::Display => DISPLAY_PALETTE,
            Self::Secondary => SECONDARY_PALETTE,
        }
    }
}

/// [palette/palt_registers]
#[inline]
pub fn set_transparent(ram: &mut Ram, colour: u8, transparent: bool) -> bool {
    let entry = &mut ram[DRAW_PALETTE + usize::from(colour & 0xf)];
    std::mem::replace(entry, *entry & 0xf | if transparent { TRANSPARENT } else { 0 }) & TRANSPARENT != 0
}

/// Sets all 16 colours at once, colour 0 from the top bit.
pub fn set_transparency(ram: &mut Ram, bits: u16) -> u16 {
    (0..16).fold(0, |old, colour| old << 1 | u16::from(set_transparent(ram, colour, bits << colour & 0x8000 != 0)))
}
