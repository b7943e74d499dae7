//! What each game takes of a store, for a player who needs room.

use super::file_names::file_name;
use super::record::Record;
use super::{Saves, Slot};

/// One game's keys.
#[non_exhaustive]
pub struct Holding {
    /// The game's title, or else its name.
    pub name: String,
    /// Its slots and its place, their kept copies, and the versions of the game that they need.
    pub states: Vec<String>,
    /// Its `cartdata` and `cstore` data, and their kept copies.
    pub saves: Vec<String>,
}

impl Saves {
    /// Every game that has saved anything.
    pub fn holdings(&self) -> Vec<Holding> {
        let with_copies = |key: String| {
            let own = self.store().about(&key).map(|_| key.clone());
            own.into_iter().chain(self.keys_below(&format!("kept/{key}/")))
        };
        let holding = |Record { id, likeness, cartdata, stored, .. }: Record| {
            let slots = Slot::all().map(|slot| slot.key(&id)).flat_map(with_copies);
            let files = cartdata.iter().map(|name| format!("{}.p8d.txt", file_name(name.as_bytes())));
            let cartdata = files.flat_map(|file| [format!("cdata/{file}"), format!("cdata/{id}/{file}")]);
            Holding {
                name: if likeness.title.is_empty() { likeness.name } else { likeness.title },
                states: slots.chain(self.keys_below(&format!("versions/{id}/"))).collect(),
                saves: cartdata.chain(stored.into_iter().map(|(_, key)| key)).flat_map(with_copies).collect(),
            }
        };
        self.records().into_iter().map(holding).collect()
    }
}
