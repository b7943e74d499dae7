//! The games that come with the program, as a shelf.

use std::io;

use super::{Folders, Title};
use crate::cart::Cart;
use crate::player::Source;

/// A cart's name and its file.
type File = (String, Vec<u8>);

pub struct BuiltInGames {
    carts: Vec<File>,
    source_of: Box<dyn Fn(File) -> Box<dyn Source>>,
}

impl BuiltInGames {
    pub fn new(carts: Vec<File>, source_of: Box<dyn Fn(File) -> Box<dyn Source>>) -> Self {
        Self { carts, source_of }
    }

    fn file(&self, path: &str) -> Option<&File> {
        self.carts.iter().find(|(name, _)| name == path)
    }
}

impl Folders for BuiltInGames {
    fn invitation(&self) -> &'static str {
        "more games"
    }

    fn home(&self) -> String {
        "demos:".to_owned()
    }

    fn list(&mut self, _folder: &str) -> io::Result<Vec<String>> {
        Ok(self.carts.iter().map(|(name, _)| name.clone()).collect())
    }

    fn has(&self, path: &str) -> bool {
        self.file(path).is_some()
    }

    fn take_titles(&mut self) -> (Vec<Title>, bool) {
        let title = |(path, bytes): &File| {
            let (title, byline) = Cart::read_alone(path, bytes).ok()?.title();
            Some(Title { path: path.clone(), title, byline })
        };
        (self.carts.iter().filter_map(title).collect(), false)
    }

    fn peek(&mut self, path: &str) -> Option<Cart> {
        Cart::read_alone(path, &self.file(path)?.1).ok()
    }

    fn open(&mut self, path: &str) -> Box<dyn Source> {
        (self.source_of)(self.file(path).expect("the shelf has only what was listed").clone())
    }
}
