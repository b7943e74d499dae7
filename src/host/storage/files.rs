//! Reads carts and what they name from disk.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::cart::{Cart, CartError, File, Files, MAX_FILE_SIZE, Problem};

/// Reads the cart at `path`, with its includes and its sheet.
pub fn load_cart(path: &Path) -> Result<Cart, CartError> {
    Disk::default().load_cart(path)
}

/// The file system, as a cart sees it.
#[derive(Default)]
pub struct Disk {
    /// Every file that was asked for, found or not, the cart first.
    pub asked_for: Vec<PathBuf>,
}

impl Disk {
    pub fn load_cart(&mut self, path: &Path) -> Result<Cart, CartError> {
        let name = path.to_string_lossy();
        self.asked_for.push(path.to_owned());
        let bytes = read(path).map_err(|error| CartError::in_file(&name, Problem::Unreadable(error)))?;
        Cart::read(&name, &bytes, self)
    }
}

impl Files for Disk {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        // A name that is not UTF-8 cannot be turned back into its path, so look it up.
        let beside =
            self.asked_for.iter().find(|known| known.to_string_lossy() == beside).ok_or(io::ErrorKind::NotFound)?;
        let path = find(beside.parent().unwrap_or(Path::new("")), path);
        self.asked_for.push(path.clone());
        Ok(File { bytes: read(&path)?, name: path.to_string_lossy().into_owned() })
    }
}

/// Follows `path` from `folder`. Carts are mostly written where letter case does not matter, so it does not here.
pub fn find(folder: &Path, path: &str) -> PathBuf {
    let mut found = folder.to_owned();
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) if !found.join(name).exists() => {
                let wanted = name.to_string_lossy().to_lowercase();
                let names = fs::read_dir(or_current(&found)).into_iter().flatten().flatten().map(|it| it.file_name());
                let other_case = names.filter(|other| other.to_string_lossy().to_lowercase() == wanted).min();
                found.push(other_case.as_deref().unwrap_or(name));
            }
            _ => found.push(component),
        }
    }
    found
}

/// Whether two paths lead to one file or folder that exists, by whatever links.
pub fn is_same(path: &Path, other: &Path) -> bool {
    // Opening a pipe would wait for a writer.
    let can_open = |path: &Path| path.is_file() || path.is_dir();
    let is_one_path = || path.canonicalize().is_ok_and(|path| other.canonicalize().is_ok_and(|other| path == other));
    can_open(path) && can_open(other) && same_file::is_same_file(path, other).unwrap_or_else(|_| is_one_path())
}

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    or_current(file.parent().unwrap_or(Path::new("")))
}

pub fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Reads a regular file of at most [`MAX_FILE_SIZE`] bytes.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_at_most(path, MAX_FILE_SIZE)
}

pub fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Asked before opening, since opening a pipe waits for a writer.
    let kind = fs::metadata(path)?.file_type();
    if !kind.is_file() {
        return Err(io::Error::other(if kind.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Renames a damaged file, and gives its new path.
pub fn set_aside(path: &Path) -> Option<PathBuf> {
    let aside = (1..).map(|number| path.with_added_extension(format!("damaged-{number}"))).find(|it| !it.exists())?;
    fs::rename(path, &aside).ok().and(Some(aside))
}
