//! A run's own view of its saves and folders. The cart reads from here, and a state holds it, so a run that goes on
//! from a state sees what it would have seen, whatever is stored by then.

use std::collections::BTreeMap;

use crate::lua::{SaveName, ServiceError};
use crate::spec::memory::{CART_DATA_SIZE, ROM_SIZE};

/// Of each kind.
pub const MOST_ENTRIES: usize = 256;

/// Data by name. A name that was looked for in vain has none.
pub type Entries<const SIZE: usize> = BTreeMap<String, Option<Box<[u8; SIZE]>>>;
pub type Listings = BTreeMap<String, Vec<String>>;

#[derive(Clone, Default)]
pub struct Ledger {
    pub cartdata: Entries<CART_DATA_SIZE>,
    pub stored: Entries<ROM_SIZE>,
    pub listings: Listings,
}

impl Ledger {
    /// About the memory that it takes.
    #[cfg(feature = "cli")]
    pub fn size(&self) -> usize {
        self.cartdata.len() * CART_DATA_SIZE + self.stored.values().flatten().count() * ROM_SIZE
    }

    /// Each save that the run has read or written, as the run believes it to be.
    pub fn saves(&self) -> Vec<(SaveName, Option<Vec<u8>>)> {
        let mut saves = Vec::new();
        for (id, bytes) in &self.cartdata {
            saves.push((SaveName::CartData(id.clone()), bytes.as_ref().map(|bytes| bytes.to_vec())));
        }
        for (name, bytes) in &self.stored {
            saves.push((SaveName::Stored(name.clone()), bytes.as_ref().map(|bytes| bytes.to_vec())));
        }
        saves
    }
}

/// The entry for `name`, which `first_read` supplies if there is none yet.
pub fn read<T: Clone>(entries: &mut BTreeMap<String, T>, name: &str, first_read: impl FnOnce() -> T) -> T {
    if let Some(known) = entries.get(name) {
        return known.clone();
    }
    let found = first_read();
    if entries.len() < MOST_ENTRIES {
        entries.insert(name.to_owned(), found.clone());
    }
    found
}

/// When there is no room, an entry gives way that `first_read` would supply again.
pub fn write<const SIZE: usize>(
    entries: &mut Entries<SIZE>,
    name: &str,
    bytes: &[u8; SIZE],
    first_read: impl Fn(&str) -> Option<Vec<u8>>,
) -> Result<(), ServiceError> {
    if entries.len() >= MOST_ENTRIES && !entries.contains_key(name) {
        let unchanged = entries.iter().find(|(name, bytes)| match bytes {
            Some(bytes) => first_read(name).is_some_and(|first| first == bytes[..]),
            None => true,
        });
        let (unchanged, _) =
            unchanged.ok_or_else(|| ServiceError::TooManySaves { name: name.to_owned(), limit: MOST_ENTRIES })?;
        entries.remove(&unchanged.clone());
    }
    entries.insert(name.to_owned(), Some(Box::new(*bytes)));
    Ok(())
}
