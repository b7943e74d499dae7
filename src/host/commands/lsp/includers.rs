//! The search for the carts that a file is part of.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::documents::{Documents, real_name};
use super::reader::Reader;
use crate::host::storage::projects;
use crate::studio::language::Encoding;

/// A cart is looked for in a file's own folder and so many above it.
const FOLDERS_UP: usize = 4;
/// A search below a folder ends after so many files and folders, the nearest first.
const MOST_ENTRIES: usize = 50_000;

/// What has been found so far. It is dropped whenever a file may have come, gone or changed its includes.
#[derive(Default)]
pub struct Includers {
    /// The .p8 files in a folder, to a depth.
    listed: HashMap<(PathBuf, usize), Vec<String>>,
    /// All that a file includes, however deeply.
    included: HashMap<String, BTreeSet<String>>,
    found: HashMap<String, Vec<String>>,
}

impl Includers {
    /// Every cart that has this file in it or is tested by it, the likeliest to be meant first. There is at least one,
    /// as a .p8 file can be run, and so can a .lua file that nothing includes.
    pub fn carts_with(&mut self, file: &str, folders: &BTreeSet<String>, documents: &Documents) -> Vec<String> {
        if let Some(carts) = self.found.get(file) {
            return carts.clone();
        }
        let path = Path::new(file);
        let mut carts: Vec<_> = self.candidates(file, folders, documents).into_iter().collect();
        carts.retain(|cart| cart != file && self.included_by(cart, documents).contains(file));
        let parts: BTreeSet<_> = carts.iter().flat_map(|cart| &self.included[cart]).collect();
        carts.retain(|cart| is_p8(cart) || !parts.contains(cart));

        let tested = path.parent().filter(|folder| folder.ends_with(projects::TESTS) && !is_p8(file));
        if let Some(folder) = tested.and_then(Path::parent).filter(|_| carts.is_empty()) {
            carts.extend(projects::carts_in(folder).iter().map(|cart| real_name(cart)));
        }
        let nearness =
            |cart: &str| Path::new(cart).components().zip(path.components()).take_while(|(a, b)| a == b).count();
        carts.sort_by_key(|cart| (parts.contains(cart), documents.get(cart).is_none(), Reverse(nearness(cart))));
        if carts.is_empty() || is_p8(file) {
            carts.push(file.to_owned());
        }
        self.found.insert(file.to_owned(), carts.clone());
        carts
    }

    /// What is open, the workspace's carts, and those near this file or an open one: in its repository, in the folders
    /// above it, and in those beside and just below its own.
    fn candidates(&mut self, file: &str, folders: &BTreeSet<String>, documents: &Documents) -> BTreeSet<String> {
        let mut found: BTreeSet<_> = documents.files().cloned().collect();
        let mut searches: BTreeSet<_> = folders.iter().map(|folder| (PathBuf::from(folder), usize::MAX)).collect();
        let paths =
            found.iter().map(String::as_str).chain([file]).map(|file| documents.path(file)).chain([file.into()]);
        for path in paths.filter(|path| path.is_absolute()) {
            for (height, folder) in path.ancestors().skip(1).take(1 + FOLDERS_UP).enumerate() {
                let is_repository = folder.join(".git").exists();
                searches.insert((folder.to_owned(), if is_repository { usize::MAX } else { usize::from(height < 2) }));
            }
        }
        for search in searches {
            found.extend(
                self.listed.entry(search).or_insert_with_key(|(folder, depth)| p8_files(folder, *depth)).clone(),
            );
        }
        // A game may be bare Lua.
        for folder in Path::new(file).ancestors().skip(1).take(2).filter(|folder| folder.is_absolute()) {
            found.extend(projects::lua_files_in(folder).unwrap_or_default().iter().map(|path| real_name(path)));
        }
        found
    }

    fn included_by(&mut self, cart: &str, documents: &Documents) -> &BTreeSet<String> {
        self.included.entry(cart.to_owned()).or_insert_with(|| {
            let mut reader = Reader::new(documents, Encoding::default());
            if reader.peek(cart).is_ok_and(|bytes| include_lines(&crate::cart::decode_text(&bytes)).next().is_some()) {
                reader.code(cart);
                reader.files.remove(cart);
            }
            reader.files
        })
    }
}

/// Those that may include a file.
pub fn include_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts_so =
        |line: &&[u8]| line.trim_ascii_start().get(..8).is_some_and(|it| it.eq_ignore_ascii_case(b"#include"));
    text.split(|&byte| byte == b'\n').filter(starts_so)
}

fn is_p8(file: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("p8"))
}

/// Hidden folders and links to folders are left out.
fn p8_files(top: &Path, depth: usize) -> Vec<String> {
    let (mut found, mut waiting, mut entries) = (Vec::new(), VecDeque::from([(top.to_owned(), depth)]), 0);
    while let Some((folder, depth)) = waiting.pop_front().filter(|_| entries < MOST_ENTRIES) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            entries += 1;
            let name = entry.file_name().to_string_lossy().into_owned();
            match entry.file_type() {
                _ if name.starts_with('.') => {}
                Ok(kind) if kind.is_dir() => waiting.extend(depth.checked_sub(1).map(|depth| (entry.path(), depth))),
                _ if is_p8(&name) => found.push(real_name(&entry.path())),
                _ => {}
            }
        }
    }
    found
}
