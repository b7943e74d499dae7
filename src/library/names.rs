//! Paths, and the names that carts go by.

use std::cmp::Reverse;

pub use crate::cart::join_path as join;
use crate::cart::{self, EXTENSIONS};

/// Whether a file's name is that of a cart. A picture counts only as `.p8.png`, and bare Lua does not.
pub fn is_cart(name: &str) -> bool {
    !name.ends_with('/') && FileName::of(name).is_some()
}

pub fn is_playlist(name: &str) -> bool {
    [".m3u", ".m3u8"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// Whether a file's name is that of something that can be played.
pub fn is_game(name: &str) -> bool {
    is_cart(name) || is_playlist(name) || name.to_lowercase().ends_with(".zip")
}

/// Which of a folder's `names` a cart means by `wanted`. Carts are mostly written where letter case does not matter.
pub fn in_any_case(wanted: &str, names: impl IntoIterator<Item = String>) -> Option<String> {
    let plain = folded(wanted);
    names.into_iter().filter(|name| folded(name) == plain).min_by_key(|name| (name != wanted, name.clone()))
}

/// In lower case, and with each accent joined to its letter, where a Mac writes the two apart. A page has no room for
/// Unicode's tables of that.
fn folded(name: &str) -> String {
    cfg_select! {
        target_family = "wasm" => name.to_lowercase(),
        _ => unicode_normalization::UnicodeNormalization::nfc(name.to_lowercase().chars()).collect(),
    }
}

/// A path's folder, with its slash, and its last name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// A cart's file name, such as `Cave-11 (2).p8.png`, in parts and in lower case.
struct FileName {
    /// `cave-11`
    stem: String,
    /// What a browser adds to a second download.
    copy: Option<u32>,
    /// Its place in [`EXTENSIONS`].
    format: usize,
}

impl FileName {
    fn of(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        // Some browsers put their number before the last dot: `cave.p8 (1).png`.
        let (start, last) = name.rsplit_once('.')?;
        let (start, late_copy) = without_copy(start);
        let name = format!("{start}.{last}");
        let format = EXTENSIONS.iter().position(|extension| name.ends_with(extension))?;
        let (stem, copy) = without_copy(cart::stem(&name));
        Some(Self { stem: stem.to_owned(), copy: copy.or(late_copy), format })
    }
}

fn without_copy(name: &str) -> (&str, Option<u32>) {
    let parts = name.strip_suffix(')').and_then(|name| name.rsplit_once('('));
    let parts = parts.and_then(|(start, number)| Some((start.trim_end(), Some(number.parse().ok()?))));
    parts.unwrap_or((name, None))
}

/// The BBS calls the revisions of a cart `cave-0`, `cave-1` and so on.
fn without_revision(stem: &str) -> (&str, Option<u32>) {
    let parts = stem.rsplit_once('-').and_then(|(id, number)| Some((id, Some(number.parse().ok()?))));
    parts.unwrap_or((stem, None))
}

/// A name in lower case, without an extension, a revision or a browser's number.
pub fn bare(name: &str) -> String {
    let stem = FileName::of(name).map_or_else(|| without_copy(&name.to_lowercase()).0.to_owned(), |name| name.stem);
    without_revision(&stem).0.to_owned()
}

/// Which of `paths` a game means by `wanted`: the very name, else a browser's latest copy of it. For a name from the
/// BBS, it is else the highest revision, and else the cart with no revision.
pub fn best(wanted: &str, paths: Vec<String>) -> Option<String> {
    let (is_from_bbs, wanted) = (wanted.starts_with('#'), wanted.trim_start_matches('#'));
    let stem = cart::stem(wanted).to_lowercase();
    let rank = |path: &str| {
        let name = split(path).1;
        let file = FileName::of(name)?;
        let (id, revision) = without_revision(&file.stem);
        let is_very_name = cart::stem(name).to_lowercase() == stem;
        let (kind, revision) = match without_revision(&stem) {
            _ if is_very_name => (0, None),
            _ if file.stem == stem => (1, None),
            _ if is_from_bbs && id == stem => (2, revision),
            (wanted_id, Some(_)) if is_from_bbs && file.stem == wanted_id => (3, None),
            (wanted_id, Some(_)) if is_from_bbs && id == wanted_id => (4, revision),
            _ => return None,
        };
        let spelling =
            (name.to_lowercase() != wanted.to_lowercase(), file.format, cart::stem(name) != cart::stem(wanted));
        Some((kind, Reverse(revision), Reverse(file.copy), spelling))
    };
    paths.into_iter().filter_map(|path| Some((rank(&path)?, path))).min().map(|(_, path)| path)
}

/// Whether a string in `code`, which is in lower case, could name the cart at `path`. The game may add a number to it,
/// as in `"level"..n`.
pub fn may_name(code: &str, path: &str) -> bool {
    let is_between = |starts: &[char], name: &str, ends: &[char]| {
        let mut places = code.match_indices(name).map(|(place, _)| (&code[..place], &code[place + name.len()..]));
        places.any(|(before, after)| before.ends_with(starts) && after.starts_with(ends))
    };
    let is_followed_by = |name: &str, ends: &[char]| is_between(&['"', '\'', '#', '/', ','], name, ends);
    let Some(FileName { stem, .. }) = FileName::of(path) else { return false };
    let is_named = match stem.trim_end_matches(|character: char| character.is_ascii_digit()) {
        // `n..".p8"`
        "" => is_followed_by(".p8", &['"', '\'', '.']) || is_followed_by(&stem, &['.']),
        unnumbered => is_followed_by(&stem, &['"', '\'', '.', ',']) || is_followed_by(unnumbered, &['"', '\'']),
    };
    let id = without_revision(&stem).0;
    let unnumbered_id = id.trim_end_matches(|character: char| character.is_ascii_digit());
    is_named || is_between(&['#'], id, &['"', '\'', '-', ',']) || is_between(&['#'], unnumbered_id, &['"', '\''])
}

/// Whether the `code` of the cart at `from` could name the one at `path`, from the top folder or from its own.
pub fn may_name_from(from: &str, code: &str, path: &str) -> bool {
    may_name(code, path) || path.strip_prefix(split(from).0).is_some_and(|sibling| may_name(code, sibling))
}
