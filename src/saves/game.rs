//! One game's saves: which record is its own, what it reads, and what its changes mean.

use std::sync::{Arc, Mutex};

use super::file_names::file_name;
use super::format::{Format, carried_over};
use super::identity::{self, Likeness, Match};
use super::queue::{Change, Job};
use super::record::Record;
use super::{News, Place, Reason, SaveError, Saves, locked};
use crate::cart::Cart;
use crate::console::{self, Fingerprint, SaveChange, SaveName, SavedData};
use crate::library::GameCarts;
use crate::spec::memory::ROM_SIZE;

/// Names that one run may read, as a cart can make up any number.
const MOST_NAMES: usize = 1024;

/// The saves of the game that is being played. A [`crate::Session`] reads them through its environment, and its changes
/// are handed to [`GameSaves::apply`].
pub struct GameSaves {
    pub(super) saves: Saves,
    pub(super) carts: Arc<GameCarts>,
    pub(super) first: Cart,
    pub(super) fingerprint: Fingerprint,
    pub(super) place: Option<Place>,
    has_private_cartdata: bool,
    /// The other games of its folder.
    neighbours: Vec<Record>,
    pub(super) state: Mutex<State>,
}

pub(super) struct State {
    pub record: Record,
    /// The record as the store has it. A game that has saved nothing leaves none.
    pub written: Option<Record>,
    pub known: Vec<Known>,
    /// The checksum of the place that this run went on from, or has kept since.
    pub own_place: Option<u32>,
}

/// A save as this run has read or written it.
#[derive(Clone)]
pub(super) struct Known {
    pub name: SaveName,
    pub at_first: Vec<u8>,
    pub now: Vec<u8>,
}

impl Saves {
    /// The saves of the game that starts with `first`.
    pub fn open(&self, carts: Arc<GameCarts>, first: &Cart, place: Option<Place>) -> Arc<GameSaves> {
        GameSaves::open(self, carts, first, place, false)
    }

    /// As [`Self::open`], for a game that shares its store with strangers' games, and so not its `cartdata`.
    pub fn open_private(&self, carts: Arc<GameCarts>, first: &Cart, place: Option<Place>) -> Arc<GameSaves> {
        GameSaves::open(self, carts, first, place, true)
    }

    pub(super) fn records(&self) -> Vec<Record> {
        self.list(Record::FOLDER).iter().filter_map(|name| self.record(name.strip_suffix(".txt")?)).collect()
    }

    pub(super) fn record(&self, id: &str) -> Option<Record> {
        Record::read(id, &self.get(&format!("{}{}.txt", Record::FOLDER, file_name(id.as_bytes()))).ok()??)
    }
}

impl State {
    /// Becomes the known game that this one surely is, if there is one. Gives the records of the other games.
    fn identify(&mut self, saves: &Saves) -> Vec<Record> {
        let mut others = saves.records();
        let matches = others.iter().map(|known| identity::compare(&self.record, known, saves.store()));
        match matches.enumerate().max_by_key(|&(_, sureness)| sureness) {
            None | Some((_, Match::No)) => {}
            Some((index, Match::Maybe)) => self.record.maybe = Some(others[index].id.clone()),
            Some((index, sureness)) => {
                let known = others.swap_remove(index);
                let is_still_there = |place: &Place| saves.store().has_file(&place.path) == Some(true);
                // The game's home stays with the original, so that a copy that is changed becomes a game of its own.
                self.record = if sureness == Match::SameVersion && known.place.as_ref().is_some_and(is_still_there) {
                    known.clone()
                } else {
                    let record = std::mem::take(&mut self.record);
                    Record { id: known.id.clone(), maybe: known.maybe.clone(), ..record }.joined(Some(known.clone()))
                };
                self.written = Some(known);
            }
        }
        others
    }
}

impl GameSaves {
    fn open(saves: &Saves, carts: Arc<GameCarts>, first: &Cart, place: Option<Place>, is_private: bool) -> Arc<Self> {
        let (fingerprint, name) = (console::fingerprint(first), carts.name());
        let record = Record {
            id: format!("{}-{}", plain(&name), hex::encode(&fingerprint[..4])),
            file: file_name(carts.usual_name("").as_bytes()),
            place: place.clone(),
            likeness: Likeness::of(&name, first),
            versions: vec![hex::encode(fingerprint)],
            ..Record::default()
        };
        let mut state = State { record, written: None, known: Vec::new(), own_place: None };
        let mut others = state.identify(saves);
        let folder = place.as_ref().and_then(|place| place.folder.as_ref());
        others.retain(|other| {
            other.place != place && folder.is_some() && other.place.as_ref().and_then(|it| it.folder.as_ref()) == folder
        });
        let game = Self {
            saves: saves.clone(),
            carts,
            first: first.clone(),
            fingerprint,
            place,
            has_private_cartdata: is_private,
            neighbours: others,
            state: Mutex::new(state),
        };
        game.take_over_earlier_slots();
        game.update_record();
        Arc::new(game)
    }

    /// Stores what a step has changed. If the game had gone back in time, what it saves over is kept as a copy.
    pub fn apply(&self, change: &SaveChange) {
        let format = self.format(&change.name);
        let in_this_version = |bytes: &[u8]| match &change.original {
            Some(original) => carried_over(original, bytes, &format.blank()),
            None => bytes.to_vec(),
        };
        let (before, after) = (in_this_version(&change.before), in_this_version(&change.after));
        let known = self.known(&change.name);
        let reason = (before != known).then_some(Reason::WentBack);
        self.write(&change.name, format, known, after, reason);
    }

    /// The saves that the game may come to read: those that it has written before, and any id that its first cart spells out.
    #[cfg(feature = "files")]
    pub(crate) fn likely_names(&self) -> Vec<SaveName> {
        let (record, code) = (locked(&self.state).record.clone(), String::from_utf8_lossy(self.first.code.text()));
        let quoted = |rest: &str| {
            let text = rest.trim_start_matches([' ', '(']).strip_prefix(['"', '\''])?;
            Some(text.split_once(['"', '\''])?.0.to_owned())
        };
        let ids = record.cartdata.iter().cloned().chain(code.split("cartdata").skip(1).filter_map(quoted));
        let others = if record.stored.is_empty() { Vec::new() } else { self.carts.all() };
        let others = others.iter().map(|path| self.carts.usual_name(path));
        let stored = others.filter(|cart| record.stored_key(&file_name(cart.as_bytes())).is_some());
        ids.map(SaveName::CartData).chain([String::new()].into_iter().chain(stored).map(SaveName::Stored)).collect()
    }

    /// Puts the saves back as they were `earlier`.
    pub(super) fn revert(&self, earlier: &[Known]) {
        let all = locked(&self.state).known.clone();
        for Known { name, at_first, now } in all {
            let then = earlier.iter().find(|known| known.name == name).map_or(at_first, |known| known.now.clone());
            if then != now {
                self.write(&name, self.format(&name), now, then, Some(Reason::Replaced));
            }
        }
    }

    fn write(&self, name: &SaveName, format: Format, known: Vec<u8>, new: Vec<u8>, reason: Option<Reason>) {
        self.write_record();
        let key = self.key(name);
        self.enlist(name, &key);
        self.note(name, &new, true);
        self.saves.add(Job::new(&key, Change::Merge { format, known, new }, reason));
    }

    /// A save as this run has read or written it, or else as it is stored.
    fn known(&self, name: &SaveName) -> Vec<u8> {
        let known = locked(&self.state).known.iter().find(|known| known.name == *name).map(|known| known.now.clone());
        known.or_else(|| self.read(name)).unwrap_or_else(|| self.format(name).blank())
    }

    fn note(&self, name: &SaveName, bytes: &[u8], is_written: bool) {
        let all = &mut locked(&self.state).known;
        let has_room = is_written || all.len() < MOST_NAMES;
        match all.iter_mut().find(|known| known.name == *name) {
            Some(known) => known.now = bytes.to_vec(),
            None if has_room => all.push(Known { name: name.clone(), at_first: bytes.to_vec(), now: bytes.to_vec() }),
            None => {}
        }
    }

    /// A save as it is stored now.
    pub(super) fn stored(&self, name: &SaveName) -> Option<Vec<u8>> {
        let key = self.key(name);
        if !self.is_listed(name) && (self.take_over_earlier_save(name, &key) | self.has_foreign_key(name, &key)) {
            self.enlist(name, &key);
        }
        let cause = match self.saves.get(&key).map(|file| file.map(|file| self.format(name).decode(&file))) {
            Ok(None) => return None,
            Ok(Some(Ok(decoded))) => return Some(decoded.bytes),
            Ok(Some(Err(damage))) => format!("it is damaged ({damage})"),
            Err(SaveError::Read { cause, .. }) => cause.to_string(),
            Err(other) => other.to_string(),
        };
        self.saves.tell(News::Unreadable { key, cause });
        None
    }

    pub(super) fn format(&self, name: &SaveName) -> Format {
        match name {
            SaveName::CartData(_) => Format::CartData,
            SaveName::Stored(cart) => Format::Stored(self.cart(cart).map_or(Box::new([0; ROM_SIZE]), |cart| cart.rom)),
        }
    }

    pub(super) fn cart(&self, name: &str) -> Option<Cart> {
        if name.is_empty() { Some(self.first.clone()) } else { self.carts.cart(name).ok() }
    }

    pub(super) fn key(&self, name: &SaveName) -> String {
        match name {
            SaveName::CartData(id) => self.cartdata_key(&self.id(), id),
            SaveName::Stored(cart) => {
                let spelled = file_name(cart.as_bytes());
                let own = locked(&self.state).record.stored_key(&spelled).cloned();
                own.or_else(|| self.neighbours_key(cart)).unwrap_or_else(|| self.new_stored_key(&spelled))
            }
        }
    }

    pub(super) fn cartdata_key(&self, game: &str, id: &str) -> String {
        let folder = if self.has_private_cartdata { format!("cdata/{game}") } else { "cdata".to_owned() };
        format!("{folder}/{}.p8d.txt", file_name(id.as_bytes()))
    }

    /// `cart` is spelled as a file.
    pub(super) fn new_stored_key(&self, cart: &str) -> String {
        let id = self.id();
        if cart == file_name(b"") { format!("cstore/{id}.p8") } else { format!("cstore/{cart}-{id}.p8") }
    }

    /// Where another game of the folder has its data for the same cart.
    fn neighbours_key(&self, cart: &str) -> Option<String> {
        let (first, file) = (file_name(b""), file_name(self.carts.usual_name(cart).as_bytes()));
        self.neighbours.iter().find_map(|neighbour| {
            let as_first = neighbour.stored_key(&first).filter(|_| !cart.is_empty() && neighbour.file == file);
            neighbour.stored_key(&file).or(as_first).cloned()
        })
    }

    /// Such a key must go into the record at once, as the neighbour cannot be found again once the folder has moved.
    fn has_foreign_key(&self, name: &SaveName, key: &str) -> bool {
        matches!(name, SaveName::Stored(cart) if key != self.new_stored_key(&file_name(cart.as_bytes())))
    }

    fn is_listed(&self, name: &SaveName) -> bool {
        let record = &locked(&self.state).record;
        match name {
            SaveName::CartData(id) => record.cartdata.contains(id),
            SaveName::Stored(cart) => record.stored_key(&file_name(cart.as_bytes())).is_some(),
        }
    }

    /// Names a save in the game's record.
    fn enlist(&self, name: &SaveName, key: &str) {
        if !self.is_listed(name) {
            let record = &mut locked(&self.state).record;
            match name {
                SaveName::CartData(id) => record.cartdata.push(id.clone()),
                SaveName::Stored(cart) => record.stored.push((file_name(cart.as_bytes()), key.to_owned())),
            }
        }
        self.write_record();
    }

    /// Has the record written, if it has changed.
    pub(super) fn write_record(&self) {
        let state = &mut *locked(&self.state);
        if state.written.is_none() {
            // Another window may have been the first to save, since this one opened.
            state.identify(&self.saves);
        }
        if state.written.as_ref() != Some(&state.record) {
            state.written = Some(state.record.clone());
            self.saves.add(Job::new(&state.record.key(), Change::Record(Box::new(state.record.clone())), None));
        }
    }

    pub(super) fn id(&self) -> String {
        locked(&self.state).record.id.clone()
    }

    fn update_record(&self) {
        if locked(&self.state).written.is_some() {
            self.write_record();
        }
    }

    pub fn saves(&self) -> &Saves {
        &self.saves
    }
}

impl SavedData for GameSaves {
    fn read(&self, name: &SaveName) -> Option<Vec<u8>> {
        let found = self.stored(name);
        self.note(name, &found.clone().unwrap_or_else(|| self.format(name).blank()), false);
        found
    }
}

/// A game's name, as far as it is safe in any file's.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_ascii_alphanumeric() || "-_".contains(*letter)).take(64).collect()
}
