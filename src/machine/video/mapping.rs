//! Where the sheet and the screen are in memory: 0x5f54 and 0x5f55. [sprites/remap_screen_and_sheet]

use super::registers::{MAP_PAGE, SCREEN_PAGE, SHEET_PAGE};
use crate::spec::memory::{Ram, SCREEN, SCREEN_SIZE, SHEET, UPPER};

/// Whether [`remap`] may change any address.
#[inline]
pub fn is_remapped(ram: &Ram) -> bool {
    [ram[SHEET_PAGE], ram[SCREEN_PAGE]] != [0x00, 0x60]
}

/// The byte that a cart reaches through `address`.
#[inline]
pub fn remap(ram: &Ram, address: u16) -> u16 {
    let offset = usize::from(address) % SCREEN_SIZE;
    match usize::from(address) - offset {
        SHEET => (sheet_address(ram) + offset) as u16,
        SCREEN => (screen_address(ram) + offset) as u16,
        _ => address,
    }
}

#[inline]
pub fn sheet_address(ram: &Ram) -> usize {
    bank(ram, ram[SHEET_PAGE], SHEET)
}

#[inline]
pub fn screen_address(ram: &Ram) -> usize {
    bank(ram, ram[SCREEN_PAGE], SCREEN)
}

#[inline]
fn bank(ram: &Ram, page: u8, usual: usize) -> usize {
    let address = usize::from(page & 0xe0) << 8;
    let map = usize::from(ram[MAP_PAGE]) << 8;
    match address {
        SHEET | SCREEN => address,
        // A map in upper memory runs to its end, and wins.
        UPPER.. if map < UPPER || address + SCREEN_SIZE <= map => address,
        _ => usual,
    }
}
