//! Runs the binary as a person would.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Runs this build, or another platform's if `BONK8_OTHER` has the words that start it.
pub fn bonk8_in(folder: &Path, words: &[&str]) -> Ran {
    match std::env::var("BONK8_OTHER") {
        Ok(other) => run(&other.split_whitespace().collect::<Vec<_>>(), folder, words),
        Err(_) => this_bonk8_in(folder, words),
    }
}

pub fn this_bonk8_in(folder: &Path, words: &[&str]) -> Ran {
    run(&[env!("CARGO_BIN_EXE_bonk8")], folder, words)
}

fn run(program: &[&str], folder: &Path, words: &[&str]) -> Ran {
    let start = || Command::new(program[0]).args(&program[1..]).args(words).current_dir(folder).output();
    // On a busy machine, Wine now and then fails to start a program, with ERROR_INTERNAL_ERROR.
    let output =
        start().or_else(|error| if error.raw_os_error() == Some(1359) { start() } else { Err(error) }).unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
}

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with this extension in a folder and all below it, sorted.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A temporary folder to run in.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The executable that `export --bin NAME` makes on this system.
    pub fn program(&self, name: &str) -> PathBuf {
        if cfg!(target_os = "macos") {
            self.path(&format!("{name}.app/Contents/MacOS/{name}"))
        } else {
            self.path(name).with_extension(std::env::consts::EXE_EXTENSION)
        }
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a command line whose words have no spaces in them.
    pub fn bonk8(&self, line: &str) -> Ran {
        bonk8_in(self.0.path(), &line.split_whitespace().collect::<Vec<_>>())
    }
}

/// Plays some code, as `game.lua`, for a few frames.
pub fn play(code: &str) -> Ran {
    Folder::with(&[("game.lua", code)]).bonk8("run game.lua --headless --frames 10")
}
