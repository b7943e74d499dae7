//! The file of `--record`.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::output::{self, Draft};
use crate::host::report::{self, Result, cannot};
use crate::session::Recorder;

/// Unbuffered, so that a crash leaves the replay that led to it. If it cannot be written, the game goes on without it.
pub struct ReplayFile {
    path: PathBuf,
    state: State,
    length: usize,
}

enum State {
    /// Any older file stays until the first lines are safely written.
    Unstarted(Draft),
    Open(File),
    Failed,
}

impl ReplayFile {
    pub fn create(path: &Path) -> Result<Self> {
        let state = match output::is_stream(path) {
            true => output::open_stream(path).map(State::Open),
            false => Draft::new(path).map(State::Unstarted),
        };
        Ok(Self { path: path.to_owned(), state: state.map_err(cannot("write", path))?, length: 0 })
    }

    fn try_write(&mut self, start: usize, text: &str) -> io::Result<()> {
        let is_rewound = start < std::mem::replace(&mut self.length, start + text.len());
        let file = match std::mem::replace(&mut self.state, State::Failed) {
            State::Failed => return Ok(()),
            State::Unstarted(draft) => {
                draft.holding(text.as_bytes())?.commit()?;
                let mut file = File::options().write(true).open(&self.path)?;
                file.seek(SeekFrom::End(0))?;
                file
            }
            State::Open(mut file) => {
                if is_rewound {
                    file.set_len(start as u64)?;
                    file.seek(SeekFrom::End(0))?;
                }
                // What is there plays back, if it does not end in half a line.
                if let Err(cause) = file.write_all(text.as_bytes()) {
                    let _ = file.set_len(start as u64);
                    return Err(cause);
                }
                file
            }
        };
        self.state = State::Open(file);
        Ok(())
    }
}

impl Recorder for ReplayFile {
    fn write(&mut self, start: usize, text: &str) {
        if let Err(cause) = self.try_write(start, text) {
            report::loss(&cannot("write", &self.path)(cause).message);
        }
    }
}
