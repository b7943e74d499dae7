//! The colours of the console's palette that screens are drawn in.

pub const BLACK: u8 = 0;
pub const NAVY: u8 = 1;
pub const GREY: u8 = 6;
pub const WHITE: u8 = 7;
pub const RED: u8 = 8;
pub const YELLOW: u8 = 10;
pub const GREEN: u8 = 11;
pub const LILAC: u8 = 13;
