//! `shelf.txt`, which lists the favourites and the recent games of every shelf.

use std::path::PathBuf;
use std::{fs, io};

use crate::cart;
use crate::host::storage::saves::DataFolder;
use crate::host::storage::{files, output};
use crate::player::Mark;

const HEADING: &str = "bonk8 shelf, version 1";
const MOST_RECENT: usize = 100;

/// The file is read anew for each change, so that two shelves that are open at once keep each other's.
pub struct Marks {
    file: PathBuf,
    /// What this shelf's paths start with in the file.
    home: String,
}

fn word(mark: Mark) -> &'static str {
    match mark {
        Mark::Favourite => "favourite ",
        Mark::Recent => "recent ",
    }
}

impl Marks {
    pub fn new(data: &DataFolder, home: String) -> Self {
        Self { file: data.root().join("shelf.txt"), home }
    }

    /// The latest first.
    pub fn read(&self, mark: Mark) -> Vec<String> {
        let lines = self.lines().unwrap_or_default();
        lines
            .iter()
            .filter_map(|line| line.strip_prefix(word(mark))?.strip_prefix(&self.home))
            .map(str::to_owned)
            .collect()
    }

    pub fn set(&self, mark: Mark, path: &str, is_on: bool) -> Result<(), String> {
        let line = format!("{}{}{}", word(mark), self.home, path).replace('\n', "?");
        let change = |mut lines: Vec<String>| {
            lines.retain(|other| *other != line);
            lines.splice(..0, [HEADING.to_owned()].into_iter().chain(is_on.then_some(line)));
            let mut recent = 1..;
            lines.retain(|line| !line.starts_with(word(Mark::Recent)) || recent.next() <= Some(MOST_RECENT));
            fs::create_dir_all(files::folder_of(&self.file))?;
            output::write(&self.file, (lines.join("\n") + "\n").as_bytes())
        };
        self.lines().and_then(change).map_err(|cause| format!("{}: {cause}", self.file.display()))
    }

    fn lines(&self) -> io::Result<Vec<String>> {
        let bytes = match files::read(&self.file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let text = String::from_utf8_lossy(&cart::decode_text(&bytes)).into_owned();
        let mut lines = text.lines().map(str::to_owned);
        match lines.next() {
            Some(first) if first.trim() != HEADING => {
                Err(io::Error::other(format!("its first line is not `{HEADING}`")))
            }
            _ => Ok(lines.collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// People keep their lists, so this file must always mean what it means here.
    #[test]
    fn version_1_is_read_and_a_newer_one_is_left_alone() {
        let data = tempfile::tempdir().unwrap();
        let marks = Marks::new(&DataFolder::new(Some(data.path())), "/carts/".to_owned());
        fs::write(&marks.file, include_str!("../../../../tests/settings/shelf_1.txt")).unwrap();
        marks.set(Mark::Favourite, "b.p8", true).unwrap();
        assert_eq!(
            [marks.read(Mark::Favourite), marks.read(Mark::Recent)],
            [["b.p8", "a b.p8"], ["more/c.p8", "a b.p8"]]
        );

        fs::write(&marks.file, "bonk8 shelf, version 2\n").unwrap();
        assert!(marks.set(Mark::Recent, "b.p8", true).unwrap_err().contains("version 1"));
        assert_eq!(fs::read_to_string(&marks.file).unwrap(), "bonk8 shelf, version 2\n");
    }
}
