//! Keeps screenshots, GIFs and sound recordings in the data folder.

use std::io;
use std::path::PathBuf;

use crate::host::report;
use crate::host::storage::saves::{Area, DataFolder};
use crate::host::storage::{files, output};
use crate::player::camera::Capture;

pub fn keep(folder: &mut DataFolder, capture: &Capture) -> io::Result<PathBuf> {
    let Capture { name, extension, bytes, is_carts_own } = capture;
    // Unlike PICO-8, never over an older capture: it may be another game's.
    let numbered = |number: usize| match number {
        _ if name.contains("%d") => name.replace("%d", &number.to_string()),
        0 => name.to_owned(),
        _ => format!("{name}_{number}"),
    };
    let paths = (0..).map(|number| folder.path(Area::Captures, numbered(number).as_bytes(), extension));
    let path = paths.into_iter().find(|path| !path.exists()).unwrap_or_default();
    if *is_carts_own {
        folder.reserve(Area::Captures, &path, |_| bytes.len() as u64)?;
    }
    std::fs::create_dir_all(files::folder_of(&path))?;
    output::write(&path, bytes).and(Ok(path))
}

/// Tells the terminal what became of a capture.
pub fn tell(outcome: &io::Result<PathBuf>) {
    match outcome {
        Ok(path) => report::notice(&format!("saved {}", path.display())),
        Err(cause) => report::loss(&format!("cannot save the capture: {cause}")),
    }
}
