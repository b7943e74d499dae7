//! An .m3u file: the paths of a game's carts, one to a line, the first of which starts.

use super::{GameCarts, Tree, find, names};
use crate::cart::{self, CartError, Problem, SourceLine};

const MOST_CARTS: usize = 256;

pub fn open(tree: Box<dyn Tree>, path: &str) -> Result<GameCarts, CartError> {
    let (listed, warnings) = read(&*tree, path)?;
    let game = GameCarts::new(tree, &listed[0]);
    Ok(GameCarts { listed, warnings, ..game })
}

/// A game may come with its soundtrack, and a playlist of that.
pub fn lists_carts(tree: &dyn Tree, path: &str) -> bool {
    tree.read(path)
        .is_ok_and(|bytes| String::from_utf8_lossy(&cart::decode_text(&bytes)).to_lowercase().contains(".p8"))
}

/// The paths of its carts, of which there is at least one, and a warning for each that is missing.
pub fn read(tree: &dyn Tree, path: &str) -> Result<(Vec<String>, Vec<String>), CartError> {
    let bytes = tree.read(path).map_err(|cause| CartError::in_file(path, Problem::Unreadable(cause)))?;
    let text = String::from_utf8_lossy(&cart::decode_text(&bytes)).into_owned();
    let entries = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let (mut listed, mut warnings) = (Vec::new(), Vec::new());
    for (count, (line, number)) in entries.enumerate() {
        let on_line = |problem| {
            let line = Some(SourceLine { number, text: line.to_owned() });
            CartError { file: path.to_owned(), line, problem }
        };
        // RetroArch allows a label after a bar.
        let entry = line.split('|').next().unwrap_or_default().trim().trim_matches('"').replace('\\', "/");
        if count == MOST_CARTS {
            return Err(on_line(Problem::Worded(format!("the playlist is over the limit of {MOST_CARTS} carts"))));
        }
        let is_whole = entry.starts_with('/') || entry.contains(":/");
        let entry = if is_whole { end_that_is_there(tree, names::split(path).0, &entry) } else { Some(entry) };
        let Some(entry) = entry.filter(|entry| names::join("", entry).is_some()) else {
            return Err(on_line(Problem::Worded("a playlist names only carts in or below its own folder".to_owned())));
        };
        let missing =
            || on_line(Problem::NamedFile { path: entry.clone(), cause: std::io::ErrorKind::NotFound.into() });
        match find(tree, names::split(path).0, &entry) {
            Some(found) => listed.push(found),
            None if listed.is_empty() => return Err(missing()),
            None => warnings.push(missing().to_string()),
        }
    }
    if listed.is_empty() {
        return Err(CartError::in_file(path, Problem::Worded("the playlist names no cart".to_owned())));
    }
    Ok((listed, warnings))
}

/// The longest end of a whole path that leads to a file from `folder`. So a playlist goes on working once its game has moved.
fn end_that_is_there(tree: &dyn Tree, folder: &str, whole: &str) -> Option<String> {
    let mut ends = whole.match_indices('/').map(|(slash, _)| &whole[slash + 1..]);
    ends.find(|end| find(tree, folder, end).is_some()).map(str::to_owned)
}
