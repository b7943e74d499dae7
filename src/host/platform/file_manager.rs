//! The system's file manager.

use std::io;
use std::path::{self, Path};
use std::process::{Command, Stdio};

const OPENER: &str = match () {
    _ if cfg!(windows) => "explorer",
    _ if cfg!(target_os = "macos") => "open",
    _ => "xdg-open",
};

pub fn show(folder: &Path) -> io::Result<()> {
    // A whole path cannot be taken for a flag.
    let opener = Command::new(OPENER).arg(path::absolute(folder)?).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
    let mut opener = opener.map_err(|cause| io::Error::other(format!("{OPENER} does not start: {cause}")))?;
    std::thread::spawn(move || opener.wait());
    Ok(())
}
