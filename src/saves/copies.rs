//! The copies that are kept of a save or a slot before it is replaced.

use std::io;

use super::Store;

/// The latest copies that differ, of each save or slot.
const MOST_RECENT: usize = 50;
const DAY: i64 = 24 * 60 * 60;

/// What took the place of a kept copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The game saved after a load or a rewind.
    WentBack,
    /// Another window or tab had written to the same place.
    OtherWindow,
    /// A new version of the cart has other data where the game had written.
    NewVersion,
    /// A state was saved in the slot, or a copy was restored.
    Replaced,
    Deleted,
    Damaged,
    /// An earlier release of bonk8 had set it aside.
    Earlier,
}

/// As in the names of files.
const WORDS: [(Reason, &str); 7] = [
    (Reason::WentBack, "load"),
    (Reason::OtherWindow, "window"),
    (Reason::NewVersion, "version"),
    (Reason::Replaced, "replaced"),
    (Reason::Deleted, "deleted"),
    (Reason::Damaged, "damaged"),
    (Reason::Earlier, "earlier"),
];

/// A copy, by its name: `NUMBER-DATE-REASON-CHECKSUM`. The numbers give their order, as a clock may be wrong.
pub struct KeptCopy {
    pub key: String,
    number: u64,
    pub date: i64,
    pub reason: Reason,
    checksum: u32,
}

fn folder_for(key: &str) -> String {
    format!("kept/{key}/")
}

/// The copies of what is under `key`, the latest first.
pub fn list(store: &dyn Store, key: &str) -> Vec<KeptCopy> {
    let (folder, mut copies) = (folder_for(key), Vec::<KeptCopy>::new());
    let read = |name: &str| {
        let mut parts = name.split('-');
        let (number, date, word) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        let (reason, _) = WORDS.into_iter().find(|(_, known)| *known == word)?;
        let checksum = u32::from_str_radix(parts.next()?, 16).ok()?;
        Some(KeptCopy { key: format!("{folder}{name}"), number, date, reason, checksum })
    };
    for copy in store.list(&folder).iter().filter_map(|name| read(name)) {
        copies.insert(copies.partition_point(|later| later.number > copy.number), copy);
    }
    copies
}

/// Adds a copy of what is or was under `key`, and then drops those that are no longer needed.
pub fn keep(store: &dyn Store, key: &str, bytes: &[u8], reason: Reason, date: i64) -> io::Result<()> {
    let (earlier, checksum) = (list(store, key), crc32fast::hash(bytes));
    let number = earlier.first().map_or(1, |latest| latest.number.saturating_add(1));
    let word = WORDS.into_iter().find_map(|(known, word)| (known == reason).then_some(word)).unwrap_or_default();
    store.put(&format!("{}{number}-{}-{word}-{checksum:08x}", folder_for(key), date.max(0)), bytes)?;
    for twin in earlier.iter().filter(|copy| copy.checksum == checksum) {
        if store.get(&twin.key)?.is_some_and(|kept| kept == bytes) {
            store.remove(&twin.key)?;
        }
    }
    thin_out(store, key)
}

/// Keeps the latest copy, the last of each earlier day in up to half of the room, and the most recent in the rest.
fn thin_out(store: &dyn Store, key: &str) -> io::Result<()> {
    let (copies, room, today) = (list(store, key), store.room_for_copies(), store.now() / DAY);
    let size = |copy: &KeptCopy| store.about(&copy.key).map_or(0, |about| about.size);
    let (mut used, mut day, mut others) = (copies.first().map_or(0, size), today, Vec::new());
    for copy in copies.iter().skip(1) {
        if copy.date / DAY < day && used + size(copy) <= room / 2 {
            used += size(copy);
            day = copy.date / DAY;
        } else {
            others.push(copy);
        }
    }
    // Two windows that both keep a timer make copies without end, which must not push the others out.
    let is_conflict = |copy: &KeptCopy| copy.reason == Reason::OtherWindow;
    for copy in others {
        let later = copies.iter().filter(|other| other.number > copy.number && is_conflict(other) == is_conflict(copy));
        if later.count() < MOST_RECENT && used + size(copy) <= room {
            used += size(copy);
        } else {
            store.remove(&copy.key)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicI64, Ordering};

    use super::*;
    use crate::saves::{About, MemoryStore};

    #[derive(Default)]
    struct Dated(MemoryStore, AtomicI64);

    impl Store for Dated {
        fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
            self.0.get(key)
        }

        fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
            self.0.put(key, bytes)
        }

        fn remove(&self, key: &str) -> io::Result<()> {
            self.0.remove(key)
        }

        fn list(&self, folder: &str) -> Vec<String> {
            self.0.list(folder)
        }

        fn about(&self, key: &str) -> Option<About> {
            self.0.about(key)
        }

        fn now(&self) -> i64 {
            self.1.load(Ordering::Relaxed)
        }
    }

    fn keep_on(store: &Dated, day: i64, bytes: &[u8], reason: Reason) {
        store.1.store(day * DAY, Ordering::Relaxed);
        keep(store, "save", bytes, reason, day * DAY).unwrap();
    }

    fn first_bytes(store: &Dated) -> Vec<u8> {
        list(store, "save").iter().map(|copy| store.get(&copy.key).unwrap().unwrap()[0]).collect()
    }

    #[test]
    fn fifty_that_differ_stay_and_the_last_of_each_earlier_day() {
        let store = Dated::default();
        for value in 0..200 {
            keep_on(&store, (value / 10).min(3).into(), &[value], Reason::WentBack);
            keep_on(&store, (value / 10).min(3).into(), &[value], Reason::WentBack);
        }
        assert_eq!(first_bytes(&store), (150..200).rev().chain([29, 19, 9]).collect::<Vec<_>>());
        for value in 0..100 {
            keep_on(&store, 3, &[255, value], Reason::OtherWindow);
        }
        assert_eq!(first_bytes(&store)[49..52], [255, 199, 198]);
        assert_eq!(first_bytes(&store).len(), 103);
    }

    #[test]
    fn large_copies_stay_within_their_room() {
        let store = Dated::default();
        for value in 0..12 {
            keep_on(&store, value.min(1).into(), &vec![value; 2 << 20], Reason::Replaced);
        }
        assert_eq!(first_bytes(&store), [11, 10, 9, 0]);
        keep_on(&store, 1, &vec![99; 9 << 20], Reason::Replaced);
        assert_eq!(first_bytes(&store), [99]);
    }
}
