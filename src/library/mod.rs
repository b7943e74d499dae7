//! Finds a game's carts as people have them: in a folder, under the names that a browser gave them, in a zip file or
//! in a playlist. The files come from a [`Tree`], which no name can leave.

mod archive;
mod memory;
pub mod names;
mod playlist;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use archive::game_in;
pub use archive::{MAX_ARCHIVE_SIZE, is_archive, unzip};
pub use memory::{MemoryTree, names_in};
pub use survey::{FoundGame, Survey, survey};

use crate::cart::{self, Cart, CartError, File, Files, Problem};

/// Carts that are kept once read, since some games `reload` from another cart on every frame.
const MOST_CACHED: usize = 64;
pub const MOST_LISTED: usize = 4096;
/// How far below a folder its carts are looked for, when no name leads to them.
const DEEPEST: usize = 3;

/// Some files. A path starts from the top, has forward slashes and no `..`, and is spelled as `list` spells it.
pub trait Tree: Send + Sync {
    /// What the top folder is called, if that is known.
    fn name(&self) -> Option<String>;

    /// The names in a folder, whose own path is empty or ends in a slash. Those of folders end in one too.
    fn list(&self, folder: &str) -> Vec<String>;

    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// A cart, with its includes and its sheet.
    fn load(&self, path: &str) -> Result<Cart, CartError> {
        load_from(self, path)
    }
}

fn load_from(tree: &(impl Tree + ?Sized), path: &str) -> Result<Cart, CartError> {
    let bytes = tree.read(path).map_err(|cause| CartError::in_file(path, Problem::Unreadable(cause)))?;
    Cart::read(path, &bytes, &mut Inside(tree))
}

/// A tree as the source of a cart's includes.
struct Inside<'a, T: ?Sized>(&'a T);

impl<T: Tree + ?Sized> Files for Inside<'_, T> {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        let name = find(self.0, names::split(beside).0, path).ok_or(io::ErrorKind::NotFound)?;
        Ok(File { bytes: self.0.read(&name)?, name })
    }
}

/// The path of what is at `path` from `folder`.
fn find(tree: &(impl Tree + ?Sized), folder: &str, path: &str) -> Option<String> {
    names::join(folder, path)?.split_inclusive('/').try_fold(String::new(), |found, wanted| {
        let name = names::in_any_case(wanted, tree.list(&found))?;
        Some(found + &name)
    })
}

/// Why a game cannot have a cart that it names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MissingCart {
    #[error("this cart has no folder to look in")]
    NoFolder,
    #[error("there is no such cart in or below the first cart's folder")]
    NotFound,
    /// With the words of the [`CartError`].
    #[error("{0}")]
    Unreadable(String),
}

type Cache<T> = Mutex<BTreeMap<String, T>>;

/// One game: the cart that starts, and those that it may open.
pub struct GameCarts {
    tree: Box<dyn Tree>,
    first: String,
    /// What a playlist names, which is found by its file's name wherever it is.
    listed: Vec<String>,
    /// What the person should hear of how the game was opened.
    warnings: Vec<String>,
    paths: Cache<Option<String>>,
    carts: Cache<Result<Cart, MissingCart>>,
}

impl GameCarts {
    /// The game that starts with the cart at `first`.
    pub fn new(tree: Box<dyn Tree>, first: &str) -> Self {
        let (listed, warnings, paths, carts) = Default::default();
        Self { tree, first: first.to_owned(), listed, warnings, paths, carts }
    }

    /// The game at `path`, which is a cart, a zip file or a playlist.
    pub fn open(tree: Box<dyn Tree>, path: &str) -> Result<Self, CartError> {
        match tree.read(path) {
            Ok(bytes) if is_archive(&bytes) => Self::from_archive(path, bytes),
            _ => Self::from_loose_files(tree, path),
        }
    }

    /// The game at `path`, which is a cart or a playlist.
    pub fn from_loose_files(tree: Box<dyn Tree>, path: &str) -> Result<Self, CartError> {
        if names::is_playlist(path) { playlist::open(tree, path) } else { Ok(Self::new(tree, path)) }
    }

    /// The game in a zip file. `name` is for messages, and hints at the first cart.
    pub fn from_archive(name: &str, bytes: Vec<u8>) -> Result<Self, CartError> {
        game_in(name, unzip(name, bytes)?)
    }

    /// The game that starts with one cart or playlist of a zip file.
    pub fn from_file_in_archive(name: &str, bytes: Vec<u8>, path: &str) -> Result<Self, CartError> {
        let tree = unzip(name, bytes)?;
        let missing = || CartError::in_file(name, Problem::Worded(format!("the zip file has no {path}")));
        let found = find(&*tree, "", &path.replace('\\', "/")).ok_or_else(missing)?;
        Self::from_loose_files(tree, &found)
    }

    /// The first cart's path in the tree.
    pub fn first_path(&self) -> &str {
        &self.first
    }

    /// The first cart's file name.
    pub fn first_name(&self) -> &str {
        names::split(&self.first).1
    }

    /// The first cart's file name, without its extension.
    pub fn name(&self) -> String {
        cart::stem(self.first_name()).trim_end_matches(".lua").to_owned()
    }

    /// Reads the first cart anew.
    pub fn first(&self) -> Result<Cart, CartError> {
        let mut cart = self.tree.load(&self.first)?;
        locked(&self.carts).insert(self.first.clone(), Ok(cart.clone()));
        cart.warnings.extend_from_slice(&self.warnings);
        Ok(cart)
    }

    /// The cart that a game means by `name`, with or without its extension. An empty name is the first cart, and one
    /// that starts with `#` is from the BBS.
    pub fn cart(&self, name: &str) -> Result<Cart, MissingCart> {
        let path = self.locate(name).ok_or(MissingCart::NotFound)?;
        cached(&self.carts, &path, || self.tree.load(&path).map_err(|error| MissingCart::Unreadable(error.to_string())))
    }

    /// The file that `name` leads to, as a name for [`Self::cart`].
    pub fn file_of(&self, name: &str) -> Option<String> {
        Some(self.locate(name)?.strip_prefix(self.folder()).unwrap_or(name).to_owned())
    }

    /// One name for a cart, however the game spells it, and whether or not it has a file.
    pub fn usual_name(&self, name: &str) -> String {
        let name = self.file_of(name).as_deref().unwrap_or(name).replace('\\', "/");
        let name = if name == self.first_name() { name.trim_end_matches(".lua") } else { &name };
        cart::stem(name.trim_start_matches("./")).to_lowercase()
    }

    /// The carts in a folder, and its folders with a slash after them, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let found = find(&*self.tree, self.folder(), &format!("./{folder}/")).filter(|_| !folder.starts_with('/'));
        let mut names = found.map_or(Vec::new(), |folder| self.tree.list(&folder));
        names.retain(|name| !name.starts_with('.') && (name.ends_with('/') || names::is_cart(name)));
        names.sort();
        names.truncate(MOST_LISTED);
        names
    }

    /// The names of the carts in and below the first one's folder.
    pub fn all(&self) -> Vec<String> {
        let paths = files_below(&*self.tree, self.folder(), DEEPEST).into_iter().filter(|path| names::is_cart(path));
        paths.map(|path| path[self.folder().len()..].to_owned()).collect()
    }

    fn folder(&self) -> &str {
        names::split(&self.first).0
    }

    fn locate(&self, name: &str) -> Option<String> {
        if name.is_empty() {
            return Some(self.first.clone());
        }
        cached(&self.paths, name, || {
            let name = name.replace('\\', "/");
            let (folder, file) = names::split(&name);
            let in_folder = |folder: &str| {
                let folder = find(&*self.tree, self.folder(), folder)?;
                names::best(file, self.tree.list(&folder)).map(|name| folder + &name)
            };
            let from_inside = || self.without_own_folder(folder).find_map(in_folder);
            in_folder(folder).or_else(from_inside).or_else(|| names::best(file, self.listed.clone()))
        })
    }

    /// A game that was made in PICO-8's own folder of carts names its folder too, as in `saga/2.p8`. These are what
    /// may be left of `folder` when the game is started inside that.
    fn without_own_folder<'a>(&self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let own = self.folder().split_terminator('/').next_back().map(str::to_owned).or_else(|| self.tree.name());
        let is_own =
            move |part: &str| own.as_ref().map_or(part != "..", |own| own.to_lowercase() == part.to_lowercase());
        let cuts = folder.match_indices('/').map(|(slash, _)| (names::split(&folder[..slash]).1, &folder[slash + 1..]));
        cuts.filter(move |(part, _)| is_own(part)).map(|(_, rest)| rest)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cached<T: Clone>(cache: &Cache<T>, key: &str, make: impl FnOnce() -> T) -> T {
    if let Some(known) = locked(cache).get(key) {
        return known.clone();
    }
    let (made, mut cache) = (make(), locked(cache));
    if cache.len() >= MOST_CACHED {
        cache.clear();
    }
    cache.insert(key.to_owned(), made.clone());
    made
}

/// The paths of the files that are not hidden, in order.
fn files_below(tree: &dyn Tree, folder: &str, depth: usize) -> Vec<String> {
    let mut names = tree.list(folder);
    names.retain(|name| !name.starts_with('.') && name != "__MACOSX/");
    names.sort();
    let files_at = |path: String| match path.ends_with('/') {
        true if depth > 0 => files_below(tree, &path, depth - 1),
        true => Vec::new(),
        false => vec![path],
    };
    names.into_iter().map(|name| format!("{folder}{name}")).flat_map(files_at).collect()
}
