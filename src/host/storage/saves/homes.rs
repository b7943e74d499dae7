//! Lets what `cstore` wrote follow a game whose folder is renamed or moved.
//!
//! A stored file is named for the game's folder, since two games may each have a `save.p8`. A note of the same name
//! says which folder that was, and how to know the game again.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cart::Cart;
use crate::host::storage::{files, output};

const HEADING: &str = "bonk8 cstore note, version 1";

#[derive(Debug, PartialEq, Eq)]
pub struct Note {
    /// The checksum of the stored cart's own data, which must stay the same.
    pub data: u32,
    /// Checksums of which any one tells that it is the same game.
    pub marks: Vec<u32>,
    pub home: String,
}

/// An author changes a game's code, its art and its title, but seldom all three between two runs.
pub fn marks(cart: &Cart) -> impl Iterator<Item = u32> {
    let art = if cart.rom == Cart::default().rom { &[][..] } else { &cart.rom[..] };
    let marks =
        [cart.code.text(), art, &cart.title().0].map(|bytes| (!bytes.is_empty()).then(|| crc32fast::hash(bytes)));
    marks.into_iter().flatten()
}

impl Note {
    fn read(path: &Path) -> Option<Self> {
        let text = String::from_utf8(files::read(path).ok()?).ok()?;
        let mut lines = text.lines();
        let (HEADING, checksums, home) = (lines.next()?, lines.next()?, lines.next()?) else { return None };
        let mut checksums = checksums.split(' ').map(|word| u32::from_str_radix(word, 16).ok());
        Some(Self { data: checksums.next()??, marks: checksums.collect::<Option<_>>()?, home: home.to_owned() })
    }

    /// Keeps this beside `stored`. Without it the game still has its data for as long as it stays where it is.
    pub fn keep(&self, stored: &Path) {
        let path = note_path(stored);
        if Self::read(&path).as_ref() != Some(self) {
            let marks: String = self.marks.iter().map(|mark| format!(" {mark:08x}")).collect();
            let text = format!("{HEADING}\n{:08x}{marks}\n{}\n", self.data, self.home);
            let _ = fs::create_dir_all(files::folder_of(&path)).and_then(|()| output::write(&path, text.as_bytes()));
        }
    }

    /// Renames to `stored` the newest file that this game left when it was in a folder that is now gone.
    pub fn adopt(&self, stored: &Path) -> Option<()> {
        let cart_name = |path: &Path| Some(path.file_name()?.to_str()?.rsplit_once('-')?.0.to_owned());
        let is_ours = |note: Self| {
            note.data == self.data
                && note.marks.iter().any(|mark| self.marks.contains(mark))
                && Path::new(&note.home).is_absolute()
                && !Path::new(&note.home).exists()
        };
        let others = fs::read_dir(files::folder_of(stored)).ok()?.flatten().map(|entry| entry.path());
        let orphans =
            others.filter(|it| cart_name(it) == cart_name(stored) && Self::read(&note_path(it)).is_some_and(is_ours));
        let orphan = orphans.max_by_key(|path| path.metadata().and_then(|found| found.modified()).ok())?;
        fs::rename(&orphan, stored).ok()?;
        fs::remove_file(note_path(&orphan)).ok()
    }
}

fn note_path(stored: &Path) -> PathBuf {
    let notes = files::folder_of(stored).with_file_name("cstore-notes");
    notes.join(stored.file_name().unwrap_or_default()).with_added_extension("txt")
}
