//! The carts in a folder. Only the few on screen are ever read, so a large folder opens at once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::host::storage::files;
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
    path: PathBuf,
}

pub struct Shelf {
    root: PathBuf,
    folder: PathBuf,
    entries: Vec<Entry>,
    cursor: Cursor,
    covers: HashMap<usize, Cover>,
}

impl Shelf {
    pub fn open(root: &Path) -> io::Result<Self> {
        Self::open_within(root, root)
    }

    fn open_within(root: &Path, folder: &Path) -> io::Result<Self> {
        let mut entries: Vec<Entry> = fs::read_dir(folder)?.flatten().filter_map(|it| Entry::of(&it)).collect();
        if folder != root {
            entries.push(Entry { kind: Kind::Parent, path: files::folder_of(folder).to_owned() });
        }
        if entries.is_empty() {
            return Err(io::Error::other("the folder has no .p8, .p8.png or .p8.rom files"));
        }
        entries.sort_by_cached_key(|entry| (entry.kind, entry.name().to_lowercase()));
        let cursor = Cursor { chosen: 0, count: entries.len() };
        Ok(Self { root: root.to_owned(), folder: folder.to_owned(), entries, cursor, covers: HashMap::new() })
    }

    /// Gives the cart that `pressed` chooses, if it chooses one.
    pub fn press(&mut self, pressed: u8) -> io::Result<Option<PathBuf>> {
        self.cursor.press(pressed);
        let entry = &self.entries[self.cursor.chosen];
        if pressed & CONFIRM == 0 {
            return Ok(None);
        }
        if entry.kind == Kind::Cart {
            return Ok(Some(entry.path.clone()));
        }
        let mut next = Self::open_within(&self.root, &entry.path)?;
        next.cursor.chosen = next.entries.iter().position(|entry| entry.path == self.folder).unwrap_or(0);
        *self = next;
        Ok(None)
    }

    pub fn draw(&mut self, picture: &mut Picture) {
        let visible = self.cursor.visible();
        self.covers.retain(|index, _| visible.contains(index));
        for index in visible.clone() {
            self.covers.entry(index).or_insert_with(|| self.entries[index].cover());
        }
        shelf::draw(picture, self.cursor, &visible.map(|index| &self.covers[&index]).collect::<Vec<_>>());
    }
}

impl Entry {
    fn of(found: &fs::DirEntry) -> Option<Self> {
        let (path, name) = (found.path(), found.file_name().to_string_lossy().to_lowercase());
        let kind = if files::is_cart_name(&name) { Kind::Cart } else { path.is_dir().then_some(Kind::Folder)? };
        (!name.starts_with('.')).then_some(Self { kind, path })
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn cover(&self) -> Cover {
        let plain =
            |title: &str, byline: &str| Cover { title: lettered(title), byline: lettered(byline), ..Cover::default() };
        match self.kind {
            Kind::Parent => plain("../", "the folder above"),
            Kind::Folder => plain(&(self.name() + "/"), "a folder"),
            Kind::Cart => match files::load_cart(&self.path) {
                Ok(cart) => match cart.title() {
                    (title, _) if title.is_empty() => Cover { label: cart.label, ..plain(&self.name(), "") },
                    (title, byline) => Cover { title, byline, label: cart.label, is_broken: false },
                },
                Err(_) => Cover { is_broken: true, ..plain(&self.name(), "cannot be read") },
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::screens::presses::{DOWN, O};

    #[test]
    fn folders_come_first_and_lead_back() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("more")).unwrap();
        for name in ["B.P8", "a.p8.png", "notes.txt", ".hidden.p8", "more/c.p8"] {
            fs::write(root.path().join(name), "-- title").unwrap();
        }
        let mut shelf = Shelf::open(root.path()).unwrap();
        assert_eq!(shelf.entries.iter().map(Entry::name).collect::<Vec<_>>(), ["more", "a.p8.png", "B.P8"]);
        let chosen = [O, DOWN, O, DOWN, O, DOWN, O].into_iter().filter_map(|pressed| shelf.press(pressed).unwrap());
        assert!(chosen.eq(["more/c.p8", "a.p8.png"].map(|name| root.path().join(name))));
    }
}
