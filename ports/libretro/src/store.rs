//! The front end's folder of saves.

use std::any::Any;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use bonk8::disk::DataFolder;
use bonk8::saves::{About, Store};

/// A folder that a second instance of the core only reads. RetroArch may run one ahead on guessed input, beside the real
/// one.
pub struct SaveFolder {
    folder: DataFolder,
    pub is_second_instance: AtomicBool,
}

impl SaveFolder {
    pub fn at(path: PathBuf) -> Self {
        Self { folder: DataFolder::at(path), is_second_instance: false.into() }
    }

    fn writable(&self) -> Option<&DataFolder> {
        Some(&self.folder).filter(|_| !self.is_second_instance.load(Ordering::Relaxed))
    }
}

impl Store for SaveFolder {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.folder.get(key)
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.writable().map_or(Ok(()), |folder| folder.put(key, bytes))
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.writable().map_or(Ok(()), |folder| folder.remove(key))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.folder.list(folder)
    }

    fn about(&self, key: &str) -> Option<About> {
        self.folder.about(key)
    }

    fn now(&self) -> i64 {
        self.folder.now()
    }

    fn lock(&self) -> Option<Box<dyn Any>> {
        self.writable()?.lock()
    }

    fn has_file(&self, path: &str) -> Option<bool> {
        self.folder.has_file(path)
    }
}
