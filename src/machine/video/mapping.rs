//! Where the sheet and the screen are in memory: 0x5f54 and 0x5f55. [sprites/remap_screen_and_sheet]

use super::registers::{MAP_PAGE, SCREEN_PAGE, SHEET_PAGE};
use crate::spec::memory::{Ram, SCREEN, SCREEN_SIZE, SHEET, UPPER};

/// Whether [`remap`] may change any address.
#[inline]
pub fn is_remapped(ram: &Ram) -> bool {
    [ram[SHEET_PAGE], ram[SCREEN_PAGE]] != [0x00, 0x60]
}

/// Whether sprites are read from the screen's memory.
#[inline]
pub fn draws_from_screen(ram: &Ram) -> bool {
    sheet_address(ram) == SCREEN
}

/// Whether drawing goes to the screen's memory, and not to the sheet or to upper memory.
#[inline]
pub fn draws_on_screen(ram: &Ram) -> bool {
    screen_address(ram) == SCREEN
}

/// Whether a cart that reads so many bytes from `address` may get one of the screen's memory.
#[inline]
pub fn reaches_screen(ram: &Ram, address: u16, length: usize) -> bool {
    let is_on_screen = (usize::from(address)).wrapping_sub(SCREEN) < SCREEN_SIZE;
    is_on_screen || usize::from((SCREEN as u16).wrapping_sub(address)) < length || draws_from_screen(ram)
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
    match usize::from(page) << 8 {
        address if address == usual => usual,
        address @ (SHEET | SCREEN) => address,
        address @ UPPER.. if address % SCREEN_SIZE == 0 && is_clear_of_map(ram, address) => address,
        _ => usual,
    }
}

/// A map in upper memory runs to its end, and wins. [sprites/remap_values]
fn is_clear_of_map(ram: &Ram, bank: usize) -> bool {
    !(UPPER..bank + SCREEN_SIZE).contains(&(usize::from(ram[MAP_PAGE]) << 8))
}
