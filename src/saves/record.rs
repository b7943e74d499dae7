//! What the store knows of one game: how to tell it again, and which saves are its own. `docs/formats.md` describes
//! the file.

use super::identity::{Likeness, Place};

const HEADING: &str = "bonk8 game, version 1";
/// Of the versions that have been played, the first and so many of the latest are remembered.
const MOST_VERSIONS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The name of the first version that saved anything, and the start of its fingerprint.
    pub id: String,
    /// The first cart's file, as `cstore` in another cart would name it.
    pub file: String,
    pub place: Option<Place>,
    pub likeness: Likeness,
    /// Fingerprints, in hex.
    pub versions: Vec<String>,
    /// The ids that it has given to `cartdata`.
    pub cartdata: Vec<String>,
    /// The carts that it has `cstore` data for, spelled as files, each with the key of that.
    pub stored: Vec<(String, String)>,
    /// The id of a game that this may be another version of, until the player has said.
    pub maybe: Option<String>,
}

impl Record {
    pub const FOLDER: &str = "games/";

    pub fn key(&self) -> String {
        format!("{}{}.txt", Self::FOLDER, self.id)
    }

    pub fn stored_key(&self, cart: &str) -> Option<&String> {
        self.stored.iter().find(|(name, _)| name == cart).map(|(_, key)| key)
    }

    /// This record, with whatever another program has added to the `stored` one.
    pub fn joined(&self, stored: Option<Self>) -> Self {
        let (mut joined, stored) = (self.clone(), stored.unwrap_or_default());
        joined.versions.retain(|version| !stored.versions.contains(version));
        joined.versions.splice(..0, stored.versions);
        while joined.versions.len() > MOST_VERSIONS + 1 {
            joined.versions.remove(1);
        }
        joined.cartdata.extend(stored.cartdata.into_iter().filter(|id| !self.cartdata.contains(id)));
        joined.stored.extend(stored.stored.into_iter().filter(|(cart, _)| self.stored_key(cart).is_none()));
        joined
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = format!("{HEADING}\n");
        let mut line =
            |word: &str, value: &str| text += &format!("{word} {}\n", value.replace(['\n', '\r'], "?").trim_end());
        let Likeness { name, title, size, code, data } = &self.likeness;
        let hashes = |sketch: &[u32]| sketch.iter().map(|hash| format!("{hash:x} ")).collect::<String>();
        line("file", &self.file);
        line("name", name);
        line("title", title);
        line("size", &size.to_string());
        line("code", hashes(code).trim_end());
        line("data", hashes(data).trim_end());
        if let Some(Place { path, folder }) = &self.place {
            line("path", path);
            folder.iter().for_each(|folder| line("folder", folder));
        }
        for (word, values) in
            [("version", &self.versions[..]), ("cartdata", &self.cartdata), ("maybe", self.maybe.as_slice())]
        {
            values.iter().for_each(|value| line(word, value));
        }
        for (cart, key) in &self.stored {
            line("stored", &format!("{cart} {key}"));
        }
        text.into_bytes()
    }

    /// There is none in a file that is damaged or of a later version.
    pub fn read(id: &str, file: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(&crate::cart::decode_text(file)).into_owned();
        let mut lines = text.lines();
        let mut record = (lines.next()?.trim() == HEADING).then(|| Self { id: id.to_owned(), ..Self::default() })?;
        for (word, value) in lines.filter_map(|line| line.trim_end().split_once(' ')) {
            let hashes = || value.split(' ').filter_map(|hash| u32::from_str_radix(hash, 16).ok()).collect();
            let text = value.to_owned();
            match word {
                "file" => record.file = text,
                "name" => record.likeness.name = text,
                "title" => record.likeness.title = text,
                "size" => record.likeness.size = value.parse().ok()?,
                "code" => record.likeness.code = hashes(),
                "data" => record.likeness.data = hashes(),
                "path" => record.place = Some(Place { path: text, folder: None }),
                "folder" => record.place.as_mut()?.folder = Some(text),
                "version" => record.versions.push(value.to_owned()),
                "cartdata" => record.cartdata.push(value.to_owned()),
                "maybe" => record.maybe = Some(value.to_owned()),
                "stored" => {
                    // A data folder may come from someone else, and a key must not lead out of it.
                    let (cart, key) = value.split_once(' ')?;
                    key.strip_prefix("cstore/").filter(|file| !file.contains(['/', '\\', ':']))?;
                    record.stored.push((cart.to_owned(), key.to_owned()));
                }
                _ => {}
            }
        }
        Some(record)
    }
}
