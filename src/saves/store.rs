//! Bytes under names. A folder, a browser's storage and memory are each one.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use super::locked;

/// Where saves are kept. A key is a path with forward slashes, whose parts are safe as names of files on any system.
pub trait Store: Send + Sync {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>>;

    /// At every moment the key has all of its old bytes or all of the new.
    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()>;

    /// A key that is not there is no error.
    fn remove(&self, key: &str) -> io::Result<()>;

    /// The names directly in a folder, whose path ends in a slash. Those of folders end in one too.
    fn list(&self, folder: &str) -> Vec<String>;

    fn about(&self, key: &str) -> Option<About>;

    /// In seconds since 1970.
    fn now(&self) -> i64;

    /// Keeps other programs from writing until what it gives is dropped.
    fn lock(&self) -> Option<Box<dyn Any>> {
        None
    }

    /// The bytes that the kept copies of one save or slot may take.
    fn room_for_copies(&self) -> u64 {
        8 << 20
    }

    /// Whether there is still a file at a [`super::Place`]'s path, if that can be told.
    fn has_file(&self, _path: &str) -> Option<bool> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct About {
    /// The room that it takes.
    pub size: u64,
    /// When it was written, in seconds since 1970.
    pub date: Option<i64>,
}

/// A store that lasts as long as the program. It has no clock.
#[derive(Default)]
pub struct MemoryStore(Mutex<BTreeMap<String, Vec<u8>>>);

impl Store for MemoryStore {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(locked(&self.0).get(key).cloned())
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        locked(&self.0).insert(key.to_owned(), bytes.to_vec());
        Ok(())
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        locked(&self.0).remove(key);
        Ok(())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        crate::library::names_in(&locked(&self.0), folder)
    }

    fn about(&self, key: &str) -> Option<About> {
        Some(About { size: locked(&self.0).get(key)?.len() as u64, date: None })
    }

    fn now(&self) -> i64 {
        0
    }
}
