//! The person's own carts, and backups. `assets/web/library.js` is the other side, and `docs/formats.md` has the keys.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::io;
use std::sync::Arc;

use bonk8::library::{self, MemoryTree, Survey, Tree};
use bonk8::player::label_png;
use bonk8::saves::{Saves, Store, portable_path};

use crate::page::{self, News};
use crate::store::BrowserStore;
use crate::{take_bytes, take_files, take_text};

const CARTS: &str = "carts/";
const ENTRY_HEADING: &str = "bonk8 shelf entry, version 1";

type Answer = Result<Vec<Vec<String>>, Box<dyn Error>>;

fn answer(answer: Answer) {
    match answer {
        Ok(rows) => page::tell(News::Answer, &page::table(&rows), &[]),
        Err(error) => page::tell(News::Error, &error.to_string(), &[]),
    }
}

fn saves() -> Saves {
    Saves::new(Arc::new(BrowserStore))
}

/// Takes a name for some files, and the files or one zip file. Answers with the key of each game among them.
#[unsafe(no_mangle)]
extern "C" fn add_games() {
    let (name, mut files) = (take_text(), take_files());
    let tree = match &mut files[..] {
        [(file, bytes)] if library::is_archive(bytes) => library::unzip(file, std::mem::take(bytes)),
        _ => Ok(Box::new(MemoryTree::from_iter(files)) as _),
    };
    answer(tree.map_err(Into::into).and_then(|tree| shelve(&*tree, &name, None)));
}

/// With no `folder`, the games get one that is named for their contents. So nothing is ever replaced, and what is added
/// twice is there once.
fn shelve(tree: &dyn Tree, name: &str, folder: Option<&str>) -> Answer {
    let Survey { games, refusals, .. } = library::survey(tree, name);
    for refusal in refusals {
        page::tell(News::Error, &refusal.to_string(), &[]);
    }
    let (mut files, mut checksum) = (BTreeMap::new(), crc32fast::Hasher::new());
    for (path, source) in games.iter().flat_map(|game| &game.files) {
        if !files.contains_key(path) {
            let bytes = tree.read(source)?;
            checksum.update(&[path.as_bytes(), &bytes].concat());
            files.insert(path, bytes);
        }
    }
    let folder = folder.map_or_else(|| format!("{CARTS}{name}-{:08x}/", checksum.finalize()), str::to_owned);
    let key = |path: &String| portable_path(&format!("{folder}{path}"));
    for (path, bytes) in &files {
        BrowserStore.put(&key(path), bytes)?;
    }
    for game in &games {
        let (title, byline) = game.first.title_text();
        let size: usize = game.files.keys().map(|path| files[path].len()).sum();
        let head = [ENTRY_HEADING.to_owned(), shortened(&title), shortened(&byline), size.to_string()];
        let lines: Vec<String> = head.into_iter().chain(game.files.keys().map(key)).collect();
        BrowserStore.put(&format!("shelf/{}", key(&game.path)), lines.join("\n").as_bytes())?;
        if let Some(label) = label_png(&game.first) {
            BrowserStore.put(&format!("labels/{}", key(&game.path)), &label)?;
        }
    }
    Ok(games.iter().map(|game| vec![key(&game.path)]).collect())
}

fn shortened(line: &str) -> String {
    line.chars().take(100).collect()
}

/// The page must have loaded all the carts.
#[unsafe(no_mangle)]
extern "C" fn back_up() {
    match saves().back_up() {
        Ok(zip) => page::tell(News::File, "", &zip),
        Err(error) => answer(Err(error.into())),
    }
}

/// Takes a backup. Answers with the numbers of files that it has added and replaced.
#[unsafe(no_mangle)]
extern "C" fn restore() {
    answer(restored(&take_bytes()));
}

fn restored(zip: &[u8]) -> Answer {
    let saves = saves();
    let restored = saves.take_back(zip)?;
    if let Some((_, cause)) = saves.failures().pop() {
        return Err(cause.into());
    }
    let carts = restored.added.iter().filter_map(|key| key.strip_prefix(CARTS));
    for folder in carts.map(|path| &path[..path.find('/').map_or(0, |slash| slash + 1)]).collect::<BTreeSet<_>>() {
        let (name, folder) = (folder.rsplit_once('-').map_or("", |(name, _)| name), format!("{CARTS}{folder}"));
        shelve(&StoredFolder(folder.clone()), name, Some(&folder))?;
    }
    Ok(vec![vec![restored.added.len().to_string(), restored.replaced.len().to_string()]])
}

struct StoredFolder(String);

impl Tree for StoredFolder {
    fn name(&self) -> Option<String> {
        None
    }

    fn list(&self, folder: &str) -> Vec<String> {
        BrowserStore.list(&format!("{}{folder}", self.0))
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        BrowserStore.get(&format!("{}{path}", self.0))?.ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Answers with each game's name, the keys of its states, and those of its saves. Keys are on lines of their own.
#[unsafe(no_mangle)]
extern "C" fn holdings() {
    let rows =
        saves().holdings().into_iter().map(|game| vec![game.name, game.states.join("\n"), game.saves.join("\n")]);
    answer(Ok(rows.collect()));
}
