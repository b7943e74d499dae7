//! Plain facts of the machine that every other module shares.

pub mod area;
pub mod fix;
pub mod hitbox;
#[cfg(feature = "cli")]
pub mod licenses;
pub mod line;
pub mod long_bracket;
mod math;
pub mod memory;
pub mod number_text;
pub mod p8scii;
pub mod palette;
pub mod source;
pub mod stored;
pub mod suggestion;
