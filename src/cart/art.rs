//! The part of a cart that is drawn or composed rather than written.

use super::{Cart, Label};
use crate::spec::hitbox::Hitboxes;
use crate::spec::memory::{ROM_SIZE, Rom, SFX, SFX_SIZE};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Art {
    pub data: Box<Rom>,
    pub hitboxes: Hitboxes,
    pub label: Option<Label>,
}

impl Art {
    pub fn of(cart: &Cart) -> Self {
        Self { data: cart.rom.clone(), hitboxes: cart.hitboxes.clone(), label: cart.label.clone() }
    }

    pub fn put_in(&self, cart: &mut Cart) {
        cart.rom.clone_from(&self.data);
        cart.hitboxes.clone_from(&self.hitboxes);
        cart.label.clone_from(&self.label);
    }

    /// This, with whatever differs between `from` and `to` changed in the same way.
    pub fn with_changes(&self, from: &Self, to: &Self) -> Self {
        let mut changed = self.clone();
        for address in (0..ROM_SIZE).filter(|&address| from.data[address] != to.data[address]) {
            // Half of one note and half of another would be a third that no one wrote.
            let is_in_note = address >= SFX && (address - SFX) % SFX_SIZE < 64;
            let unit = if is_in_note { address & !1..=address | 1 } else { address..=address };
            changed.data[unit.clone()].copy_from_slice(&to.data[unit]);
        }
        for sprite in (0..=u8::MAX).filter(|&sprite| from.hitboxes[sprite] != to.hitboxes[sprite]) {
            changed.hitboxes[sprite].clone_from(&to.hitboxes[sprite]);
        }
        if from.label != to.label {
            changed.label.clone_from(&to.label);
        }
        changed
    }
}
