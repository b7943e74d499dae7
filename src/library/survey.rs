//! Finds the games among some files, and the files that each needs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::archive::{DEEPEST, USUAL_NAMES};
use super::{Tree, files_below, find, names, playlist};
use crate::cart::{self, Cart, CartError, File, Files, Problem};

/// A game that opens carts may make up their names, so it gets all those of its folder if there are no more than this.
const MOST_NEIGHBOURS: usize = 64;

#[non_exhaustive]
pub struct Survey {
    pub games: Vec<FoundGame>,
    /// Why each file that seemed to be a game is none.
    pub refusals: Vec<CartError>,
}

#[non_exhaustive]
pub struct FoundGame {
    /// Of the cart that starts it, or of its playlist.
    pub path: String,
    pub first: Cart,
    /// Each path at which it expects a file, with the path that the file has. They differ for an include that came
    /// without its folder.
    pub files: BTreeMap<String, String>,
}

struct Candidate {
    path: String,
    cart: Cart,
    /// Its own file, its includes and its sheet.
    files: BTreeMap<String, String>,
    /// In lower case.
    code: String,
}

/// A cart that another includes, or that another's `load` leads to, is part of that game and not one of its own. `name` is
/// what the files were called together, which hints at the cart that starts.
pub fn survey(tree: &dyn Tree, name: &str) -> Survey {
    let paths = files_below(tree, "", DEEPEST);
    let (carts, mut refusals) = read_carts(tree, &paths);
    let named = names_among(&carts);
    let game = |path: &str, parts: &BTreeSet<usize>, first: usize| FoundGame {
        path: path.to_owned(),
        first: carts[first].cart.clone(),
        files: with_neighbours(parts, &carts, first).into_iter().flat_map(|part| carts[part].files.clone()).collect(),
    };

    let (mut games, mut claimed) = (Vec::new(), BTreeSet::new());
    for path in paths.iter().filter(|path| names::is_playlist(path) && playlist::lists_carts(tree, path)) {
        let index_of = |path: &String| carts.iter().position(|cart| cart.path == *path);
        match playlist::read(tree, path) {
            Ok((listed, _)) => {
                let Some(first) = index_of(&listed[0]) else { continue };
                let parts = reached(listed.iter().filter_map(index_of), |from| named[from].clone());
                let mut found = game(path, &parts, first);
                found.files.insert(path.clone(), path.clone());
                games.push(found);
                claimed.extend(parts);
            }
            Err(refusal) => refusals.push(refusal),
        }
    }

    let is_part = |from: usize, to: usize| calls(&carts[from].code, "load") || carts[to].code.trim().is_empty();
    let parts_of = |from: usize| named[from].iter().copied().filter(|&to| is_part(from, to)).collect::<Vec<_>>();
    let led_to: BTreeSet<usize> = (0..carts.len()).flat_map(parts_of).collect();
    let included: BTreeSet<&String> =
        carts.iter().flat_map(|cart| cart.files.values().filter(|file| **file != cart.path)).collect();
    let rank = |index: usize| {
        let bare = names::bare(names::split(&carts[index].path).1);
        let usual = USUAL_NAMES.iter().position(|usual| bare.ends_with(usual)).unwrap_or(USUAL_NAMES.len());
        (bare != names::bare(name), led_to.contains(&index), usual, index)
    };
    for (.., first) in (0..carts.len()).map(rank).collect::<BTreeSet<_>>() {
        if !claimed.contains(&first) && !included.contains(&carts[first].path) {
            claimed.extend(reached([first], parts_of));
            games.push(game(&carts[first].path, &reached([first], |from| named[from].clone()), first));
        }
    }
    Survey { games, refusals }
}

/// Pictures and bare Lua are taken for carts only where no file has a cart's name.
fn read_carts(tree: &dyn Tree, paths: &[String]) -> (Vec<Candidate>, Vec<CartError>) {
    let has_carts = paths.iter().any(|path| names::is_cart(path));
    let may_be_cart = |path: &&String| match has_carts {
        true => names::is_cart(path),
        false => [".png", ".lua"].iter().any(|ending| path.to_lowercase().ends_with(ending)),
    };
    let (mut carts, mut refusals) = (Vec::new(), Vec::new());
    for path in paths.iter().filter(may_be_cart) {
        let mut includes = Includes { tree, paths, read: BTreeMap::from([(path.clone(), path.clone())]) };
        let bytes = tree.read(path).map_err(|cause| CartError::in_file(path, Problem::Unreadable(cause)));
        match bytes.and_then(|bytes| Cart::read(path, &bytes, &mut includes)) {
            Ok(cart) => {
                let code = String::from_utf8_lossy(cart.code.text()).to_ascii_lowercase();
                carts.push(Candidate { path: path.clone(), cart, files: includes.read, code });
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    (carts, refusals)
}

/// Notes what a cart reads.
struct Includes<'a> {
    tree: &'a dyn Tree,
    paths: &'a [String],
    read: BTreeMap<String, String>,
}

impl Files for Includes<'_> {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        let folder = names::split(beside).0;
        // A browser's dialog for choosing files leaves their folders behind.
        let loose = || {
            let found = names::in_any_case(names::split(path).1, self.paths.iter().cloned())?;
            Some((names::join(folder, path)?, found))
        };
        let in_place = find(self.tree, folder, path).map(|found| (found.clone(), found));
        let (name, found) = in_place.or_else(loose).ok_or(io::ErrorKind::NotFound)?;
        let bytes = self.tree.read(&found)?;
        self.read.insert(name.clone(), found);
        Ok(File { name, bytes })
    }
}

/// For each cart, the others that it may open by their names.
fn names_among(carts: &[Candidate]) -> Vec<Vec<usize>> {
    // Searching every cart for every name is too slow for a collection, so the starts of the names are looked up first.
    let start = |name: &str| name.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default().to_lowercase();
    let starts: Vec<String> = carts.iter().map(|cart| start(cart::stem(names::split(&cart.path).1))).collect();
    let named_by = |(from, Candidate { path, code, .. }): (usize, &Candidate)| {
        if !opens_carts(code) {
            return Vec::new();
        }
        let words: BTreeSet<String> = code.split(['"', '\'', '#', '/', ',']).map(start).collect();
        let is_named = |&to: &usize| {
            to != from && words.contains(&starts[to]) && names::may_name_from(path, code, &carts[to].path)
        };
        (0..carts.len()).filter(is_named).collect()
    };
    carts.iter().enumerate().map(named_by).collect()
}

fn opens_carts(code: &str) -> bool {
    ["load", "reload", "cstore", "ls", "dir"].iter().any(|function| calls(code, function))
}

fn calls(code: &str, function: &str) -> bool {
    code.match_indices(function).any(|(place, _)| {
        !code[..place].ends_with(|it: char| it.is_ascii_alphanumeric() || "_.:".contains(it))
            && code[place + function.len()..].trim_start().starts_with(['(', '"', '\''])
    })
}

fn reached(starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut reached, mut queue) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(index) = queue.pop() {
        if reached.insert(index) {
            queue.extend(next(index));
        }
    }
    reached
}

fn with_neighbours(parts: &BTreeSet<usize>, carts: &[Candidate], first: usize) -> BTreeSet<usize> {
    let folder = names::split(&carts[first].path).0;
    let neighbours: BTreeSet<usize> = (0..carts.len()).filter(|&it| carts[it].path.starts_with(folder)).collect();
    let wants_them = neighbours.len() <= MOST_NEIGHBOURS && parts.iter().any(|&part| opens_carts(&carts[part].code));
    if wants_them { parts | &neighbours } else { parts.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::MemoryTree;

    /// Each game's path, and then its files.
    fn games_among(name: &str, files: &[(&str, &str)]) -> Vec<String> {
        let tree =
            MemoryTree::from_iter(files.iter().map(|(path, text)| ((*path).to_owned(), text.as_bytes().to_vec())));
        let Survey { games, refusals } = survey(&tree, name);
        let games =
            games.iter().map(|game| format!("{}: {}", game.path, Vec::from_iter(game.files.keys().cloned()).join(" ")));
        games.chain(refusals.iter().map(CartError::to_string)).collect()
    }

    #[test]
    fn an_included_cart_is_no_game_and_an_include_is_found_without_its_folder() {
        let files =
            [("a.p8", "x=1"), ("z.p8", "#include a.p8\n#include lib/b.lua"), ("B.lua", ""), ("README.md", "hello")];
        assert_eq!(games_among("", &files), ["z.p8: a.p8 lib/b.lua z.p8"]);
        assert_eq!(
            games_among("", &files[..2]),
            ["a.p8: a.p8", "z.p8:2: cannot read `lib/b.lua`: there is no such file"]
        );
        assert_eq!(games_among("", &files[3..]), [""; 0]);
    }

    #[test]
    fn carts_that_load_each_other_are_one_game_and_others_are_their_own() {
        let files = [
            ("saga/level1.p8", "load'title'"),
            ("saga/title.p8", "load('level'..1)"),
            ("zoo/title.p8", "reload() print'snake'"),
            ("zoo/snake.p8", "x=2"),
        ];
        let games = games_among("", &files);
        assert_eq!(games[0], "zoo/title.p8: zoo/snake.p8 zoo/title.p8");
        assert_eq!(games[1..], ["zoo/snake.p8: zoo/snake.p8", "saga/title.p8: saga/level1.p8 saga/title.p8"]);
        assert!(games_among("level1", &files)[0].starts_with("saga/level1.p8:"));
    }

    #[test]
    fn a_playlist_is_the_game_of_its_carts() {
        let files = [("a.p8", "x=1"), ("b.p8", "x=2"), ("both.m3u", "b.p8\na.p8"), ("music.m3u", "song.mp3")];
        assert_eq!(games_among("", &files), ["both.m3u: a.p8 b.p8 both.m3u"]);
    }
}
