//! Files that are held in memory.

use std::collections::BTreeMap;
use std::io;

use super::{Tree, load_from};
use crate::cart::{Cart, CartError};

/// Files by their paths, which have forward slashes.
pub struct MemoryTree(BTreeMap<String, Vec<u8>>);

impl FromIterator<(String, Vec<u8>)> for MemoryTree {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Tree for MemoryTree {
    fn name(&self) -> Option<String> {
        None
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(&self.0, folder)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    /// An exported page or program holds its carts here, each packed into one file.
    fn load(&self, path: &str) -> Result<Cart, CartError> {
        load_from(self, path).map(Cart::with_origins)
    }
}

/// What [`Tree::list`] gives for files with these paths.
pub fn names_in<T>(files: &BTreeMap<String, T>, folder: &str) -> Vec<String> {
    let inside = files.range(folder.to_owned()..).map_while(|(path, _)| path.strip_prefix(folder));
    let mut names: Vec<_> = inside.filter_map(|path| path.split_inclusive('/').next()).collect();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}
