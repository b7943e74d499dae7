//! The carts that a game may open: those in or below the first one's folder, or those packed with it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cart::{self, Cart, CartError};
use crate::host::storage::bundle::Carts;
use crate::host::storage::files::{self, Disk};

/// Carts that are kept once read, since some games `reload` from another cart on every frame.
const MOST_CACHED: usize = 64;
const MOST_LISTED: usize = 4096;

#[derive(Clone)]
pub enum Origin {
    File(PathBuf),
    /// Inside the program. There is at least one.
    Packed(Carts),
}

pub struct Library {
    origin: Origin,
    cache: RefCell<HashMap<String, Result<Cart, String>>>,
    files_read: RefCell<Vec<PathBuf>>,
}

impl Library {
    pub fn new(origin: Origin) -> Self {
        Self { origin, cache: RefCell::default(), files_read: RefCell::default() }
    }

    /// The first cart's file name, without its extension.
    pub fn name(&self) -> String {
        let name = match &self.origin {
            Origin::File(path) => path.file_name().unwrap_or_default().to_string_lossy(),
            Origin::Packed(carts) => carts[0].0.as_str().into(),
        };
        cart::stem(&name).trim_end_matches(".lua").to_owned()
    }

    /// What tells this game from others of the same name.
    pub fn home(&self) -> String {
        match &self.origin {
            Origin::File(path) => folder(path).unwrap_or_default().to_string_lossy().into_owned(),
            Origin::Packed(_) => self.name(),
        }
    }

    /// The files that were looked for since the last call.
    pub fn take_files_read(&self) -> Vec<PathBuf> {
        self.files_read.take()
    }

    pub fn first(&self) -> Result<Cart, CartError> {
        let cart = match &self.origin {
            Origin::File(path) => self.load(path),
            Origin::Packed(carts) => Cart::read_alone(&carts[0].0, &carts[0].1),
        }?;
        self.cache.borrow_mut().insert(String::new(), Ok(cart.clone()));
        Ok(cart)
    }

    /// The cart that a game means by `name`, with or without its extension. An empty name is the first cart.
    pub fn cart(&self, name: &str) -> Result<Cart, String> {
        if let Some(known) = self.cache.borrow().get(name) {
            return known.clone();
        }
        let cart = if name.is_empty() { self.first().map_err(|error| error.to_string()) } else { self.other(name) };
        let mut cache = self.cache.borrow_mut();
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        cache.insert(name.to_owned(), cart.clone());
        cart
    }

    fn other(&self, name: &str) -> Result<Cart, String> {
        let name = name.replace('\\', "/");
        let exact = Some(name.clone()).filter(|name| files::is_cart_name(name));
        let mut names =
            exact.into_iter().chain(cart::EXTENSIONS.map(|extension| cart::stem(&name).to_owned() + extension));
        let cart = names.find_map(|name| match &self.origin {
            Origin::File(first) => Some(self.load(&within(first, &name)?)),
            Origin::Packed(carts) => {
                let (name, bytes) =
                    carts.iter().find(|cart| cart.0.eq_ignore_ascii_case(name.trim_start_matches("./")))?;
                Some(Cart::read_alone(name, bytes))
            }
        });
        cart.ok_or("there is no such cart in or below the first cart's folder")?.map_err(|error| error.to_string())
    }

    fn load(&self, path: &Path) -> Result<Cart, CartError> {
        let mut disk = Disk::default();
        let cart = disk.load_cart(path);
        let mut files_read = self.files_read.borrow_mut();
        disk.asked_for.retain(|path| !files_read.contains(path));
        files_read.extend(disk.asked_for);
        cart
    }

    /// The carts in a folder, and its folders with a slash after them, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = match &self.origin {
            Origin::File(first) => {
                let found = within(first, folder)
                    .and_then(|folder| fs::read_dir(files::or_current(&folder)).ok())
                    .into_iter()
                    .flatten();
                let name = |entry: fs::DirEntry| {
                    let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
                    if files::is_cart_name(&name) { Some(name) } else { entry.path().is_dir().then(|| name + "/") }
                };
                found.flatten().filter_map(name).take(MOST_LISTED).collect()
            }
            Origin::Packed(carts) => {
                let inside = carts.iter().filter_map(|(name, _)| Path::new(name).strip_prefix(folder).ok()?.to_str());
                inside.filter_map(|name| name.split_inclusive('/').next()).map(str::to_owned).collect()
            }
        };
        names.sort();
        names.dedup();
        names
    }
}

fn folder(first: &Path) -> Option<PathBuf> {
    files::folder_of(first).canonicalize().ok()
}

/// Where `name` leads, if with every link followed that is in or below the folder of `first`.
fn within(first: &Path, name: &str) -> Option<PathBuf> {
    let path = files::find(first.parent()?, name);
    files::or_current(&path).canonicalize().ok()?.starts_with(folder(first)?).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_reaches_only_carts_in_or_below_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        fs::create_dir_all(at("game/Levels")).unwrap();
        for name in ["game/main.p8", "game/Levels/One.p8.png", "game/diary.txt", "outside.p8"] {
            fs::write(at(name), name).unwrap();
        }
        let library = Library::new(Origin::File(at("game/main.p8")));
        let code = |name: &str| library.cart(name).ok().map(|cart| cart.code.text().to_vec());
        for name in ["levels/one", "LEVELS\\one.p8", "./Levels/../Levels/One.p8.png"] {
            assert_eq!(code(name).unwrap(), b"game/Levels/One.p8.png");
        }
        assert_eq!(library.list(""), ["Levels/", "main.p8"]);
        assert_eq!(library.list(".."), [""; 0]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(at("outside.p8"), at("game/link.p8")).unwrap();
        for name in ["../outside.p8", at("outside.p8").to_str().unwrap(), "link.p8", "diary.txt"] {
            assert_eq!(code(name), None, "{name}");
        }
    }
}
