//! Keeps screenshots, GIFs, sound recordings and logs in the data folder.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::host::report;
use crate::host::storage::data_folder::{Area, DataFolder};
use crate::host::storage::{files, output};
use crate::player::camera::Capture;

pub fn keep(folder: &DataFolder, capture: &Capture) -> io::Result<PathBuf> {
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
    fs::create_dir_all(files::folder_of(&path))?;
    output::write(&path, bytes).and(Ok(path))
}

/// Tells the terminal what became of a capture.
pub fn tell(outcome: &io::Result<PathBuf>) {
    match outcome {
        Ok(path) => report::notice(&format!("saved {}", path.display())),
        Err(cause) => report::loss(&format!("cannot save the capture: {cause}")),
    }
}

/// Adds a line from `printh` to a log, or tells the terminal why not. Tells whether it is written.
pub fn log(folder: &DataFolder, name: &str, line: &str, overwrites: bool) -> bool {
    // The extension is always ours, so that a cart cannot leave a script to be opened by mistake.
    let path = folder.path(Area::Logs, name.trim_end_matches(".p8l").as_bytes(), ".p8l");
    let line = format!("{}\n", report::harmless(line));
    let write = || {
        folder.reserve(Area::Logs, &path, |old| line.len() as u64 + if overwrites { 0 } else { old })?;
        fs::create_dir_all(files::folder_of(&path))?;
        let mut file =
            fs::File::options().create(true).write(true).append(!overwrites).truncate(overwrites).open(&path)?;
        file.write_all(line.as_bytes())
    };
    let Err(cause) = write() else { return true };
    report::loss(&format!("{} was not saved: {cause}", path.display()));
    false
}
