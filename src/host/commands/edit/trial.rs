//! The game that Ctrl+R plays. It is a process of its own, so the editor goes on beside it, whatever becomes of it.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempPath;

use crate::cart::Work;
use crate::host::storage::backups;

/// The game ends when this is dropped, as its standard input then closes.
pub struct Trial {
    game: Child,
    /// The game watches this, and starts again whenever it is written.
    work: TempPath,
}

impl Trial {
    pub fn start(cart: &Path, data_dir: &Path, work: &Work) -> io::Result<Self> {
        let path = tempfile::Builder::new().prefix("bonk8-unsaved-").tempfile()?.into_temp_path();
        backups::write_unsaved(&path, work)?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["run", "--watch", "--unsaved"]).arg(&path).arg("--data-dir").arg(data_dir).arg("--").arg(cart);
        Ok(Self { game: command.stdin(Stdio::piped()).spawn()?, work: path })
    }

    pub fn restart(&self, work: &Work) -> io::Result<()> {
        backups::write_unsaved(&self.work, work)
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.game.try_wait(), Ok(None))
    }
}
