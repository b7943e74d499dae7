//! Runs the cart, and answers what it asks for.

use std::rc::Rc;

use super::{Console, Game, State};
use crate::lua::{Reply, Request};
use crate::spec::memory::{CART_DATA_SIZE, ROM_SIZE, Rom};

/// Breadcrumbs that are remembered. Older ones are dropped.
const LONGEST_TRAIL: usize = 16;

impl Console {
    /// Runs until the cart has to wait. Tells whether a menu item's callback asked to keep the menu open.
    pub(super) fn run(&mut self, mut reply: Reply) -> bool {
        let for_menu = matches!(reply, Reply::Menu { .. });
        let keep_open = loop {
            match self.vm.resume(reply) {
                Request::MenuDone { keep_open } if for_menu => break keep_open,
                request => match self.answer(request) {
                    Some(answer) => reply = answer,
                    None => break false,
                },
            }
        };
        if let Some(failure) = self.vm.take_caught_error() {
            let notice = format!("a coroutine stopped on an error: {}", self.game.explain(&failure));
            self.vm.system_mut().say_once(notice);
        }
        self.store_save();
        keep_open
    }

    /// Gives nothing if the cart is not to go on in this step.
    fn answer(&mut self, request: Request) -> Option<Reply> {
        match request {
            Request::Wait { ticks, flipped, shows } => {
                (self.due, self.is_waiting) = (self.ticks + u64::from(ticks), true);
                self.flips += u64::from(flipped);
                if shows {
                    self.show();
                }
                return None;
            }
            Request::End => {
                self.show();
                self.state = State::Ended;
                return None;
            }
            Request::Fail(failure) => {
                self.state = State::Failed(Box::new(self.game.explain(&failure)));
                return None;
            }
            Request::Restart { parameter } => {
                self.switch_to(self.game.clone(), parameter.unwrap_or_else(|| self.system().parameter.clone()));
                return None;
            }
            Request::GoBack if self.go_back() => return None,
            Request::Load { name, breadcrumb, parameter } => {
                if self.load_other(&name, breadcrumb, parameter) {
                    return None;
                }
            }
            Request::OpenSave(id) => {
                self.store_save();
                let save = self.storage.read_save(&id);
                self.save = Some((id, save.as_deref().copied().unwrap_or([0; CART_DATA_SIZE])));
                return Some(Reply::Save(save));
            }
            Request::ReadRom(name) => {
                let rom = self.rom(name.as_deref());
                return Some(Reply::Rom(self.or_say(rom, "read", name.as_deref().unwrap_or_default())));
            }
            Request::WriteRom { name, address, bytes } => {
                let mut rom = self.rom(name.as_deref()).unwrap_or_else(|_| Box::new([0; ROM_SIZE]));
                rom[address..][..bytes.len()].copy_from_slice(&bytes);
                let name = name.unwrap_or_else(|| self.game.name.clone());
                if let Err(cause) = self.storage.write_stored(&name, &rom) {
                    self.vm.system_mut().report_loss(format!("cannot store `{name}`: {cause}"));
                }
            }
            Request::WriteLog { name, line, overwrite } => {
                if let Err(cause) = self.storage.write_log(&name, &line, overwrite) {
                    self.vm.system_mut().report_loss(format!("cannot write `{name}`: {cause}"));
                }
            }
            Request::List(folder) => return Some(Reply::Lines(self.storage.list(&folder))),
            Request::Describe(levels) => {
                let described = self.game.describe(&levels);
                let lines = described.map(|(name, at)| format!("{}:{}: in {name}", at.file, at.line));
                return Some(Reply::Lines(lines.collect()));
            }
            Request::GoBack | Request::MenuDone { .. } => {}
        }
        Some(Reply::Continue)
    }

    fn or_say<T>(&mut self, result: Result<T, String>, action: &str, name: &str) -> Option<T> {
        result.map_err(|cause| self.vm.system_mut().say_once(format!("cannot {action} `{name}`: {cause}"))).ok()
    }

    /// A cart's data, with whatever `cstore` has written over it.
    fn rom(&mut self, name: Option<&str>) -> Result<Box<Rom>, String> {
        match (self.storage.read_stored(name.unwrap_or(&self.game.name)), name) {
            (Some(stored), _) => Ok(stored),
            (None, Some(name)) => self.storage.read_cart(name).map(|cart| cart.rom),
            (None, None) => Ok(self.game.cart.rom.clone()),
        }
    }

    /// Tells whether there was such a cart.
    fn load_other(&mut self, name: &str, breadcrumb: Option<Vec<u8>>, parameter: Vec<u8>) -> bool {
        let name = name.trim_start_matches('#');
        let cart = self.storage.read_cart(name);
        let Some(cart) = self.or_say(cart, "load", name) else { return false };
        match Game::compile(name, cart) {
            Ok(game) => {
                self.trail.extend(breadcrumb.map(|label| (self.game.clone(), label)));
                self.trail.drain(..self.trail.len().saturating_sub(LONGEST_TRAIL));
                self.switch_to(Rc::new(game), parameter);
            }
            Err(diagnostic) => self.state = State::Failed(diagnostic),
        }
        true
    }
}
