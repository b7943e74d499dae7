//! The sprite sheet's pixels and flags, which no draw state touches. [sprites/sget_sset, sprites/flags]

use super::canvas::{banks, banks_mut, read_pixel, wrap, write_pixel};
use super::mapping::sheet_address;
use super::registers::{Chipset, OUTSIDE_SHEET};
use super::{Area, Point};
use crate::spec::memory::{FLAGS, Ram, SCREEN_SIZE};

/// The sheet that sprites are drawn from.
#[inline]
pub fn bytes(ram: &Ram) -> &[u8; SCREEN_SIZE] {
    &ram.as_chunks().0[sheet_address(ram) / SCREEN_SIZE]
}

#[inline]
pub fn pixel(ram: &Ram, point: Point) -> u8 {
    if Area::WHOLE.contains(point) {
        read_pixel(&banks(ram)[sheet_address(ram) / SCREEN_SIZE][wrap(point.y)], point.x)
    } else {
        Chipset::outside_value(ram, OUTSIDE_SHEET)
    }
}

#[inline]
pub fn set_pixel(ram: &mut Ram, point: Point, colour: u8) {
    if Area::WHOLE.contains(point) {
        let sheet = sheet_address(ram) / SCREEN_SIZE;
        write_pixel(&mut banks_mut(ram)[sheet][wrap(point.y)], point.x, (colour & 0xf, 0xf));
    }
}

#[inline]
pub fn flags(ram: &Ram, sprite: u8) -> u8 {
    ram[FLAGS + usize::from(sprite)]
}

/// Changes the flags in `mask` to those of `flags`.
pub fn set_flags(ram: &mut Ram, sprite: u8, flags: u8, mask: u8) {
    let old = &mut ram[FLAGS + usize::from(sprite)];
    *old = *old & !mask | flags & mask;
}
