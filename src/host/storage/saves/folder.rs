//! The data folder, which is the only place that a cart can write to, and the quota that it writes within.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::player::port::file_names::file_name;

/// For each [`Area`], so that a cart that floods its log does not stop any game from saving.
const QUOTA: u64 = 128 << 20;
/// Files count in whole blocks, which makes the quota a limit on their number too.
const BLOCK: u64 = 4096;
/// For each [`Area`], in one run.
const MAX_NEW_FILES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Area {
    CartData,
    StoredCarts,
    Logs,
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
            Self::Logs => "logs",
            Self::Captures => "captures",
            #[cfg(feature = "window")]
            Self::Unsaved => "unsaved",
        }
    }
}

#[derive(Default)]
struct Usage {
    /// Of each file, counting writes that are still on their way.
    sizes: HashMap<PathBuf, u64>,
    total: u64,
    new_files: usize,
}

pub struct DataFolder {
    root: PathBuf,
    usage: HashMap<Area, Usage>,
}

impl DataFolder {
    /// The folder at `root`, or else the user's usual one. It is made when it is first written to.
    pub fn new(root: Option<&Path>) -> Self {
        let usual = || directories::ProjectDirs::from("", "", "bonk8").map(|folders| folders.data_dir().to_owned());
        let root = root.map(Path::to_owned).or_else(usual).unwrap_or_else(|| "bonk8-data".into());
        Self { root, usage: HashMap::new() }
    }

    #[cfg(feature = "window")]
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path directly inside the area's folder, whatever `name` holds.
    pub fn path(&self, area: Area, name: &[u8], extension: &str) -> PathBuf {
        self.root.join(area.folder_name()).join(file_name(name) + extension)
    }

    /// Makes way for the file at `path` to have the size that `resize` gives for its present one.
    pub fn reserve(&mut self, area: Area, path: &Path, resize: impl FnOnce(u64) -> u64) -> io::Result<()> {
        let folder = self.root.join(area.folder_name());
        let usage = self.usage.entry(area).or_insert_with(|| Usage::measure(&folder));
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
    fn any_name_is_one_plain_file() {
        let names: [&[u8]; _] = [b"zep_jelpi", b"../up", b"/etc\\x", b"", b"nul.txt", b"\x1b[2J"];
        assert_eq!(names.map(file_name), ["zep_jelpi", "%2e.%2fup", "%2fetc%5cx", "%", "%6eul.txt", "%1b%5b2J"]);
        let long = [300, 301].map(|length| file_name(&vec![b'/'; length]));
        assert!(long[0] != long[1] && long[0].len() < 200);
    }

    #[test]
    fn a_full_area_refuses_growth_and_leaves_the_others_alone() {
        let root = tempfile::tempdir().unwrap();
        let mut folder = DataFolder::new(Some(root.path()));
        let mut reserve =
            |area, name: &str, size| folder.reserve(area, &folder.path(area, name.as_bytes(), ""), |_| size);
        reserve(Area::Logs, "a", QUOTA).unwrap();
        assert!(reserve(Area::Logs, "b", 0).unwrap_err().to_string().contains("quota of 128 MiB"));
        reserve(Area::Logs, "a", 1).unwrap();
        let made = (0..2000).filter(|name| reserve(Area::CartData, &name.to_string(), 520).is_ok()).count();
        assert_eq!(made, MAX_NEW_FILES);
    }
}
