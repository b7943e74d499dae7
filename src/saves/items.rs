//! All that a game has in the store, for the player to look through, restore and delete.

use super::file_names::file_name;
use super::queue::{Change, Job};
use super::record::Record;
use super::{GameSaves, Reason, SaveError, Slot, copies, locked};
use crate::console::{SaveName, Summary};

/// What an [`Item`] is, or is a copy of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// With its id.
    CartData(String),
    /// With the cart's name, which is empty for the first.
    Stored(String),
    Slot(Slot),
}

/// A save, a slot, or a kept copy of one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    pub subject: Subject,
    /// When it was written, or for a copy replaced, in seconds since 1970.
    pub date: Option<i64>,
    /// Only a kept copy has one.
    pub reason: Option<Reason>,
    /// Its own place in the store.
    pub key: String,
    /// The place of the save or slot.
    home: String,
}

impl GameSaves {
    /// Each save and slot, followed by its kept copies from the latest on.
    pub fn items(&self) -> Vec<Item> {
        self.saves.flush();
        let (store, mut items) = (self.saves.store(), Vec::new());
        let (stored, known) = (self.saves.record(&self.id()), locked(&self.state).known.clone());
        let mut record = locked(&self.state).record.joined(stored);
        for known in known {
            if let SaveName::CartData(id) = known.name
                && !record.cartdata.contains(&id)
            {
                record.cartdata.push(id);
            }
        }
        for (subject, home) in self.subjects(&record) {
            let item = |key, date, reason| Item { subject: subject.clone(), date, reason, key, home: home.clone() };
            items.extend(store.about(&home).map(|about| item(home.clone(), about.date, None)));
            for copy in copies::list(store, &home) {
                items.push(item(copy.key, Some(copy.date), Some(copy.reason)));
            }
        }
        items
    }

    /// Puts a kept copy back in its place, and keeps what was there. A running game does not see a restored save until
    /// it is started again.
    pub fn restore(&self, copy: &Item) -> Result<(), SaveError> {
        let bytes = self.saves.get(&copy.key)?.ok_or(SaveError::Empty)?;
        self.saves.add(Job::new(&copy.home, Change::Replace(bytes), Some(Reason::Replaced)));
        self.saves.flush();
        Ok(())
    }

    /// A save or a slot becomes a kept copy, if there is room for one. A copy is gone for good.
    pub fn delete(&self, item: &Item) {
        self.saves.add(Job::new(&item.key, Change::Remove, item.reason.is_none().then_some(Reason::Deleted)));
        self.saves.flush();
    }

    /// The title or the name of a game that has saves, if this one may be another version of it and only the player can
    /// tell. The question stays open until [`Self::answer`].
    pub fn question(&self) -> Option<String> {
        let other = self.other_game()?;
        let record = locked(&self.state).record.clone();
        let own = |key: &String| self.subjects(&record).iter().any(|(_, own)| own == key);
        let is_worth_asking = |(subject, key): &(Subject, String)| {
            let is_shared = matches!(subject, Subject::CartData(id) if *key == self.cartdata_key(&self.id(), id));
            !is_shared && !own(key) && self.saves.store().about(key).is_some()
        };
        let name = Some(&other.likeness.title).filter(|title| !title.is_empty()).unwrap_or(&other.likeness.name);
        self.subjects(&other).iter().any(is_worth_asking).then(|| name.clone())
    }

    /// If it is the same game, this one gets a copy of each of the other's saves and slots, and must be started again.
    pub fn answer(&self, is_same_game: bool) {
        self.write_record();
        if let Some(other) = self.other_game().filter(|_| is_same_game) {
            for (subject, key) in self.subjects(&other) {
                if let Ok(Some(bytes)) = self.saves.get(&key) {
                    let home = self.adopt(&other, subject, &bytes);
                    self.saves.add(Job::new(&home, Change::Replace(bytes), Some(Reason::Replaced)));
                }
            }
        }
        locked(&self.state).record.maybe = None;
        self.write_record();
        self.saves.flush();
    }

    /// Makes a place among this game's own for something of another game's, and gives its key.
    fn adopt(&self, other: &Record, subject: Subject, bytes: &[u8]) -> String {
        match subject {
            Subject::CartData(id) => {
                let (key, ids) = (self.cartdata_key(&self.id(), &id), &mut locked(&self.state).record.cartdata);
                ids.retain(|known| *known != id);
                ids.push(id);
                key
            }
            Subject::Stored(cart) => {
                let cart = if cart.is_empty() { file_name(b"") } else { cart };
                let (key, record) = (self.new_stored_key(&cart), &mut locked(&self.state).record);
                record.stored_key(&cart).cloned().unwrap_or_else(|| {
                    record.stored.push((cart, key.clone()));
                    key
                })
            }
            Subject::Slot(slot) => {
                for (_, version) in Summary::of(bytes).map(|summary| summary.carts).unwrap_or_default() {
                    if let Some(cart) = self.read_version(&other.id, version) {
                        self.keep_version(&cart);
                    }
                }
                slot.key(&self.id())
            }
        }
    }

    fn other_game(&self) -> Option<Record> {
        let id = locked(&self.state).record.maybe.clone()?;
        self.saves.record(&id)
    }

    /// All that a game may have in the store, each with its key.
    fn subjects(&self, record: &Record) -> Vec<(Subject, String)> {
        let mut subjects = Vec::new();
        for id in &record.cartdata {
            subjects.push((Subject::CartData(id.clone()), self.cartdata_key(&record.id, id)));
        }
        for (cart, key) in &record.stored {
            let name = if *cart == file_name(b"") { String::new() } else { cart.clone() };
            subjects.push((Subject::Stored(name), key.clone()));
        }
        subjects.extend(Slot::all().map(|slot| (Subject::Slot(slot), slot.key(&record.id))));
        subjects
    }
}
