//! A game in a zip file. Nothing is unpacked until it is asked for, and nothing is ever written out.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::sync::Mutex;

use zip::ZipArchive;

use super::{GameCarts, Tree, files_below, locked, memory, names, playlist};
use crate::cart::{CartError, MAX_FILE_SIZE, Problem};

pub const MAX_ARCHIVE_SIZE: usize = 128 << 20;
const MOST_FILES: usize = 16384;
pub const DEEPEST: usize = 8;
/// The carts that are read to see which of them leads to the others.
const MOST_COMPARED: usize = 64;
/// What first carts are called, the likeliest first.
pub const USUAL_NAMES: [&str; 8] = ["boot", "start", "index", "title", "intro", "menu", "main", "game"];

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

struct Archive {
    zip: Mutex<ZipArchive<Cursor<Vec<u8>>>>,
    /// Each file's place in the archive.
    files: BTreeMap<String, usize>,
}

impl Tree for Archive {
    fn name(&self) -> Option<String> {
        None
    }

    fn list(&self, folder: &str) -> Vec<String> {
        memory::names_in(&self.files, folder)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (mut zip, mut bytes) = (locked(&self.zip), Vec::new());
        let file = zip.by_index(*self.files.get(path).ok_or(io::ErrorKind::NotFound)?).map_err(io::Error::other)?;
        if file.is_symlink() {
            return Err(io::Error::other("it is a link"));
        }
        // The size that the archive gives may be a lie.
        file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_FILE_SIZE {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_FILE_SIZE >> 20)));
        }
        Ok(bytes)
    }
}

/// The files of a zip file. `name` is for messages.
pub fn unzip(name: &str, bytes: Vec<u8>) -> Result<Box<dyn Tree>, CartError> {
    let refusal = |cause: String| CartError::in_file(name, Problem::Worded(cause));
    if bytes.len() > MAX_ARCHIVE_SIZE {
        return Err(refusal(format!("the zip file is over the limit of {} MiB", MAX_ARCHIVE_SIZE >> 20)));
    }
    let zip = ZipArchive::new(Cursor::new(bytes));
    let mut zip = zip.map_err(|cause| refusal(format!("the zip file is damaged or cut off ({cause})")))?;
    if zip.len() > MOST_FILES {
        return Err(refusal(format!("the zip file is over the limit of {MOST_FILES} files")));
    }
    // Windows' own tool has written backslashes, and macOS adds a folder of its own.
    let count = zip.len();
    let entry = |index| {
        // macOS writes UTF-8 and does not say so.
        let as_utf8 = zip.by_index_raw(index).ok().and_then(|file| String::from_utf8(file.name_raw().into()).ok());
        let name = as_utf8.or_else(|| zip.name_for_index(index).map(str::to_owned))?;
        Some((names::join("", &name.replace('\\', "/"))?, index))
    };
    let is_file = |(path, _): &(String, usize)| !names::split(path).1.is_empty() && !path.starts_with("__MACOSX/");
    let files = (0..count).filter_map(entry).filter(is_file).collect();
    Ok(Box::new(Archive { zip: Mutex::new(zip), files }))
}

/// The game among the files of a zip file. `name` is for messages, and hints at the first cart.
pub fn game_in(name: &str, tree: Box<dyn Tree>) -> Result<GameCarts, CartError> {
    let mut paths = files_below(&*tree, "", DEEPEST);
    paths.sort_by_key(|path| path.matches('/').count());
    if let Some(game) = paths.iter().find(|path| names::is_playlist(path) && playlist::lists_carts(&*tree, path)) {
        return playlist::open(tree, game);
    }
    if paths.iter().any(|path| names::is_cart(path)) {
        paths.retain(|path| names::is_cart(path));
    } else {
        paths = oddly_named_carts(&*tree, paths);
    }
    let no_cart = Problem::Worded("the zip file has no .p8, .p8.png or .p8.rom file".to_owned());
    let (first, is_sure) = first_cart(&*tree, name, &paths).ok_or(CartError::in_file(name, no_cart))?;
    let guess = format!("{name} starts with {first}; an .m3u file in it can name another cart");
    Ok(GameCarts { warnings: Vec::from_iter((!is_sure).then_some(guess)), ..GameCarts::new(tree, first) })
}

/// The pictures that hold carts, or else the files of bare Lua that no other includes.
fn oddly_named_carts(tree: &dyn Tree, paths: Vec<String>) -> Vec<String> {
    let ending_in = |ending| paths.iter().filter(move |path| path.to_lowercase().ends_with(ending)).take(MOST_COMPARED);
    let pictures: Vec<_> = ending_in(".png").filter(|path| tree.load(path).is_ok()).cloned().collect();
    if !pictures.is_empty() {
        return pictures;
    }
    let text = |path: &String| String::from_utf8_lossy(&tree.read(path).unwrap_or_default()).to_lowercase();
    let code: String = ending_in(".lua").map(|path| text(path) + "\n").collect();
    let includes: Vec<_> = code.lines().filter(|line| line.trim_start().starts_with("#include")).collect();
    let is_included = |path: &str| includes.iter().any(|line| line.contains(&names::split(path).1.to_lowercase()));
    ending_in(".lua").filter(|path| !is_included(path)).cloned().collect()
}

/// Of the carts nearest the top: the one that is named as the archive is, else one that leads to others and that none
/// leads to, else one with a usual name. Also tells whether that was more than a guess.
fn first_cart<'a>(tree: &dyn Tree, archive: &str, paths: &'a [String]) -> Option<(&'a str, bool)> {
    let depth = |path: &str| path.matches('/').count();
    let top: Vec<&str> = paths.iter().map(String::as_str).take_while(|path| depth(path) == depth(&paths[0])).collect();
    let bare = |path: &str| names::bare(names::split(path).1);
    let game = names::bare(names::split(archive).1.rsplit_once('.').map_or(archive, |(stem, _)| stem));
    if let Some(named) = names::best(&format!("#{game}"), top.iter().map(|path| (*path).to_owned()).collect()) {
        return top.into_iter().find(|path| *path == named).map(|path| (path, true));
    }
    let code = |path: &&str| tree.load(path).map(|cart| String::from_utf8_lossy(cart.code.text()).to_lowercase());
    let codes: Vec<String> = top.iter().take(MOST_COMPARED).map(|path| code(path).unwrap_or_default()).collect();
    let leads = |from: usize, to: &str| {
        to != top[from] && codes[from].contains("load") && names::may_name_from(top[from], &codes[from], to)
    };
    let rank = |index: usize| {
        let leads_on = index < codes.len() && paths.iter().any(|other| leads(index, other));
        let is_led_to = (0..codes.len()).any(|other| leads(other, top[index]));
        let usual = USUAL_NAMES.iter().position(|usual| bare(top[index]).ends_with(usual));
        (!leads_on, is_led_to, usual.unwrap_or(USUAL_NAMES.len()))
    };
    let ranks: Vec<_> = (0..top.len()).map(rank).collect();
    let best = (0..top.len()).min_by_key(|&index| ranks[index])?;
    Some((top[best], ranks.iter().filter(|rank| (rank.0, rank.1) == (ranks[best].0, ranks[best].1)).count() == 1))
}
