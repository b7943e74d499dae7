//! The file of `--record`.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::host::report::{self, Result, cannot};
use crate::player::Tape;

/// Unbuffered, so that a crash leaves the replay that led to it. If it cannot be written, the game goes on without it.
pub struct TapeFile {
    path: PathBuf,
    file: Option<File>,
    length: usize,
}

impl TapeFile {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), file: Some(File::create(path).map_err(cannot("write", path))?), length: 0 })
    }

    fn try_write(&mut self, start: usize, text: &str) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        if start < std::mem::replace(&mut self.length, start + text.len()) {
            file.set_len(start as u64)?;
            file.seek(SeekFrom::End(0))?;
        }
        file.write_all(text.as_bytes())
    }
}

impl Tape for TapeFile {
    fn write(&mut self, start: usize, text: &str) {
        if let Err(cause) = self.try_write(start, text) {
            report::notice(&cannot("write", &self.path)(cause).message);
            self.file = None;
        }
    }
}
