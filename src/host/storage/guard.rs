//! Keeps a slip of the arguments from costing a file. Every output that a person names passes here first.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{files, output};
use crate::cart;
use crate::host::report::{self, Result};

/// What is to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Cart,
    /// Scripts name one by adding `.png` to the cart's name, so `.p8.png` alone does not mark a cart.
    Screenshot,
    /// It may be a zip file.
    Page,
    Other,
}

pub struct Guard {
    read: Vec<PathBuf>,
    /// The outputs so far, each with what asked for it.
    written: Vec<(String, PathBuf)>,
}

impl Guard {
    /// For a command that reads these files.
    pub fn new(read: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { read: read.into_iter().chain(std::env::current_exe()).collect(), written: Vec::new() }
    }

    /// Adds files that the command may come to read.
    pub fn spare(&mut self, read: impl IntoIterator<Item = PathBuf>) {
        self.read.extend(read);
    }

    /// Lets `asker`, which is a flag or a command, write at `path`, or says why not.
    pub fn allow(&mut self, asker: &str, path: &Path, content: Content) -> Result {
        if output::is_stream(path) {
            return Ok(());
        }
        let target = output::followed(path).map_err(report::cannot("write", path))?;
        let is_named = |path: &Path| is_precious_name(path, content);
        let reason = if self.read.iter().any(|read| files::is_same(read, path)) {
            "which this command reads".to_owned()
        } else if let Some((other, _)) = self.written.iter().find(|(_, other)| is_same_place(other, &target)) {
            format!("which {other} writes too")
        } else if content != Content::Cart && (is_named(path) || is_named(&target)) {
            "which is named like a cart, its code or its save".to_owned()
        } else if content != Content::Cart && holds_cart(path) {
            "which is a cart".to_owned()
        } else {
            self.written.push((asker.to_owned(), target));
            return Ok(());
        };
        let mut error = report::failure(format!("{asker} would write over {}, {reason}", path.display()));
        error.help = Some("nothing was written; give it a file of its own".to_owned());
        Err(error)
    }
}

fn holds_cart(path: &Path) -> bool {
    // A WAV file is written again and again, and is too long to read each time.
    let mut start = [0; 4];
    let is_sound = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"RIFF";
    !is_sound && files::read(path).is_ok_and(|bytes| cart::is_cart(&bytes))
}

fn is_precious_name(path: &Path, content: Content) -> bool {
    // Windows ignores dots and spaces at the end of a name.
    let name = path.to_string_lossy().trim_end_matches(['.', ' ']).to_lowercase();
    let is_shot = content == Content::Screenshot && name.ends_with(".png");
    let is_page = content == Content::Page && name.ends_with(".zip");
    let others = [".lua", ".p8d.txt", ".zip", ".m3u"];
    !is_shot && !is_page && cart::EXTENSIONS.iter().chain(&others).any(|ending| name.ends_with(ending))
}

/// Whether two outputs, which need not exist yet, are one.
fn is_same_place(path: &Path, other: &Path) -> bool {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let names = path.file_name().zip(other.file_name());
    let is_same_name =
        names.is_some_and(|(name, other)| name == other || ignores_case && name.eq_ignore_ascii_case(other));
    files::is_same(path, other) || is_same_name && files::is_same(files::folder_of(path), files::folder_of(other))
}
