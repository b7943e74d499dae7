//! What the console does for a running cart: it finds other carts, and keeps track of saves.

use std::sync::Arc;

use super::ledger::{self, Ledger};
use super::{Environment, Game};
use crate::cart::{Cart, join_path};
use crate::library::MissingCart;
use crate::lua::{Level, Save, SaveChange, SaveName, ServiceError, Services, System};
use crate::spec::memory::{CART_DATA, CART_DATA_SIZE, ROM_SIZE, Rom};

pub struct CartServices {
    /// The cart that the run began with.
    pub first: Arc<Game>,
    /// The cart that is running.
    pub game: Arc<Game>,
    /// The carts that left a breadcrumb, each with its label.
    pub trail: Vec<(Arc<Game>, Vec<u8>)>,
    /// Other versions of the game's carts, whose states can be loaded too.
    pub versions: Vec<Arc<Game>>,
    pub environment: Arc<Environment>,
    /// The open save's id, and its numbers as of the previous [`SaveChange`].
    pub open_save: Option<(String, Save)>,
    pub ledger: Ledger,
    /// The cart that `load` has found, and its name.
    pub found: Option<(String, Cart)>,
    pub paste: Paste,
}

/// Pasted text may be a password, so it enters the machine, and with that states and replays, only if the cart reads it.
#[derive(Default)]
pub enum Paste {
    #[default]
    None,
    Offered(Vec<u8>),
    Read(Vec<u8>),
}

impl CartServices {
    pub fn new(game: Arc<Game>, environment: Arc<Environment>) -> Self {
        Self {
            first: game.clone(),
            game,
            trail: Vec::new(),
            versions: Vec::new(),
            environment,
            open_save: None,
            ledger: Ledger::default(),
            found: None,
            paste: Paste::None,
        }
    }

    /// Reports the open save, if its numbers have changed.
    pub fn report_save(&mut self, system: &mut System) {
        let numbers = system.machine.ram[CART_DATA..].first_chunk().expect("the save lies within memory");
        let Some((id, reported)) = self.open_save.as_mut().filter(|(_, reported)| reported != numbers) else { return };
        match ledger::write(&mut self.ledger.cartdata, id, numbers, |id| self.environment.cartdata(id)) {
            Ok(()) => {
                let before = std::mem::replace(reported, *numbers).to_vec();
                let name = SaveName::CartData(id.clone());
                system.outbox.report_change(SaveChange { name, before, after: numbers.to_vec(), original: None });
            }
            Err(cause) => system.outbox.report_loss(cause.to_string()),
        }
    }

    /// A name from the running cart's own folder, if there is such a cart, and else from the first cart's.
    fn nearest(&self, name: &str) -> String {
        let folder =
            self.game.name.rfind(['/', '\\']).filter(|_| !name.is_empty()).map(|slash| &self.game.name[..=slash]);
        // A cart that goes up and down again and again must not make its name ever longer.
        let sibling = folder.and_then(|folder| join_path(&folder.replace('\\', "/"), &name.replace('\\', "/")));
        sibling.filter(|sibling| self.environment.cart(sibling).is_ok()).unwrap_or_else(|| name.to_owned())
    }

    /// What `cstore` has written for a cart.
    pub fn read_stored(&mut self, cart: &str) -> Option<Box<Rom>> {
        let first_read = || self.environment.stored(cart)?.try_into().ok();
        ledger::read(&mut self.ledger.stored, &self.environment.stored_name(cart), first_read)
    }
}

impl Services for CartServices {
    fn open_save(&mut self, id: &str, system: &mut System) -> Option<Box<Save>> {
        self.report_save(system);
        let save = ledger::read(&mut self.ledger.cartdata, id, || self.environment.cartdata(id)?.try_into().ok());
        self.open_save = Some((id.to_owned(), save.as_deref().copied().unwrap_or([0; CART_DATA_SIZE])));
        save
    }

    fn read_rom(&mut self, cart: Option<&str>) -> Result<Box<Rom>, ServiceError> {
        let Some(name) = cart.map(|name| self.nearest(name)) else {
            let game = self.game.clone();
            return Ok(self.read_stored(&game.name).unwrap_or_else(|| game.cart.rom.clone()));
        };
        match self.read_stored(&name) {
            Some(stored) => Ok(stored),
            None => self.environment.cart(&name).map(|cart| cart.rom).map_err(|cause| missing("read", &name, &cause)),
        }
    }

    fn write_rom(&mut self, cart: Option<&str>, address: usize, bytes: &[u8]) -> Result<SaveChange, ServiceError> {
        let before = self.read_rom(cart).unwrap_or_else(|_| Box::new([0; ROM_SIZE]));
        let mut after = before.clone();
        after[address..][..bytes.len()].copy_from_slice(bytes);
        let name = self.environment.stored_name(&cart.map_or_else(|| self.game.name.clone(), |it| self.nearest(it)));
        ledger::write(&mut self.ledger.stored, &name, &after, |name| self.environment.stored(name))?;
        let mut in_memory = [&self.first, &self.game].into_iter();
        let original = in_memory.find(|game| self.environment.stored_name(&game.name) == name);
        Ok(SaveChange {
            name: SaveName::Stored(name),
            before: before.to_vec(),
            after: after.to_vec(),
            original: original.map(|game| game.cart.rom.to_vec()),
        })
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        ledger::read(&mut self.ledger.listings, folder, || self.environment.list(folder))
    }

    fn describe(&self, levels: &[Level]) -> Vec<String> {
        self.game.describe(levels).map(|(name, at)| format!("{}:{}: in {name}", at.file, at.line)).collect()
    }

    fn find_cart(&mut self, name: &str) -> Result<(), ServiceError> {
        let path = self.nearest(name);
        let cart =
            self.environment.cart(&path).map_err(|cause| missing("load", name.trim_start_matches('#'), &cause))?;
        self.found = Some((if name.starts_with('#') { path.replace('#', "") } else { path }, cart));
        Ok(())
    }

    fn read_paste(&mut self) -> Option<Vec<u8>> {
        let Paste::Offered(text) = &self.paste else { return None };
        let text = text.clone();
        self.paste = Paste::Read(text.clone());
        Some(text)
    }

    fn drop_paste(&mut self) {
        if let Paste::Offered(_) = self.paste {
            self.paste = Paste::None;
        }
    }
}

fn missing(action: &'static str, name: &str, cause: &MissingCart) -> ServiceError {
    ServiceError::MissingCart { action, name: name.to_owned(), cause: cause.to_string() }
}
