//! The games that the page brings with it, as a shelf.

use bonk8::front_end::{Cart, Folders, Locker, Mark, Source, Title};

use crate::page::Storage;
use crate::{Files, game_in};

pub struct BuiltIn(Files);

impl BuiltIn {
    pub fn new(carts: Files) -> Self {
        Self(carts)
    }

    fn file(&self, path: &str) -> Option<&(String, Vec<u8>)> {
        self.0.iter().find(|(name, _)| name == path)
    }

    fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }
}

fn key_of(mark: Mark) -> &'static str {
    match mark {
        Mark::Favourite => "favourites",
        Mark::Recent => "recent",
    }
}

impl Folders for BuiltIn {
    fn invitation(&self) -> &'static str {
        "more games"
    }

    fn list(&mut self, _folder: &str) -> Result<Vec<String>, String> {
        Ok(self.names())
    }

    fn take_titles(&mut self) -> (Vec<Title>, bool) {
        let names = self.names();
        let title = |path: String| {
            self.peek(&path).map(|cart| cart.title()).map(|(title, byline)| Title { path, title, byline })
        };
        (names.into_iter().filter_map(title).collect(), false)
    }

    fn peek(&mut self, path: &str) -> Option<Cart> {
        self.file(path).and_then(|(name, bytes)| Cart::read_alone(name, bytes).ok())
    }

    fn open(&mut self, path: &str) -> Box<dyn Source> {
        Box::new(game_in(&self.file(path).into_iter().cloned().collect()))
    }

    fn marked(&mut self, mark: Mark) -> Vec<String> {
        let list = Storage::shared().get(key_of(mark)).unwrap_or_default();
        String::from_utf8_lossy(&list).lines().filter(|path| self.file(path).is_some()).map(str::to_owned).collect()
    }

    fn mark(&mut self, mark: Mark, path: &str, is_on: bool) -> Result<(), String> {
        let others = self.marked(mark).into_iter().filter(|other| other != path);
        let list: Vec<_> = is_on.then(|| path.to_owned()).into_iter().chain(others).collect();
        Storage::shared().put(key_of(mark), list.join("\n").as_bytes())
    }
}
