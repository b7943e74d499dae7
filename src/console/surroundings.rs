//! What lies round the running cart: its game, the carts that led to it, and all that outlasts it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Game, Storage};
use crate::cart::{Cart, join_path};
use crate::lua::{Level, Save, Services, System};
use crate::spec::memory::{CART_DATA, CART_DATA_SIZE, ROM_SIZE, Rom};

/// Saves, and stored carts, that a console remembers.
pub const MOST_ENTRIES: usize = 256;

pub struct Surroundings {
    /// The cart that the console was made with.
    pub first: Rc<Game>,
    pub game: Rc<Game>,
    /// The carts that left a breadcrumb, each with its label.
    pub trail: Vec<(Rc<Game>, Vec<u8>)>,
    pub storage: Box<dyn Storage>,
    /// The open save's id, and its numbers as they were last stored.
    pub save: Option<(String, Save)>,
    pub saves: Ledger<CART_DATA_SIZE>,
    pub stored: Ledger<ROM_SIZE>,
    /// A snapshot has been loaded, so the storage may hold later progress than the cart knows of.
    pub has_gone_back: bool,
    /// The cart that `load` has found, and its name.
    pub found: Option<(String, Cart)>,
}

pub type Entries<const SIZE: usize> = BTreeMap<String, Option<Box<[u8; SIZE]>>>;

/// What the cart has read from storage and written to it. The cart reads from here, so that a run which goes on from a
/// snapshot sees what it would have seen, whatever the storage holds by then.
#[derive(Default)]
pub struct Ledger<const SIZE: usize> {
    /// Part of a snapshot.
    pub now: Entries<SIZE>,
    /// For a run that has gone back to before it first read something.
    at_first: Entries<SIZE>,
}

impl<const SIZE: usize> Ledger<SIZE> {
    fn read(&mut self, name: &str, from_storage: impl FnOnce() -> Option<Box<[u8; SIZE]>>) -> Option<Box<[u8; SIZE]>> {
        if let Some(known) = self.now.get(name) {
            return known.clone();
        }
        let found = self.at_first.get(name).cloned().unwrap_or_else(from_storage);
        Self::note(&mut self.at_first, name, found.as_deref());
        Self::note(&mut self.now, name, found.as_deref());
        found
    }

    fn write(&mut self, name: &str, bytes: &[u8; SIZE]) {
        Self::note(&mut self.now, name, Some(bytes));
    }

    fn note(entries: &mut Entries<SIZE>, name: &str, bytes: Option<&[u8; SIZE]>) {
        if entries.len() < MOST_ENTRIES || entries.contains_key(name) {
            entries.insert(name.to_owned(), bytes.copied().map(Box::new));
        }
    }
}

impl Surroundings {
    pub fn new(game: Rc<Game>, storage: Box<dyn Storage>) -> Self {
        Self {
            first: game.clone(),
            game,
            trail: Vec::new(),
            storage,
            save: None,
            saves: Ledger::default(),
            stored: Ledger::default(),
            has_gone_back: false,
            found: None,
        }
    }

    /// Writes the open save, if its numbers have changed.
    pub fn store_save(&mut self, system: &mut System) {
        let numbers = system.machine.ram[CART_DATA..].first_chunk().expect("the save lies within memory");
        let Some((id, stored)) = self.save.as_mut().filter(|(_, stored)| stored != numbers) else { return };
        self.saves.write(id, numbers);
        let copy = if self.has_gone_back { self.storage.keep_copy(id, stored) } else { Ok(()) };
        match copy.and_then(|()| self.storage.write_save(id, numbers)) {
            Ok(()) => *stored = *numbers,
            Err(cause) => system.outbox.report_loss(format!("cannot write the save `{id}`: {cause}")),
        }
    }

    /// A name from the running cart's own folder, if there is such a cart, and else from the first cart's.
    fn nearest(&mut self, name: &str) -> String {
        let folder =
            self.game.name.rfind(['/', '\\']).filter(|_| !name.is_empty()).map(|slash| &self.game.name[..=slash]);
        // A cart that goes up and down again and again must not make its name ever longer.
        let sibling = folder.and_then(|folder| join_path(&folder.replace('\\', "/"), &name.replace('\\', "/")));
        sibling.filter(|sibling| self.storage.read_cart(sibling).is_ok()).unwrap_or_else(|| name.to_owned())
    }

    /// What `cstore` has written for a cart.
    pub fn read_stored(&mut self, name: &str) -> Option<Box<Rom>> {
        self.stored.read(&self.ledger_name(name), || self.storage.read_stored(name))
    }

    /// The first cart has none, so that a state still fits it once its file is called something else.
    fn ledger_name(&self, name: &str) -> String {
        Some(self.storage.stored_name(name)).filter(|name| *name != self.storage.stored_name("")).unwrap_or_default()
    }
}

impl Services for Surroundings {
    fn open_save(&mut self, id: &str, system: &mut System) -> Option<Box<Save>> {
        self.store_save(system);
        let save = self.saves.read(id, || self.storage.read_save(id));
        self.save = Some((id.to_owned(), save.as_deref().copied().unwrap_or([0; CART_DATA_SIZE])));
        save
    }

    fn read_rom(&mut self, cart: Option<&str>) -> Result<Box<Rom>, String> {
        let (game, path) = (self.game.clone(), cart.map(|name| self.nearest(name)));
        let cart = path.as_deref();
        match (self.read_stored(cart.unwrap_or(&game.name)), cart) {
            (Some(stored), _) => Ok(stored),
            (None, None) => Ok(game.cart.rom.clone()),
            (None, Some(name)) => {
                self.storage.read_cart(name).map(|cart| cart.rom).map_err(|cause| cannot("read", name, &cause))
            }
        }
    }

    fn write_rom(&mut self, cart: Option<&str>, address: usize, bytes: &[u8]) -> Result<(), String> {
        let mut rom = self.read_rom(cart).unwrap_or_else(|_| Box::new([0; ROM_SIZE]));
        rom[address..][..bytes.len()].copy_from_slice(bytes);
        let path = cart.map(|name| self.nearest(name));
        let name = path.as_ref().unwrap_or(&self.game.name);
        self.stored.write(&self.ledger_name(name), &rom);
        self.storage.write_stored(name, &rom).map_err(|cause| cannot("store", name, &cause))
    }

    fn write_log(&mut self, name: &str, line: &str, overwrite: bool) -> Result<(), String> {
        self.storage.write_log(name, line, overwrite).map_err(|cause| cannot("write", name, &cause))
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.storage.list(folder)
    }

    fn describe(&self, levels: &[Level]) -> Vec<String> {
        self.game.describe(levels).map(|(name, at)| format!("{}:{}: in {name}", at.file, at.line)).collect()
    }

    fn find_cart(&mut self, name: &str) -> Result<(), String> {
        let path = self.nearest(name);
        let cart =
            self.storage.read_cart(&path).map_err(|cause| cannot("load", name.trim_start_matches('#'), &cause))?;
        self.found = Some((if name.starts_with('#') { path.replace('#', "") } else { path }, cart));
        Ok(())
    }
}

fn cannot(action: &str, name: &str, cause: &str) -> String {
    format!("cannot {action} `{name}`: {cause}")
}
