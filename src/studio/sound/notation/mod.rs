//! Sounds and music as text that a person can read and type. docs/formats.md describes it.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::read;
pub use write::write;

const VERSION: u32 = 1;
/// The words for the top bits of a pattern's four channels. PICO-8 has no use for the last.
const FLAGS: [&str; 4] = ["start", "back", "stop", "mark"];
const USUAL_SPEED: u8 = 16;
