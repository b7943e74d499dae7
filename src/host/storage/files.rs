//! Reads carts and what they name from disk.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::cart::{Cart, CartError, File, Files, MAX_FILE_SIZE, Problem};
use crate::library::names;

/// Reads the cart at `path`, with its includes and its sheet.
#[cfg(feature = "cli")]
pub fn load_cart(path: &Path) -> Result<Cart, CartError> {
    Disk::default().load_cart(path)
}

/// The file system, as a cart sees it.
#[derive(Default)]
pub struct Disk {
    /// Every file that was asked for, found or not, the cart first.
    pub asked_for: Vec<PathBuf>,
    /// The names that were given to files that a link led to, each with the path that was asked for.
    pub linked: Vec<(String, PathBuf)>,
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
        let linked = self.linked.iter().find(|(name, _)| name == beside).map(|(_, path)| path);
        let beside = linked.or_else(|| self.asked_for.iter().find(|known| known.to_string_lossy() == beside));
        let beside = beside.ok_or(io::ErrorKind::NotFound)?;
        let path = find(beside.parent().unwrap_or(Path::new("")), path);
        self.asked_for.push(path.clone());
        let bytes = read(&path)?;
        let Some(real) = behind_links(&self.asked_for[0], &path)? else {
            return Ok(File { bytes, name: path.to_string_lossy().into_owned() });
        };
        let name = real.to_string_lossy().into_owned();
        self.linked.push((name.clone(), path));
        Ok(File { bytes, name })
    }
}

/// Where `path` really is, as a way from the folder of `cart`, if a link leads there. The rules for what a cart may
/// include go by that name too, so that a link is no way round them.
fn behind_links(cart: &Path, path: &Path) -> io::Result<Option<PathBuf>> {
    let top = cart.parent().unwrap_or(Path::new(""));
    let mut own_parts = path.ancestors().take_while(|part| *part != top);
    if !own_parts.any(Path::is_symlink) {
        return Ok(None);
    }
    let (from, to) = (or_current(top).canonicalize()?, path.canonicalize()?);
    let common = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(common).map(|_| Component::ParentDir);
    Ok(Some(top.components().chain(up).chain(to.components().skip(common)).collect()))
}

/// Follows `path` from `folder`, in any letter case.
pub fn find(folder: &Path, path: &str) -> PathBuf {
    let mut found = folder.to_owned();
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) if !found.join(name).exists() => {
                let others = names_in(&found).into_iter().map(|other| other.trim_end_matches('/').to_owned());
                found.push(names::in_any_case(&name.to_string_lossy(), others).map_or(name.into(), PathBuf::from));
            }
            _ => found.push(component),
        }
    }
    found
}

/// The names in a folder that are Unicode. Those of folders end in a slash.
pub fn names_in(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_folder = !entry.file_type().ok()?.is_file() && entry.path().is_dir();
        Some(if is_folder { name + "/" } else { name })
    };
    fs::read_dir(or_current(folder)).into_iter().flatten().flatten().filter_map(name).collect()
}

/// Takes a file that is not there for an answer, and not for an error.
pub fn if_there<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The first of `run-2.txt`, `run-3.txt` and so on that is free, for `run.txt`.
#[cfg(feature = "cli")]
pub fn numbered(path: &Path) -> PathBuf {
    let with_number = |number: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    (2..).map(with_number).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Whether two paths lead to one file or folder that exists, by whatever links.
#[cfg(feature = "cli")]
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
#[cfg(feature = "window")]
pub fn set_aside(path: &Path) -> Option<PathBuf> {
    let aside = (1..).map(|number| path.with_added_extension(format!("damaged-{number}"))).find(|it| !it.exists())?;
    fs::rename(path, &aside).ok().and(Some(aside))
}
