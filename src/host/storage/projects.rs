//! The folder of a game that is being made: its cart, and its tests.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cart;
use crate::host::report::{self, Result};

/// The folder of tests, beside the cart.
pub const TESTS: &str = "tests";

/// The files of a folder whose names are wanted, sorted. macOS leaves a `._game.lua` beside `game.lua` on some disks, and
/// editors leave hidden files too.
fn visible_files(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(super::files::or_current(folder))?.flatten().map(|entry| entry.file_name());
    let names = entries
        .filter(|name| !name.as_encoded_bytes().starts_with(b".") && is_wanted(&name.to_string_lossy().to_lowercase()));
    let mut found: Vec<_> = names.map(|name| folder.join(name)).filter(|path| path.is_file()).collect();
    found.sort();
    Ok(found)
}

pub fn lua_files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    visible_files(folder, |name| name.ends_with(".lua"))
}

/// The .p8 files, or if there are none the other carts: beside a .p8 file, those are its exports.
pub fn carts_in(folder: &Path) -> Vec<PathBuf> {
    let sources = visible_files(folder, |name| name.ends_with(".p8")).unwrap_or_default();
    if sources.is_empty() {
        visible_files(folder, |name| cart::stem(name) != name).unwrap_or_default()
    } else {
        sources
    }
}

/// The cart that was named, or else the only one in the current folder.
pub fn cart_or_only(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(named) = named {
        return Ok(named.to_owned());
    }
    match &carts_in(Path::new(""))[..] {
        [only] => Ok(only.clone()),
        [] => Err(report::failure("there is no cart in this folder: name one, or start one with `bonk8 new NAME`")),
        several @ [first, second, ..] => {
            let (count, first, second) = (several.len(), first.display(), second.display());
            Err(report::failure(format!(
                "there are {count} carts in this folder: name one, such as {first} or {second}"
            )))
        }
    }
}
