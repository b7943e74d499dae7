//! Finds the other carts of a game, by what its code says.

use std::path::{Path, PathBuf};

use crate::cart::Cart;
use crate::console::Game;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle;
use crate::host::storage::files;
use crate::host::storage::library::Library;

/// The first cart and those that it may open, directly or through others, each as one .p8 file.
pub fn gather(source: &Path, library: &Library, first: &Cart, extras: &[PathBuf]) -> Result<bundle::Carts> {
    let first_name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (mut queue, mut carts) = (vec![(first_name.clone(), first.clone())], Vec::new());
    let mut unclaimed = carts_below(library, "", 0);
    unclaimed.retain(|other| *other != first_name);
    for extra in extras.iter().filter(|extra| !files::is_same(extra, source)) {
        let is_it = |other: &mut String| files::is_same(extra, &source.with_file_name(other));
        let not_found = || cannot("pack", extra)("it is not a cart in or below the game's folder, or is named twice");
        let name = unclaimed.extract_if(.., is_it).next().ok_or_else(not_found)?;
        queue.insert(0, (name.clone(), library.cart(&name).map_err(report::failure)?));
    }
    let mut opens_carts = false;
    while let Some((name, cart)) = queue.pop() {
        let text = cart.to_p8().map_err(|cause| report::failure(format!("cannot pack {name}: {cause}")))?;
        let game = Game::compile(&name, cart)?;
        if ["load", "reload"].iter().any(|function| game.program.globals.contains_key(function.as_bytes())) {
            let code = String::from_utf8_lossy(game.cart.code.text()).to_lowercase();
            opens_carts |= code.contains(".p8") || game.program.globals.contains_key(&b"load"[..]);
            for other in unclaimed.extract_if(.., |other| may_name(&code, other)) {
                match library.cart(&other) {
                    Ok(cart) => queue.push((other, cart)),
                    Err(cause) => report::notice(&format!("left out {other}: {cause}")),
                }
            }
        }
        carts.push((name, text));
    }
    if let Some(example) = unclaimed.first().filter(|_| opens_carts) {
        let count = unclaimed.len();
        report::notice(&format!(
            "left out what the code does not name ({count}, such as {example}); --with adds a cart"
        ));
    }
    Ok(carts)
}

/// The files of a game and of the carts that it may open, if any of `outputs` exists and so could be one of them.
pub fn files_of<'a>(library: &Library, mut outputs: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut queue = Vec::from_iter(outputs.any(Path::is_file).then(|| library.cart("").ok()).flatten());
    let mut unclaimed = None;
    while let Some(cart) = queue.pop() {
        let code = String::from_utf8_lossy(cart.code.text()).to_lowercase();
        if code.contains("load") {
            let unclaimed = unclaimed.get_or_insert_with(|| carts_below(library, "", 0));
            let named = unclaimed.extract_if(.., |other| may_name(&code, other));
            queue.extend(named.filter_map(|other| library.cart(&other).ok()));
        }
    }
    library.take_files_read()
}

fn carts_below(library: &Library, folder: &str, depth: usize) -> Vec<String> {
    const DEEPEST: usize = 3;
    let paths = library.list(folder).into_iter().map(|name| format!("{folder}{name}"));
    let carts_at = |path: String| match path.ends_with('/') {
        true if depth < DEEPEST => carts_below(library, &path, depth + 1),
        true => Vec::new(),
        false => vec![path],
    };
    paths.flat_map(carts_at).collect()
}

/// Whether a string in `code` starts as the cart's path does, less any number that the game may add: `"level"..n`.
fn may_name(code: &str, path: &str) -> bool {
    let stem = crate::cart::stem(path).to_lowercase();
    let unnumbered = stem.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_followed_by = |name: &str, ends: &[char]| {
        let mut places = code.match_indices(name).map(|(place, _)| (&code[..place], &code[place + name.len()..]));
        places.any(|(before, after)| before.ends_with(['"', '\'', '#', '/', ',']) && after.starts_with(ends))
    };
    match unnumbered {
        // `n..".p8"`
        "" => is_followed_by(".p8", &['"', '\'', '.']) || is_followed_by(&stem, &['.']),
        _ => is_followed_by(&stem, &['"', '\'', '.', ',']) || is_followed_by(unnumbered, &['"', '\'']),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cart_is_packed_if_a_string_could_name_it() {
        let code = "load('levels/l'..n) reload(0,0,9,\"art.p8\") load'#title' -- boss\nprint'artist'";
        let paths = ["levels/L12.p8", "art.p8.png", "title.p8", "boss.p8", "artis.p8", "old/art.p8", "7.p8"];
        assert_eq!(paths.map(|path| may_name(code, path)), [true, true, true, false, false, false, false]);
        assert!(may_name("load(n..'.p8')", "7.p8"));
    }
}
