//! What is on the shelf, in what order, and under what names.

use std::collections::{HashMap, HashSet};
use std::io;

use super::{Folders, Mark, Marks};
use crate::player::screens::lettered;
use crate::player::screens::line_editor::LineEditor;

const LONGEST_SEARCH: usize = 40;

/// In this order on the shelf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Parent,
    Folder,
    Cart,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    pub path: String,
    /// In P8SCII.
    pub shown: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    All,
    Favourites,
    Recent,
}

impl View {
    pub const ALL: [Self; 3] = [Self::All, Self::Favourites, Self::Recent];

    pub fn name(self) -> &'static str {
        ["all", "favourites", "recent"][self as usize]
    }
}

/// A cart, with the names that it is shown under and found by. All are in P8SCII.
struct Record {
    file: Vec<u8>,
    title: Vec<u8>,
    /// The path, the title and the byline, in lower case.
    words: String,
}

impl Record {
    fn new(path: &str, (title, byline): (Vec<u8>, Vec<u8>)) -> Self {
        let plain = |text: &[u8]| String::from_utf8_lossy(text).to_lowercase();
        let words = format!("{}\n{}\n{}", path.to_lowercase(), plain(&title), plain(&byline));
        // A row of dashes or stars is no title.
        let title = if title.iter().any(u8::is_ascii_alphanumeric) { title } else { Vec::new() };
        Self { file: lettered(last_part(path)), title, words }
    }
}

#[derive(Default)]
pub struct Catalogue {
    pub view: View,
    pub search: LineEditor<LONGEST_SEARCH>,
    folder: String,
    /// The paths of what is directly in the folder.
    listed: Vec<String>,
    /// Every cart that has been heard of, in any folder.
    records: HashMap<String, Record>,
    pub favourites: HashSet<String>,
    /// The latest first.
    recent: Vec<String>,
}

impl Catalogue {
    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn enter(&mut self, folder: &str, folders: &mut dyn Folders, marks: &Marks) -> io::Result<()> {
        self.listed = folders.list(folder)?.into_iter().map(|name| format!("{folder}{name}")).collect();
        self.folder = folder.to_owned();
        self.read_marks(folders, marks);
        Ok(())
    }

    pub fn read_marks(&mut self, folders: &dyn Folders, marks: &Marks) {
        let marked = |mark| marks.read(mark).into_iter().filter(|path| folders.has(path));
        self.favourites = marked(Mark::Favourite).collect();
        self.recent = marked(Mark::Recent).collect();
        for path in self.listed.iter().chain(&self.favourites).chain(&self.recent) {
            if !path.ends_with('/') && !self.records.contains_key(path) {
                self.records.insert(path.clone(), Record::new(path, <_>::default()));
            }
        }
    }

    pub fn learn(&mut self, path: String, title_and_byline: (Vec<u8>, Vec<u8>)) {
        let record = Record::new(&path, title_and_byline);
        self.records.insert(path, record);
    }

    /// The folder that holds this one, unless this is the shelf's own.
    pub fn above(&self) -> Option<&str> {
        Some(self.folder.strip_suffix('/')?.trim_end_matches(|letter| letter != '/'))
    }

    /// A search finds the carts that have each of its words, in the folders below this one too.
    pub fn entries(&self) -> Vec<Entry> {
        let search = self.search.text().to_lowercase();
        let is_browsing = self.view == View::All && search.trim().is_empty();
        let paths: Vec<&String> = match self.view {
            _ if is_browsing => self.listed.iter().collect(),
            View::All => self.records.keys().filter(|path| path.starts_with(&self.folder)).collect(),
            View::Favourites => self.favourites.iter().collect(),
            View::Recent => self.recent.iter().collect(),
        };
        let is_found = |record: &Record| search.split_whitespace().all(|word| record.words.contains(word));
        let carts = paths.iter().filter_map(|&path| Some((path, self.records.get(path)?)));
        let carts: Vec<_> = carts.filter(|(_, record)| is_found(record)).collect();

        let mut uses: HashMap<&[u8], usize> = HashMap::new();
        carts.iter().for_each(|(_, record)| *uses.entry(&record.title).or_default() += 1);
        let cart = |(path, record): (&String, &Record)| {
            let shown =
                if record.title.is_empty() || uses[&record.title[..]] > 1 { &record.file } else { &record.title };
            Entry { kind: Kind::Cart, path: path.clone(), shown: shown.clone() }
        };
        let mut entries: Vec<Entry> = carts.iter().copied().map(cart).collect();
        let folder = |kind, path: &str, name| Entry { kind, path: path.to_owned(), shown: lettered(name) };
        entries.extend(paths.iter().filter(|it| it.ends_with('/')).map(|it| folder(Kind::Folder, it, last_part(it))));
        entries.extend(self.above().filter(|_| is_browsing).map(|above| folder(Kind::Parent, above, "up a folder")));
        if self.view != View::Recent {
            entries.sort_by_cached_key(|entry| (entry.kind, sort_key(&entry.shown), entry.path.clone()));
        }
        entries
    }
}

pub fn last_part(path: &str) -> &str {
    path.split_inclusive('/').next_back().unwrap_or_default()
}

/// Passes over letter case and any signs at the start, and puts `level 9` before `level 10`.
fn sort_key(shown: &[u8]) -> Vec<u8> {
    let start = shown.iter().position(u8::is_ascii_alphanumeric).unwrap_or(0);
    let mut key = Vec::with_capacity(shown.len() + 4);
    for run in shown[start..].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend([b'0', run.len().min(255) as u8]);
        }
        key.extend(run.iter().map(u8::to_ascii_lowercase));
    }
    key
}
