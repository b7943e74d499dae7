//! What the player needs from a front end. Anything that needs no answer is an [`super::Errand`] instead.

use super::playthrough::Playthrough;
use super::replay::Replay;
use crate::cart::{Cart, Label};
use crate::console::Diagnostic;

/// A game that can be started, and started again.
pub trait Source {
    /// For the names of captures.
    fn name(&self) -> String;

    /// What an exported game's window is called, in place of its name and ours.
    fn own_title(&self) -> Option<String> {
        None
    }

    /// Shows the person where saves and captures go, or says why not.
    fn show_folder(&mut self) -> Result<(), String> {
        Err("there is none here".to_owned())
    }

    /// Reads the game anew and starts it. If there is a replay to resume, that is its script and has its start.
    fn start(&mut self, resumed: Option<Replay>) -> Result<Playthrough, Box<Diagnostic>>;

    /// Writes a label into the game's first cart, or says why not.
    fn set_label(&mut self, _label: &Label) -> Result<(), String> {
        Err("it is not a file".to_owned())
    }

    /// Whether what was read has been changed since.
    fn has_changed(&mut self) -> bool {
        false
    }

    /// Asked on each frame under [`super::Reloading`]: whether there is a change, and it seems to be complete.
    fn has_settled_anew(&mut self) -> bool {
        false
    }

    /// The state that is kept under `name`, which is letters, digits and dashes, and tells the cart from others.
    fn read_slot(&mut self, _name: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(None)
    }

    fn write_slot(&mut self, _name: &str, _state: &[u8]) -> Result<(), String> {
        Err("there is nowhere to keep it".to_owned())
    }
}

/// The carts that the shelf shows. A path starts from the shelf's own folder, which is empty, and has forward slashes.
pub trait Folders {
    /// The pause menu's row that leads here.
    fn invitation(&self) -> &'static str {
        "back to shelf"
    }

    /// The names of the carts in a folder, and of its folders with a slash after them, in any order.
    fn list(&mut self, folder: &str) -> Result<Vec<String>, String>;

    /// The titles, from any folder, that have become known since the last call, and whether there may be more.
    /// Until its title is known, a cart goes by its file's name.
    fn take_titles(&mut self) -> (Vec<Title>, bool);

    /// A cart, for its label.
    fn peek(&mut self, path: &str) -> Option<Cart>;

    fn open(&mut self, path: &str) -> Box<dyn Source>;

    /// The carts that have a mark, the latest to get it first.
    fn marked(&mut self, mark: Mark) -> Vec<String>;

    fn mark(&mut self, mark: Mark, path: &str, is_on: bool) -> Result<(), String>;
}

/// As [`Cart::title`] gives them.
pub struct Title {
    pub path: String,
    pub title: Vec<u8>,
    pub byline: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Favourite,
    Recent,
}

/// Where a recording is kept as it is made.
pub trait Tape {
    /// Puts `text` in place of all from byte `start` on, which is the end unless the game was rewound.
    fn write(&mut self, start: usize, text: &str);
}
