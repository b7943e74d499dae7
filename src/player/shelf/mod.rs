//! The carts in a folder. Only the few on screen are ever read, so a large folder opens at once.

use std::collections::HashMap;

use super::{Folders, Source};
use crate::machine::video::Picture;
use crate::player::screens::lettered;
use crate::player::screens::presses::CONFIRM;
use crate::player::screens::shelf::{self, Cover, Cursor};

/// In this order on the shelf.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Parent,
    Folder,
    Cart,
}

struct Entry {
    kind: Kind,
    name: String,
}

pub struct Shelf {
    folders: Box<dyn Folders>,
    folder: String,
    entries: Vec<Entry>,
    cursor: Cursor,
    covers: HashMap<usize, Cover>,
}

impl Shelf {
    pub fn open(folders: Box<dyn Folders>) -> Result<Self, String> {
        let cursor = Cursor { chosen: 0, count: 0 };
        let mut shelf = Self { folders, folder: String::new(), entries: Vec::new(), cursor, covers: HashMap::new() };
        shelf.enter(String::new())?;
        Ok(shelf)
    }

    fn enter(&mut self, folder: String) -> Result<(), String> {
        let entry = |name: String| Entry { kind: if name.ends_with('/') { Kind::Folder } else { Kind::Cart }, name };
        let mut entries: Vec<Entry> = self.folders.list(&folder)?.into_iter().map(entry).collect();
        entries.extend((!folder.is_empty()).then(|| Entry { kind: Kind::Parent, name: "../".to_owned() }));
        if entries.is_empty() {
            return Err("the folder has no .p8, .p8.png or .p8.rom files".to_owned());
        }
        entries.sort_by_cached_key(|entry| (entry.kind, entry.name.to_lowercase()));
        let came_from = entries.iter().position(|entry| folder.clone() + &entry.name == self.folder);
        self.cursor = Cursor { chosen: came_from.unwrap_or(0), count: entries.len() };
        self.folder = folder;
        self.entries = entries;
        self.covers.clear();
        Ok(())
    }

    /// Gives the cart that `pressed` chooses, if it chooses one.
    pub fn press(&mut self, pressed: u8) -> Result<Option<Box<dyn Source>>, String> {
        self.cursor.press(pressed);
        let entry = &self.entries[self.cursor.chosen];
        let path = self.folder.clone() + &entry.name;
        match entry.kind {
            _ if pressed & CONFIRM == 0 => {}
            Kind::Cart => return Ok(Some(self.folders.open(&path))),
            Kind::Folder => self.enter(path)?,
            Kind::Parent => {
                let above = self.folder.trim_end_matches('/').trim_end_matches(|letter| letter != '/');
                self.enter(above.to_owned())?;
            }
        }
        Ok(None)
    }

    pub fn draw(&mut self, picture: &mut Picture) {
        let visible = self.cursor.visible();
        self.covers.retain(|index, _| visible.contains(index));
        for index in visible.clone() {
            self.covers.entry(index).or_insert_with(|| self.entries[index].cover(&self.folder, &mut *self.folders));
        }
        shelf::draw(picture, self.cursor, &visible.map(|index| &self.covers[&index]).collect::<Vec<_>>());
    }
}

impl Entry {
    fn cover(&self, folder: &str, folders: &mut dyn Folders) -> Cover {
        let plain =
            |title: &str, byline: &str| Cover { title: lettered(title), byline: lettered(byline), ..Cover::default() };
        match self.kind {
            Kind::Parent => plain("../", "the folder above"),
            Kind::Folder => plain(&self.name, "a folder"),
            Kind::Cart => match folders.peek(&format!("{folder}{}", self.name)) {
                Some(cart) => match cart.title() {
                    (title, _) if title.is_empty() => Cover { label: cart.label, ..plain(&self.name, "") },
                    (title, byline) => Cover { title, byline, label: cart.label, is_broken: false },
                },
                None => Cover { is_broken: true, ..plain(&self.name, "cannot be read") },
            },
        }
    }
}
