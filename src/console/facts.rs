//! What a player needs to know about the running cart.

use std::sync::Arc;

use super::{CartServices, Console, Game, MENU_ITEMS, Options};
use crate::lua::MenuItem;
use crate::spec::memory::DEVKIT;

impl Console {
    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// The first cart, the running one, and those on the way back: all that a state of this moment needs.
    pub(crate) fn carts(&self) -> impl Iterator<Item = &Arc<Game>> {
        let CartServices { first, game, trail, .. } = &self.services;
        [first, game].into_iter().chain(trail.iter().map(|(game, _)| game))
    }

    /// Writes to RAM from outside. What would lie beyond its end is left out.
    pub(crate) fn poke(&mut self, address: u16, bytes: &[u8]) {
        let ram = &mut self.system_mut().machine.ram[usize::from(address)..];
        let count = bytes.len().min(ram.len());
        ram[..count].copy_from_slice(&bytes[..count]);
    }

    pub(crate) fn set_unthrottled(&mut self, is_on: bool) {
        self.options.unthrottled = is_on;
        self.system_mut().unthrottled = is_on;
    }

    /// What the cart has added to the pause menu.
    pub(crate) fn menu(&self) -> &[Option<MenuItem>; MENU_ITEMS] {
        &self.system().menu
    }

    /// The label of the way back to the cart that loaded this one.
    pub(crate) fn breadcrumb(&self) -> Option<&[u8]> {
        self.system().breadcrumb.as_deref()
    }

    /// How much of its frame the latest flip had used.
    pub(crate) fn cpu_percent(&self) -> u32 {
        ((i64::from(self.system().cpu_load.0.max(0)) * 100) >> 16) as u32
    }

    /// Whether the cart has asked for the mouse and the keyboard.
    pub(crate) fn reads_mouse(&self) -> bool {
        self.ram()[DEVKIT] & 1 != 0
    }

    /// Whether the cart has asked for the pointer to be locked as well.
    pub(crate) fn locks_mouse(&self) -> bool {
        self.ram()[DEVKIT] & 5 == 5
    }
}
