//! The data folder, which is the only place that a cart can write to, and the quota that it writes within.

use std::any::Any;
use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::{files, output};
use crate::console::LARGEST_STATE;
use crate::saves::{About, Store};

/// For each [`Area`], so that a cart that floods its log does not stop any game from saving.
const QUOTA: u64 = 128 << 20;
/// Files count in whole blocks, which makes the quota a limit on their number too.
const BLOCK: u64 = 4096;
/// For each [`Area`], in one run.
const MAX_NEW_FILES: usize = 1024;
/// A program that has held the lock for this many milliseconds is taken to be stopped.
const LOCK_PATIENCE: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Area {
    CartData,
    StoredCarts,
    #[cfg(feature = "cli")]
    Logs,
    #[cfg(feature = "cli")]
    Captures,
    /// The editor's, and not a cart's.
    #[cfg(feature = "window")]
    Unsaved,
}

impl Area {
    pub fn folder_name(self) -> &'static str {
        match self {
            Self::CartData => "cdata",
            Self::StoredCarts => "cstore",
            #[cfg(feature = "cli")]
            Self::Logs => "logs",
            #[cfg(feature = "cli")]
            Self::Captures => "captures",
            #[cfg(feature = "window")]
            Self::Unsaved => "unsaved",
        }
    }
}

#[derive(Default)]
struct Usage {
    sizes: HashMap<PathBuf, u64>,
    total: u64,
    new_files: usize,
}

/// A folder as a [`Store`]. It is made when it is first written to.
pub struct DataFolder {
    root: PathBuf,
    usage: Mutex<HashMap<Area, Usage>>,
}

impl DataFolder {
    pub fn at(root: PathBuf) -> Self {
        Self { root, usage: Mutex::default() }
    }

    /// The folder at `root`, or else the user's usual one.
    #[cfg(feature = "cli")]
    pub(crate) fn new(root: Option<&Path>) -> Self {
        let usual = || directories::ProjectDirs::from("", "", "bonk8").map(|folders| folders.data_dir().to_owned());
        Self::at(root.map(Path::to_owned).or_else(usual).unwrap_or_else(|| "bonk8-data".into()))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path directly inside the area's folder, whatever `name` holds.
    #[cfg(feature = "cli")]
    pub(crate) fn path(&self, area: Area, name: &[u8], extension: &str) -> PathBuf {
        self.root.join(area.folder_name()).join(crate::saves::file_names::file_name(name) + extension)
    }

    /// Makes way for the file at `path` to have the size that `resize` gives for its present one.
    pub(crate) fn reserve(&self, area: Area, path: &Path, resize: impl FnOnce(u64) -> u64) -> io::Result<()> {
        let mut areas = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        let usage = areas.entry(area).or_insert_with(|| Usage::measure(&self.root.join(area.folder_name())));
        let old = usage.sizes.get(path).copied();
        let new = resize(old.unwrap_or(0));
        let total = usage.total - old.map_or(0, blocks) + blocks(new);
        if total > QUOTA.max(usage.total) {
            return Err(io::Error::other(format!("its folder is over the quota of {} MiB", QUOTA >> 20)));
        }
        if old.is_none() && usage.new_files == MAX_NEW_FILES {
            return Err(io::Error::other(format!("the cart is over the limit of {MAX_NEW_FILES} new files in a run")));
        }
        usage.sizes.insert(path.to_owned(), new);
        usage.total = total;
        usage.new_files += usize::from(old.is_none());
        Ok(())
    }
}

impl Store for DataFolder {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.root.join(key);
        // A save may be a link to a device that swallows it.
        if output::is_stream(&path) { Ok(None) } else { files::if_there(files::read_at_most(&path, LARGEST_STATE)) }
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.root.join(key);
        if let Some(area) = [Area::CartData, Area::StoredCarts].into_iter().find(|it| key.starts_with(it.folder_name()))
        {
            self.reserve(area, &path, |_| bytes.len() as u64)?;
        }
        fs::create_dir_all(files::folder_of(&path))?;
        output::write(&path, bytes)
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        files::if_there(fs::remove_file(self.root.join(key))).map(drop)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        files::names_in(&self.root.join(folder))
    }

    fn about(&self, key: &str) -> Option<About> {
        let metadata = fs::metadata(self.root.join(key)).ok()?;
        let date = metadata.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
        Some(About { size: metadata.len(), date: date.map(jiff::Timestamp::as_second) })
    }

    fn now(&self) -> i64 {
        jiff::Timestamp::now().as_second()
    }

    /// A save matters more than the lock, so it goes ahead without one that cannot be had.
    fn lock(&self) -> Option<Box<dyn Any>> {
        fs::create_dir_all(&self.root).ok()?;
        let file = File::options().write(true).create(true).truncate(false).open(self.root.join(".lock")).ok()?;
        for _ in 0..LOCK_PATIENCE {
            let Err(TryLockError::WouldBlock) = file.try_lock() else { break };
            std::thread::sleep(Duration::from_millis(1));
        }
        Some(Box::new(file))
    }

    fn has_file(&self, path: &str) -> Option<bool> {
        let path = Path::new(path);
        path.is_absolute().then(|| path.exists())
    }
}

impl Usage {
    fn measure(folder: &Path) -> Self {
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let sizes: HashMap<_, _> = files.filter_map(|file| Some((file.path(), file.metadata().ok()?.len()))).collect();
        Self { total: sizes.values().copied().map(blocks).sum(), sizes, new_files: 0 }
    }
}

fn blocks(size: u64) -> u64 {
    size.max(1).next_multiple_of(BLOCK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_area_refuses_growth_and_leaves_the_others_alone() {
        let root = tempfile::tempdir().unwrap();
        let folder = DataFolder::at(root.path().to_owned());
        let reserve = |area, name: &str, size| folder.reserve(area, &root.path().join(name), |_| size);
        reserve(Area::StoredCarts, "a", QUOTA).unwrap();
        assert!(reserve(Area::StoredCarts, "b", 0).unwrap_err().to_string().contains("quota of 128 MiB"));
        reserve(Area::StoredCarts, "a", 1).unwrap();
        let made = (0..2000).filter(|name| reserve(Area::CartData, &name.to_string(), 520).is_ok()).count();
        assert_eq!(made, MAX_NEW_FILES);
    }
}
