//! What the player needs from a front end. Anything that needs no answer is an [`super::Errand`] instead.

use super::playthrough::Playthrough;
use super::replay::Replay;
use crate::cart::Cart;
use crate::console::Diagnostic;

/// A game that can be started, and started again.
pub trait Source {
    /// For the window's title and the names of captures.
    fn name(&self) -> String;

    /// Reads the game anew and starts it. If there is a replay to resume, that is its script and has its start.
    fn start(&mut self, resumed: Option<Replay>) -> Result<Playthrough, Box<Diagnostic>>;

    /// Whether what was read has been changed since.
    fn has_changed(&mut self) -> bool {
        false
    }

    /// Asked on each frame under [`super::Reloading`]: whether there is a change, and it seems to be complete.
    fn has_settled_anew(&mut self) -> bool {
        false
    }
}

/// The carts that the shelf shows. A path starts from the shelf's own folder, which is empty, and has forward slashes.
pub trait Folders {
    /// The names of the carts in a folder, and of its folders with a slash after them, in any order.
    fn list(&mut self, folder: &str) -> Result<Vec<String>, String>;

    /// A cart, for its label and title.
    fn peek(&mut self, path: &str) -> Option<Cart>;

    fn open(&mut self, path: &str) -> Box<dyn Source>;
}

/// Where a recording is kept as it is made.
pub trait Tape {
    /// Puts `text` in place of all from byte `start` on, which is the end unless the game was rewound.
    fn write(&mut self, start: usize, text: &str);
}
