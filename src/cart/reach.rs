//! Which files a cart may name. What it names becomes part of it, and so of its states and exports, and a cart may be
//! a stranger's.

use super::error::Problem;
use super::{File, Files};

/// Code, carts, and what `printh` writes.
const CODE_ENDINGS: [&str; 4] = [".lua", ".p8", ".p8l", ".p8.png"];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("a cart may not name a file in a hidden folder, or a hidden .txt file")]
    Hidden,
    #[error("only .lua, .p8, .p8l, .p8.png and .txt files can be included")]
    NotCode,
    #[error("a .txt file must be in the cart's folder or below it; a .lua file need not")]
    TextOutside,
    #[error("a .txt file cannot be included inside a string or a comment; a .lua file can")]
    TextQuoted,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Include {
        is_quoted: bool,
    },
    /// Any name will do, as only a PNG picture of a sheet's size is taken.
    Sheet,
}

/// Reads the file that `beside`, which is `cart` or one of its includes, names as `path`.
pub fn read(files: &mut dyn Files, cart: &str, beside: &str, path: &str, purpose: Purpose) -> Result<File, Problem> {
    let refused = |refusal| Problem::Refused { path: path.to_owned(), refusal };
    // This comes before the file is looked for, so that a cart cannot learn what is there.
    let written = if is_absolute(path) { route(cart, path) } else { route(cart, &from_folder_of(beside, path)) };
    check(&written, purpose).map_err(refused)?;
    let file = files.read(beside, path).map_err(|cause| Problem::NamedFile { path: path.to_owned(), cause })?;
    // A link may have led somewhere else.
    check(&route(cart, &file.name), purpose).map_err(refused)?;
    Ok(file)
}

/// The way from a cart's folder to a file.
struct Route {
    /// The names after those that the two paths share, in lower case. The folders that the game itself is in are the
    /// person's own choice, and may be hidden.
    names: Vec<String>,
    leaves_folder: bool,
}

fn route(cart: &str, path: &str) -> Route {
    let (mut folder, mut names) = (parts(cart), parts(path));
    folder.pop();
    let is_comparable = is_absolute(cart) == is_absolute(path);
    let shared = folder.iter().zip(&names).take_while(|(a, b)| is_comparable && a == b).count();
    names.drain(..shared);
    let leaves_folder = !is_comparable || shared < folder.len() || names.contains(&"..");
    Route { names: names.into_iter().map(str::to_ascii_lowercase).collect(), leaves_folder }
}

fn check(route: &Route, purpose: Purpose) -> Result<(), Refusal> {
    // Games do hide code that a tool has written, as `.code.lua`.
    let (file, folders) = route.names.split_last().ok_or(Refusal::NotCode)?;
    if folders.iter().any(|name| is_hidden(name)) || is_hidden(file) && file.ends_with(".txt") {
        return Err(Refusal::Hidden);
    }
    let Purpose::Include { is_quoted } = purpose else { return Ok(()) };
    // On Windows, `secret:a.lua` is a stream of another file.
    let name = Some(file).filter(|name| !name.contains(':')).ok_or(Refusal::NotCode)?;
    match name.ends_with(".txt") {
        // Games keep their data in these as code, but people also keep their notes in them.
        true if route.leaves_folder => Err(Refusal::TextOutside),
        true if is_quoted => Err(Refusal::TextQuoted),
        false if !CODE_ENDINGS.iter().any(|ending| name.ends_with(ending)) => Err(Refusal::NotCode),
        _ => Ok(()),
    }
}

fn is_hidden(name: &str) -> bool {
    // Windows also knows `.config` as `config~1`, and drops the dots and spaces that a name ends in.
    let plain = name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']);
    let stem = plain.split('.').next().unwrap_or_default();
    let is_alias = stem.len() <= 8 && stem.rsplit_once('~').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    name.starts_with('.') && name != ".." || plain == "appdata" || is_alias
}

/// A drive's letter is a part of its own, also in `c:game.p8`.
fn parts(path: &str) -> Vec<&str> {
    let (drive, rest) = path.split_at(if has_drive(path) { 2 } else { 0 });
    [drive].into_iter().chain(rest.split(['/', '\\'])).filter(|part| !matches!(*part, "" | ".")).collect()
}

fn from_folder_of(file: &str, path: &str) -> String {
    [&file[..file.rfind(['/', '\\']).map_or(0, |slash| slash + 1)], path].concat()
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || has_drive(path)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}
