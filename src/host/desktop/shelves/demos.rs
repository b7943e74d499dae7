//! The built-in games as a shelf.

use std::rc::Rc;

use super::super::source::CartSource;
use super::Marks;
use crate::cart::Cart;
use crate::host::commands::demos;
use crate::host::launch::Launch;
use crate::host::storage::bundle::Carts;
use crate::host::storage::library::{Library, Origin};
use crate::player::{Folders, Mark, Source, Title};

pub struct DemoShelf {
    games: Vec<Carts>,
    launch: Rc<Launch>,
    marks: Marks,
}

impl DemoShelf {
    pub fn new(launch: Rc<Launch>) -> Self {
        Self { games: demos::all().collect(), marks: Marks::new(&launch.data_folder(), "demos:".to_owned()), launch }
    }

    fn origin(&self, path: &str) -> Option<Origin> {
        self.games.iter().find(|carts| carts[0].0 == path).cloned().map(Origin::Packed)
    }

    fn paths(&self) -> Vec<String> {
        self.games.iter().map(|carts| carts[0].0.clone()).collect()
    }
}

impl Folders for DemoShelf {
    fn invitation(&self) -> &'static str {
        "more games"
    }

    fn list(&mut self, _folder: &str) -> Result<Vec<String>, String> {
        Ok(self.paths())
    }

    fn take_titles(&mut self) -> (Vec<Title>, bool) {
        let mut title = |path: String| {
            self.peek(&path).map(|cart| cart.title()).map(|(title, byline)| Title { path, title, byline })
        };
        (demos::all().filter_map(|mut carts| title(carts.swap_remove(0).0)).collect(), false)
    }

    fn peek(&mut self, path: &str) -> Option<Cart> {
        Library::new(self.origin(path)?).first().ok()
    }

    fn open(&mut self, path: &str) -> Box<dyn Source> {
        Box::new(CartSource::new(self.origin(path).expect("the shelf has only what was listed"), self.launch.clone()))
    }

    fn marked(&mut self, mark: Mark) -> Vec<String> {
        self.marks.read(mark).into_iter().filter(|path| self.paths().contains(path)).collect()
    }

    fn mark(&mut self, mark: Mark, path: &str, is_on: bool) -> Result<(), String> {
        self.marks.set(mark, path, is_on)
    }
}
