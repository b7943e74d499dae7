//! The game that Ctrl+R plays. It is a process of its own, so the editor goes on beside it, whatever becomes of it.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempPath;

use crate::cart::Work;
use crate::explorer::Placement;
use crate::host::trial_file::{self, Orders};

/// The game ends when this is dropped, as its standard input then closes.
pub struct Trial {
    game: Child,
    /// The game watches this file.
    path: TempPath,
    /// What the file holds.
    orders: Orders,
    work: Work,
}

impl Trial {
    pub fn start(cart: &Path, data_dir: &Path, work: Work, placement: Option<Placement>) -> io::Result<Self> {
        let path = tempfile::Builder::new().prefix("bonk8-unsaved-").tempfile()?.into_temp_path();
        let orders = Orders { starts: 1, placement };
        trial_file::write(&path, &orders, &work)?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["run", "--watch", "--trial"]).arg(&path).arg("--data-dir").arg(data_dir).arg("--").arg(cart);
        Ok(Self { game: command.stdin(Stdio::piped()).spawn()?, path, orders, work })
    }

    pub fn restart(&mut self, work: Work, placement: Option<Placement>) -> io::Result<()> {
        (self.orders, self.work) = (Orders { starts: self.orders.starts + 1, placement }, work);
        trial_file::write(&self.path, &self.orders, &self.work)
    }

    /// Has the game go on with this work. A write that fails is tried again by the next call.
    pub fn follow(&mut self, work: Work) {
        if work != self.work && trial_file::write(&self.path, &self.orders, &work).is_ok() {
            self.work = work;
        }
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.game.try_wait(), Ok(None))
    }
}
