//! The memory map.

pub const RAM_SIZE: usize = 0x1_0000;
/// The part of memory that a cart's file fills.
pub const ROM_SIZE: usize = 0x4300;

/// All of the machine's memory.
pub type Ram = [u8; RAM_SIZE];
/// A cart's data, laid out as in memory.
pub type Rom = [u8; ROM_SIZE];

pub const SHEET: usize = 0x0000;
/// The lower half of the sheet, which is also the lower half of the map.
pub const SHARED: usize = 0x1000;
pub const MAP: usize = 0x2000;
pub const FLAGS: usize = 0x3000;
pub const MUSIC: usize = 0x3100;
pub const SFX: usize = 0x3200;
pub const SFX_SIZE: usize = 68;
pub const CUSTOM_FONT: usize = 0x5600;
pub const CART_DATA: usize = 0x5e00;
pub const CART_DATA_SIZE: usize = 0x100;
pub const DRAW_STATE: usize = 0x5f00;
/// Turns on the mouse and the keyboard.
pub const DEVKIT: usize = 0x5f2d;
/// 1 stops the sound; 2 keeps it going under the pause menu.
pub const AUDIO_PAUSE: usize = 0x5f2f;
/// 1 hides the next press of the pause button from the player's menu.
pub const SUPPRESS_PAUSE: usize = 0x5f30;
pub const CHIPSET_FLAGS: usize = 0x5f36;
pub const AUDIO_EFFECTS: usize = 0x5f40;
pub const RANDOM_STATE: usize = 0x5f44;
pub const BUTTONS: usize = 0x5f4c;
pub const REPEAT_DELAY: usize = 0x5f5c;
pub const REPEAT_INTERVAL: usize = 0x5f5d;
pub const GPIO: usize = 0x5f80;
pub const SCREEN: usize = 0x6000;
/// The size of the screen, and of the sheet.
pub const SCREEN_SIZE: usize = 0x2000;
pub const UPPER: usize = 0x8000;

/// The colour of a pixel of the sheet or the screen, counted from the first in `bytes`. The left of a pair is the low one.
#[inline]
pub fn pixel(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 2] >> (index % 2 * 4) & 0xf
}
