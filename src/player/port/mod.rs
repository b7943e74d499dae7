//! What the front ends in `ports/` have in common: a game whose saves lie in a plain store of named bytes.

pub mod file_names;
pub mod p8d;

use std::rc::Rc;

use file_names::file_name;

use super::Source;
use super::library::GameCarts;
use super::playthrough::Playthrough;
use super::replay::{Replay, Start};
use crate::cart::{Cart, CartError};
use crate::console::{Diagnostic, LARGEST_STATE, MemoryStorage, Options, Save, Storage};
use crate::spec::memory::Rom;

/// Keeps bytes from one visit to the next. A key is a folder and a file's name, both safe on any system.
pub trait Locker {
    fn get(&self, key: &str) -> Option<Vec<u8>>;
    fn put(&self, key: &str, bytes: &[u8]) -> Result<(), String>;
}

pub struct PortGame {
    carts: Result<Rc<GameCarts>, Diagnostic>,
    locker: Rc<dyn Locker>,
    /// Asked at each start, for a new date and seed.
    options: Box<dyn Fn() -> Options>,
    script: Option<Replay>,
}

impl PortGame {
    pub fn new(carts: Result<GameCarts, CartError>, locker: Rc<dyn Locker>, options: Box<dyn Fn() -> Options>) -> Self {
        Self { carts: carts.map(Rc::new).map_err(Diagnostic::from), locker, options, script: None }
    }

    /// The same game, whose first start plays a replay.
    pub fn replaying(self, script: Option<Replay>) -> Self {
        Self { script, ..self }
    }
}

impl Source for PortGame {
    fn name(&self) -> String {
        self.carts.as_ref().map_or("bonk8".to_owned(), |carts| carts.name())
    }

    fn start(&mut self, resumed: Option<Replay>) -> Result<Playthrough, Box<Diagnostic>> {
        let carts = self.carts.clone()?;
        let cart = carts.first().map_err(Diagnostic::from)?;
        let script = resumed.or(self.script.take());
        let recorded = script.as_ref().and_then(|script| script.start.clone());
        // A full replay brings its own saves, and watching it must not change the person's.
        let locker = recorded.is_none().then(|| self.locker.clone());
        let start = recorded.unwrap_or_else(|| Start { options: (self.options)(), ..Start::default() });
        Playthrough::new(cart, start, Box::new(Kept { carts, locker, limits: MemoryStorage::default() }), script)
    }

    fn read_slot(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let Some(packed) = self.locker.get(&slot_key(name)) else { return Ok(None) };
        let (size, body) = lz4_flex::block::uncompressed_size(&packed).map_err(|cause| cause.to_string())?;
        lz4_flex::decompress(body, size.min(LARGEST_STATE)).map(Some).map_err(|cause| cause.to_string())
    }

    /// A browser has only a few megabytes for everything.
    fn write_slot(&mut self, name: &str, state: &[u8]) -> Result<(), String> {
        self.locker.put(&slot_key(name), &lz4_flex::compress_prepend_size(state))
    }
}

fn slot_key(name: &str) -> String {
    format!("states/{name}.lz4")
}

struct Kept {
    carts: Rc<GameCarts>,
    locker: Option<Rc<dyn Locker>>,
    /// Refuses a cart that makes up names without end.
    limits: MemoryStorage,
}

impl Kept {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.locker.as_ref()?.get(key)
    }

    fn put(&self, key: &str, bytes: &[u8]) -> Result<(), String> {
        self.locker.as_ref().map_or(Ok(()), |locker| locker.put(key, bytes))
    }

    /// Keeps what is about to be written over, unless it is one of the things that `is_expected`.
    fn set_aside(&self, key: &str, reason: &str, is_expected: impl Fn(&[u8]) -> bool) -> Result<(), String> {
        let Some(old) = self.get(key).filter(|old| !is_expected(old)) else { return Ok(()) };
        // The first copy stays for good, and the second is the latest.
        let first = format!("{key}.{reason}-1");
        self.put(&if self.get(&first).is_none() { first } else { format!("{key}.{reason}-2") }, &old)
    }

    /// Named for the game and for the cart's own data too, so that it never hides a new version's sprites.
    fn stored_key(&self, name: &str) -> String {
        let data = self.carts.cart(name).map_or(0, |cart| crc32fast::hash(&cart.rom[..]));
        let [game, cart] = [self.carts.name(), self.stored_name(name)].map(|part| file_name(part.as_bytes()));
        format!("cstore/{game}-{cart}-{data:08x}.p8")
    }
}

fn save_key(id: &str) -> String {
    format!("cdata/{}.p8d.txt", file_name(id.as_bytes()))
}

impl Storage for Kept {
    fn read_save(&mut self, id: &str) -> Option<Box<Save>> {
        // If a damaged one cannot be set aside, it cannot be written over either.
        let _ = self.set_aside(&save_key(id), "damaged", |text| p8d::read(text).is_ok());
        p8d::read(&self.get(&save_key(id))?).ok().map(Box::new)
    }

    fn write_save(&mut self, id: &str, save: &Save) -> Result<(), String> {
        self.limits.write_save(id, save)?;
        self.put(&save_key(id), p8d::write(save).as_bytes())
    }

    fn keep_copy(&mut self, id: &str, expected: &Save) -> Result<(), String> {
        self.set_aside(&save_key(id), "before-load", |text| p8d::read(text).as_ref() == Ok(expected))
    }

    fn stored_name(&self, name: &str) -> String {
        self.carts.usual_name(name)
    }

    fn read_cart(&mut self, name: &str) -> Result<Cart, String> {
        self.carts.cart(name)
    }

    fn read_stored(&mut self, name: &str) -> Option<Box<Rom>> {
        Cart::read_alone("", &self.get(&self.stored_key(name))?).ok().map(|cart| cart.rom)
    }

    fn write_stored(&mut self, name: &str, rom: &Rom) -> Result<(), String> {
        self.limits.write_stored(name, rom)?;
        let file = Cart { rom: Box::new(*rom), ..Cart::default() }.to_p8().map_err(|cause| cause.to_string())?;
        self.put(&self.stored_key(name), &file)
    }

    fn write_log(&mut self, _name: &str, _line: &str, _overwrite: bool) -> Result<(), String> {
        Ok(())
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.carts.list(folder)
    }
}
