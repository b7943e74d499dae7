//! `shelf.txt`, which lists the favourites and the recent games of every shelf.

use std::io;

use crate::cart;
use crate::saves::Saves;

const KEY: &str = "shelf.txt";
const HEADING: &str = "bonk8 shelf, version 1";
const MOST_RECENT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Favourite,
    Recent,
}

impl Mark {
    fn word(self) -> &'static str {
        match self {
            Self::Favourite => "favourite ",
            Self::Recent => "recent ",
        }
    }
}

/// The list is read anew for each change, so that two shelves that are open at once keep each other's.
pub struct Marks {
    pub saves: Saves,
    /// What this shelf's paths start with in the list.
    pub home: String,
}

impl Marks {
    /// The carts that have a mark, the latest to get it first.
    pub fn read(&self, mark: Mark) -> Vec<String> {
        let (lines, start) = (self.lines().unwrap_or_default(), format!("{}{}", mark.word(), self.home));
        lines.iter().filter_map(|line| line.strip_prefix(&start)).map(str::to_owned).collect()
    }

    pub fn set(&self, mark: Mark, path: &str, is_on: bool) -> io::Result<()> {
        let (_lock, line) =
            (self.saves.store().lock(), format!("{}{}{path}", mark.word(), self.home).replace('\n', "?"));
        let mut lines = self.lines()?;
        lines.retain(|other| *other != line);
        lines.splice(..0, [HEADING.to_owned()].into_iter().chain(is_on.then_some(line)));
        let mut recent = 1..;
        lines.retain(|line| !line.starts_with(Mark::Recent.word()) || recent.next() <= Some(MOST_RECENT));
        self.saves.store().put(KEY, (lines.join("\n") + "\n").as_bytes())
    }

    fn lines(&self) -> io::Result<Vec<String>> {
        let mut lines = self.lines_of(KEY)?;
        match lines.first() {
            Some(first) if first.trim() == HEADING => Ok(lines.split_off(1)),
            Some(_) => Err(io::Error::other(format!("the first line of {KEY} is not `{HEADING}`"))),
            None => Ok(lines),
        }
    }

    fn lines_of(&self, key: &str) -> io::Result<Vec<String>> {
        let bytes = self.saves.store().get(key)?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&cart::decode_text(&bytes)).lines().map(str::to_owned).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::saves::MemoryStore;

    fn marks(home: &str, key: &str, text: &str) -> Marks {
        let saves = Saves::new(Arc::<MemoryStore>::default());
        saves.store().put(key, text.as_bytes()).unwrap();
        Marks { saves, home: home.to_owned() }
    }

    /// People keep their lists, so this file must always mean what it means here.
    #[test]
    fn version_1_is_read_and_a_newer_one_is_left_alone() {
        let old = marks("/carts/", KEY, include_str!("../../../tests/settings/shelf_1.txt"));
        old.set(Mark::Favourite, "b.p8", true).unwrap();
        assert_eq!([old.read(Mark::Favourite), old.read(Mark::Recent)], [["b.p8", "a b.p8"], ["more/c.p8", "a b.p8"]]);

        let newer = marks("/carts/", KEY, "bonk8 shelf, version 2\n");
        assert!(newer.set(Mark::Recent, "b.p8", true).unwrap_err().to_string().contains("version 1"));
        assert_eq!(newer.lines_of(KEY).unwrap(), ["bonk8 shelf, version 2"]);
    }
}
