//! Notices when any file of a cart is saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Looks at the files by name, so an editor that saves by rename is no different, and neither is a network drive.
#[derive(Default)]
pub struct Watch {
    paths: Vec<PathBuf>,
    loaded: Vec<Stamp>,
    latest: Vec<Stamp>,
}

/// A file's time and size, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    /// Takes the files to be loaded as they are now.
    pub fn add(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            if !self.paths.contains(&path) {
                self.loaded.push(stamp(&path));
                self.paths.push(path);
            }
        }
    }

    /// Stops watching, and gives what was being watched.
    pub fn take_paths(&mut self) -> Vec<PathBuf> {
        std::mem::take(self).paths
    }

    pub fn has_changed(&self) -> bool {
        self.stamps() != self.loaded
    }

    /// Gives the files that have changed, and takes them to be loaded as they are now.
    pub fn take_changed(&mut self) -> Vec<PathBuf> {
        let now = self.stamps();
        let before = std::mem::replace(&mut self.loaded, now);
        let files = self.paths.iter().zip(before.iter().zip(&self.loaded));
        files.filter(|(_, (before, now))| before != now).map(|(path, _)| path.clone()).collect()
    }

    fn stamps(&self) -> Vec<Stamp> {
        self.paths.iter().map(|path| stamp(path)).collect()
    }

    /// Whether the files have changed, and then stayed the same since the last call: a save may be half done.
    pub fn has_settled_anew(&mut self) -> bool {
        let now = self.stamps();
        let before = std::mem::replace(&mut self.latest, now);
        self.latest != self.loaded && self.latest == before
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::storage::output;

    #[test]
    fn a_file_that_appears_or_is_replaced_counts_once_it_rests() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.lua");
        for text in ["x=1", "x=22"] {
            let mut watch = Watch::default();
            watch.add(vec![path.clone()]);
            assert!(!watch.has_settled_anew());
            output::write(&path, text.as_bytes()).unwrap();
            assert_eq!([watch.has_settled_anew(), watch.has_settled_anew()], [false, true]);
        }
    }
}
