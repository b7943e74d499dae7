//! The addresses of the video registers, and their values at power-on.

use super::Point;
use crate::spec::memory::{self, Ram};

pub const DRAW_PALETTE: usize = memory::DRAW_STATE;
pub const DISPLAY_PALETTE: usize = 0x5f10;
/// Left, top, right and bottom. The last two are excluded.
pub const CLIP: usize = 0x5f20;
pub const HOME_X: usize = 0x5f24;
pub const PEN: usize = 0x5f25;
pub const CURSOR: usize = 0x5f26;
pub const CAMERA: usize = 0x5f28;
pub const SCREEN_MODE: usize = 0x5f2c;
pub const PATTERN: usize = 0x5f31;
pub const PATTERN_FLAGS: usize = 0x5f33;
pub const COLOUR_FLAGS: usize = 0x5f34;
/// Not 0 when the next `line` has no end point to go on from.
pub const LINE_BROKEN: usize = 0x5f35;
pub const TLINE_WRAP: usize = 0x5f38;
pub const TLINE_OFFSET: usize = 0x5f3a;
pub const LINE_END: usize = 0x5f3c;
pub const SHEET_PAGE: usize = 0x5f54;
pub const SCREEN_PAGE: usize = 0x5f55;
pub const MAP_PAGE: usize = 0x5f56;
pub const MAP_WIDTH: usize = 0x5f57;
/// Four bytes of starting attributes for `print`.
pub const PRINT_DEFAULTS: usize = 0x5f58;
/// With [`Chipset::OutsideValues`], what `sget`, `mget` and `pget` give out of range.
pub const OUTSIDE_SHEET: usize = 0x5f59;
pub const OUTSIDE_MAP: usize = 0x5f5a;
pub const OUTSIDE_SCREEN: usize = 0x5f5b;
pub const BIT_PLANES: usize = 0x5f5e;
pub const SCANLINE_MODE: usize = 0x5f5f;
pub const SECONDARY_PALETTE: usize = 0x5f60;
/// A bit for each row of the screen.
pub const SCANLINE_BITS: usize = 0x5f70;

/// Colour 0 is transparent.
pub const DEFAULT_DRAW_PALETTE: [u8; 16] = [0x10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
pub const DEFAULT_DISPLAY_PALETTE: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
pub const DEFAULT_SECONDARY_PALETTE: [u8; 16] =
    [0x00, 0x01, 0x12, 0x13, 0x24, 0x15, 0xd6, 0x67, 0x48, 0x49, 0x9a, 0x3b, 0xdc, 0x5d, 0x8e, 0xef];
pub const DEFAULT_PEN: u8 = 6;
pub const FULL_CLIP: [u8; 4] = [0, 0, 128, 128];

/// The video switches in [`memory::CHIPSET_FLAGS`].
#[derive(Clone, Copy)]
pub enum Chipset {
    EvenCircles = 0x02,
    NoFinalNewline = 0x04,
    DrawSpriteZero = 0x08,
    OutsideValues = 0x10,
    NoScrolling = 0x40,
    WrapText = 0x80,
}

impl Chipset {
    #[inline]
    pub fn is_on(self, ram: &Ram) -> bool {
        ram[memory::CHIPSET_FLAGS] & self as u8 != 0
    }

    /// What a read out of range gives: the value at `register` if the cart asks for that, or else 0.
    pub fn outside_value(ram: &Ram, register: usize) -> u8 {
        if Self::OutsideValues.is_on(ram) { ram[register] } else { 0 }
    }
}

#[inline]
pub fn read<const N: usize>(ram: &Ram, address: usize) -> [u8; N] {
    let mut bytes = [0; N];
    bytes.copy_from_slice(&ram[address..][..N]);
    bytes
}

#[inline]
pub fn write<const N: usize>(ram: &mut Ram, address: usize, bytes: [u8; N]) {
    ram[address..][..N].copy_from_slice(&bytes);
}

/// Two signed 16-bit numbers.
#[inline]
pub fn read_point(ram: &Ram, address: usize) -> Point {
    let coordinate = |address| i16::from_le_bytes(read(ram, address)).into();
    Point::new(coordinate(address), coordinate(address + 2))
}

#[inline]
pub fn write_point(ram: &mut Ram, address: usize, point: Point) {
    write(ram, address, (point.x as i16).to_le_bytes());
    write(ram, address + 2, (point.y as i16).to_le_bytes());
}

pub fn reset(ram: &mut Ram) {
    write(ram, DRAW_PALETTE, DEFAULT_DRAW_PALETTE);
    write(ram, DISPLAY_PALETTE, DEFAULT_DISPLAY_PALETTE);
    write(ram, CLIP, FULL_CLIP);
    ram[PEN] = DEFAULT_PEN;
    ram[CAMERA..memory::AUDIO_EFFECTS].fill(0);
    ram[0x5f50..memory::GPIO].fill(0);
    write(ram, SHEET_PAGE, [0x00, 0x60, 0x20, 128]);
    ram[BIT_PLANES] = 0xff;
    write(ram, SECONDARY_PALETTE, DEFAULT_SECONDARY_PALETTE);
}
