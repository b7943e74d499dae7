//! The part of a cart that is drawn rather than written.

use super::Cart;
use crate::spec::hitbox::Hitboxes;
use crate::spec::memory::MUSIC;

/// The sheet, the map and the flags, laid out as in memory.
pub type ArtData = [u8; MUSIC];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Art {
    pub data: Box<ArtData>,
    pub hitboxes: Hitboxes,
}

impl Art {
    pub fn of(cart: &Cart) -> Self {
        Self { data: Box::new(std::array::from_fn(|address| cart.rom[address])), hitboxes: cart.hitboxes.clone() }
    }

    pub fn put_in(&self, cart: &mut Cart) {
        cart.rom[..MUSIC].copy_from_slice(&*self.data);
        cart.hitboxes.clone_from(&self.hitboxes);
    }

    /// This, with whatever differs between `from` and `to` changed in the same way.
    pub fn with_changes(&self, from: &Self, to: &Self) -> Self {
        let mut changed = self.clone();
        for address in (0..MUSIC).filter(|&address| from.data[address] != to.data[address]) {
            changed.data[address] = to.data[address];
        }
        for sprite in (0..=u8::MAX).filter(|&sprite| from.hitboxes[sprite] != to.hitboxes[sprite]) {
            changed.hitboxes[sprite].clone_from(&to.hitboxes[sprite]);
        }
        changed
    }
}
