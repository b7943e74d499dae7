//! A .p8 file that is being changed: by the editor, by `import`, or for a label.

use std::path::{Path, PathBuf};

use super::files::{self, Disk};
use super::output;
use crate::cart::{self, Art, Original};
use crate::host::report::{Result, cannot};

/// A cart as it was on disk when it was read.
pub struct SourceCart {
    pub original: Original,
    /// Its own file first, and any sheet last.
    pub paths: Vec<PathBuf>,
}

impl SourceCart {
    pub fn read(path: &Path) -> Result<Self> {
        let mut disk = Disk { asked_for: vec![path.to_owned()], ..Disk::default() };
        let text = files::read(path).map_err(cannot("open", path))?;
        Ok(Self { original: Original::read(&path.to_string_lossy(), text, &mut disk)?, paths: disk.asked_for })
    }

    /// Reads a cart, and refuses one that changes could not be written back to.
    pub fn open(path: &Path) -> Result<Self> {
        let source = Self::read(path)?;
        source.original.check_editable().map_err(|cause| {
            let mut error = cannot("edit", path)(cause);
            let stem = cart::stem(&path.to_string_lossy()).trim_end_matches(".lua").to_owned();
            let mut names =
                std::iter::once(format!("{stem}.p8")).chain((2..).map(|number| format!("{stem}-{number}.p8")));
            let free = names.find(|name| Path::new(name).symlink_metadata().is_err()).unwrap_or_default();
            error.help = Some(format!("`bonk8 export {} {free}` makes one", path.display()));
            error
        })?;
        Ok(source)
    }

    pub fn art(&self) -> Art {
        Art::of(&self.original.cart)
    }

    /// Gives the files that had to change.
    pub fn write(&self, art: &Art) -> Result<Vec<&Path>> {
        let rewritten = self.original.rewritten(art).map_err(cannot("write", &self.paths[0]))?;
        let files = [(self.paths.last(), &rewritten.sheet), (self.paths.first(), &rewritten.text)];
        let changed: Vec<_> =
            files.into_iter().filter_map(|(path, bytes)| Some((path?.as_path(), bytes.as_deref()?))).collect();
        output::write_together(&changed).map_err(|(path, cause)| cannot("write", path)(cause))?;
        Ok(files
            .into_iter()
            .filter(|(_, bytes)| bytes.is_some())
            .filter_map(|(path, _)| Some(path?.as_path()))
            .collect())
    }
}
