//! Storage that tells a recording what the cart found in it.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use crate::cart::{self, Cart};
use crate::console::{Save, Storage};
use crate::player::replay::{Recording, Start};
use crate::spec::memory::Rom;

/// So that a cart that makes up names without end does not fill the memory.
const MOST_NAMES: usize = 1024;

pub struct Witness {
    storage: Box<dyn Storage>,
    /// Stands in front of `storage`, name by name, until the cart writes.
    start: Start,
    seen: HashSet<(&'static str, String)>,
    recording: Rc<RefCell<Recording>>,
    /// Steps are being run again, whose writes have been made already.
    is_rerunning: Rc<Cell<bool>>,
}

impl Witness {
    pub fn new(
        storage: Box<dyn Storage>,
        start: Start,
        recording: Rc<RefCell<Recording>>,
        is_rerunning: Rc<Cell<bool>>,
    ) -> Self {
        Self { storage, start, seen: HashSet::new(), recording, is_rerunning }
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Storage) -> Result<(), String>) -> Result<(), String> {
        if self.is_rerunning.get() { Ok(()) } else { write(&mut *self.storage) }
    }

    fn note<const SIZE: usize>(&mut self, kind: &'static str, name: &str, found: Option<&[u8; SIZE]>) {
        if self.seen.len() < MOST_NAMES && self.seen.insert((kind, name.to_owned())) {
            self.recording.borrow_mut().add_found(kind, name, found.map(|bytes| &bytes[..]));
        }
    }
}

impl Storage for Witness {
    fn read_save(&mut self, id: &str) -> Option<Box<Save>> {
        let save = self.start.saves.get(id).cloned().unwrap_or_else(|| self.storage.read_save(id));
        self.note("save", id, save.as_deref());
        save
    }

    fn write_save(&mut self, id: &str, save: &Save) -> Result<(), String> {
        self.start.saves.remove(id);
        self.write(|storage| storage.write_save(id, save))
    }

    fn keep_copy(&mut self, id: &str, expected: &Save) -> Result<(), String> {
        self.write(|storage| storage.keep_copy(id, expected))
    }

    fn stored_name(&self, name: &str) -> String {
        self.storage.stored_name(name)
    }

    fn read_stored(&mut self, name: &str) -> Option<Box<Rom>> {
        let stem = cart::stem(name);
        let rom = self.start.stored.get(stem).cloned().unwrap_or_else(|| self.storage.read_stored(name));
        self.note("stored", stem, rom.as_deref());
        rom
    }

    fn write_stored(&mut self, name: &str, rom: &Rom) -> Result<(), String> {
        self.start.stored.remove(cart::stem(name));
        self.write(|storage| storage.write_stored(name, rom))
    }

    fn read_cart(&mut self, name: &str) -> Result<Cart, String> {
        self.storage.read_cart(name)
    }

    fn write_log(&mut self, name: &str, line: &str, overwrite: bool) -> Result<(), String> {
        self.write(|storage| storage.write_log(name, line, overwrite))
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.storage.list(folder)
    }
}
