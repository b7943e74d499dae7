//! Finds the other carts of a game, by what its code says.

use std::path::{Path, PathBuf};

use crate::console::Game;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle;
use crate::host::storage::files;
use crate::host::storage::library::Library;
use crate::library::names::may_name_from;

/// The carts of one game.
pub struct Gathered {
    /// By their paths from the game's folder. The first is the one that starts.
    pub games: Vec<(String, Game)>,
    /// Whether one of them may open the first by its name.
    pub names_first: bool,
}

impl Gathered {
    /// The cart that starts.
    pub fn first(&self) -> &Game {
        &self.games[0].1
    }

    /// Each cart as one .p8 file.
    pub fn packed(&self) -> Result<bundle::Carts> {
        let pack = |(name, game): &(String, Game)| match game.cart.to_p8_with_origins() {
            Ok(text) => Ok((name.clone(), text)),
            Err(cause) => Err(report::failure(format!("cannot pack {name}: {cause}"))),
        };
        self.games.iter().map(pack).collect()
    }
}

/// The first cart and those that it may open, directly or through others. `opens_carts` tells whether a cart opens any.
pub fn gather(
    source: &Path,
    library: &Library,
    extras: &[PathBuf],
    opens_carts: fn(&Game) -> bool,
) -> Result<Gathered> {
    let first_name = library.carts()?.first_name().to_owned();
    let mut queue = vec![(first_name.clone(), library.first()?)];
    let mut unclaimed = library.carts()?.all();
    unclaimed.retain(|other| *other != first_name);
    for extra in extras.iter().filter(|extra| !files::is_same(extra, source)) {
        let is_it = |other: &mut String| files::is_same(extra, &source.with_file_name(other));
        let not_found = || cannot("pack", extra)("it is not a cart in or below the game's folder, or is named twice");
        let name = unclaimed.extract_if(.., is_it).next().ok_or_else(not_found)?;
        queue.insert(0, (name.clone(), library.cart(&name).map_err(report::failure)?));
    }
    let (mut games, mut names_first, mut any_opens) = (Vec::new(), false, false);
    while let Some((name, cart)) = queue.pop() {
        let game = Game::compile(&name, cart.unstamped())?;
        if opens_carts(&game) {
            let code = String::from_utf8_lossy(game.cart.code.text()).to_lowercase();
            any_opens = true;
            names_first |= may_name_from(&name, &code, &first_name);
            for other in unclaimed.extract_if(.., |other| may_name_from(&name, &code, other)) {
                match library.cart(&other) {
                    Ok(cart) => queue.push((other, cart)),
                    Err(cause) => report::notice(&format!("left out {other}: {cause}")),
                }
            }
        }
        games.push((name, game));
    }
    if let Some(example) = unclaimed.first().filter(|_| any_opens) {
        let count = unclaimed.len();
        report::notice(&format!(
            "left out what the code does not name ({count}, such as {example}); --with adds a cart"
        ));
    }
    Ok(Gathered { games, names_first })
}

/// [`all_files_of`] a game, if any of `outputs` exists and so could be one of them.
pub fn files_of<'a>(library: &Library, mut outputs: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    if outputs.any(Path::is_file) { all_files_of(library) } else { library.take_files_read() }
}

/// The files of a game and of the carts that it may open.
pub fn all_files_of(library: &Library) -> Vec<PathBuf> {
    let (mut queue, mut unclaimed) = (vec![String::new()], None);
    while let Some(name) = queue.pop() {
        let Ok(cart) = library.cart(&name) else { continue };
        let code = String::from_utf8_lossy(cart.code.text()).to_lowercase();
        if code.contains("load") {
            let unclaimed =
                unclaimed.get_or_insert_with(|| library.carts().map(|carts| carts.all()).unwrap_or_default());
            queue.extend(unclaimed.extract_if(.., |other| may_name_from(&name, &code, other)));
        }
    }
    library.take_files_read()
}
