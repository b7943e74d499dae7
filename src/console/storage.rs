//! Where saves and other carts come from.

use std::collections::HashMap;

use crate::cart::Cart;
use crate::lua::Save;
use crate::spec::memory::Rom;

/// All that outlasts a run. Every name comes from a cart, so an implementation must not trust it.
pub trait Storage {
    /// The numbers that `cartdata(id)` opens.
    fn read_save(&mut self, id: &str) -> Option<Box<Save>>;
    /// Called at the end of each step in which they changed.
    fn write_save(&mut self, id: &str, save: &Save) -> Result<(), String>;
    /// Comes before each write once a snapshot has been loaded. If the save is not `expected`, it holds progress that
    /// the cart knows nothing of, which should be kept somewhere.
    fn keep_copy(&mut self, id: &str, expected: &Save) -> Result<(), String>;
    /// One name for all the ways in which a cart may spell `name` to `cstore`.
    fn stored_name(&self, name: &str) -> String;
    /// The cart that `load` or `reload` means by `name`, or why there is none. A BBS name keeps its `#`.
    fn read_cart(&mut self, name: &str) -> Result<Cart, String>;
    /// What `cstore` has written for the cart called `name`. The first cart's name is empty.
    fn read_stored(&mut self, name: &str) -> Option<Box<Rom>>;
    fn write_stored(&mut self, name: &str, rom: &Rom) -> Result<(), String>;
    /// Adds a line to the file that `printh` names.
    fn write_log(&mut self, name: &str, line: &str, overwrite: bool) -> Result<(), String>;
    /// The carts in a folder, and its folders with a slash after them.
    fn list(&mut self, folder: &str) -> Vec<String>;
}

/// Keeps saves for as long as it lives, drops logs, and has no other carts.
#[derive(Default)]
pub struct MemoryStorage {
    saves: HashMap<String, Box<Save>>,
    stored: HashMap<String, Box<Rom>>,
}

/// Saves, and stored carts, that are kept in memory.
const MOST_ENTRIES: usize = 256;

fn insert<T>(entries: &mut HashMap<String, T>, name: &str, value: T) -> Result<(), String> {
    if entries.len() >= MOST_ENTRIES && !entries.contains_key(name) {
        return Err(format!("no more than {MOST_ENTRIES} are kept"));
    }
    entries.insert(name.to_owned(), value);
    Ok(())
}

impl Storage for MemoryStorage {
    fn read_save(&mut self, id: &str) -> Option<Box<Save>> {
        self.saves.get(id).cloned()
    }

    fn write_save(&mut self, id: &str, save: &Save) -> Result<(), String> {
        insert(&mut self.saves, id, Box::new(*save))
    }

    fn keep_copy(&mut self, _id: &str, _expected: &Save) -> Result<(), String> {
        Ok(())
    }

    fn stored_name(&self, name: &str) -> String {
        name.to_owned()
    }

    fn read_cart(&mut self, _name: &str) -> Result<Cart, String> {
        Err("this cart has no folder to look in".to_owned())
    }

    fn read_stored(&mut self, name: &str) -> Option<Box<Rom>> {
        self.stored.get(name).cloned()
    }

    fn write_stored(&mut self, name: &str, rom: &Rom) -> Result<(), String> {
        insert(&mut self.stored, name, Box::new(*rom))
    }

    fn write_log(&mut self, _name: &str, _line: &str, _overwrite: bool) -> Result<(), String> {
        Ok(())
    }

    fn list(&mut self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}
