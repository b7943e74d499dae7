//! What the person did in one frame.

use crate::spec::area::Point;

#[derive(Clone, Debug, Default)]
pub struct Gestures {
    pub pointer: Point,
    /// The mouse buttons that are down.
    pub left: bool,
    pub right: bool,
    pub middle: bool,
    /// Notches upwards.
    pub wheel: i32,
    /// The keys that change what the mouse does.
    pub shift: bool,
    pub space: bool,
    /// Key presses, spelled as in the table of commands: `f`, `ctrl+shift+z`.
    pub chords: Vec<String>,
    /// For each chord, the key that a US keyboard has in the same place. The piano goes by these.
    pub places: Vec<String>,
    pub text: String,
}
