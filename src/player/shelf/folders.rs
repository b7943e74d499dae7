//! What a shelf can show.

use std::io;

use crate::cart::Cart;
use crate::player::Source;

/// The carts on a shelf. A path starts from the shelf's own folder, which is empty, and has forward slashes.
pub trait Folders {
    /// The pause menu's row that leads here.
    fn invitation(&self) -> &'static str {
        "back to shelf"
    }

    /// What tells this shelf's paths from other shelves' in the list of favourites and recent games.
    fn home(&self) -> String;

    /// The names of the carts in a folder, and of its folders with a slash after them, in any order.
    fn list(&mut self, folder: &str) -> io::Result<Vec<String>>;

    fn has(&self, path: &str) -> bool;

    /// The titles, from any folder, that have become known since the previous call, and whether there may be more.
    /// Until its title is known, a cart goes by its file's name.
    fn take_titles(&mut self) -> (Vec<Title>, bool);

    /// A cart, for its label.
    fn peek(&mut self, path: &str) -> Option<Cart>;

    fn open(&mut self, path: &str) -> Box<dyn Source>;
}

/// As [`Cart::title`] gives them.
pub struct Title {
    pub path: String,
    pub title: Vec<u8>,
    pub byline: Vec<u8>,
}
