//! The part of a cart that is drawn or composed rather than written.

use super::{Cart, Label};
use crate::spec::hitbox::Hitboxes;
use crate::spec::memory::Rom;
#[cfg(feature = "editor")]
use crate::spec::memory::{ROM_SIZE, SFX, SFX_SIZE, SHARED};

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
    #[cfg(feature = "editor")]
    pub fn with_changes(&self, from: &Self, to: &Self) -> Self {
        let mut changed = self.clone();
        for address in (0..ROM_SIZE).filter(|&address| from.data[address] != to.data[address]) {
            if address < SHARED {
                for pixel in
                    [0x0f, 0xf0].into_iter().filter(|pixel| (from.data[address] ^ to.data[address]) & pixel != 0)
                {
                    changed.data[address] = changed.data[address] & !pixel | to.data[address] & pixel;
                }
            } else {
                // Half of one note and half of another would be a third that no one wrote.
                let is_in_note = address >= SFX && (address - SFX) % SFX_SIZE < 64;
                let unit = if is_in_note { address & !1..=address | 1 } else { address..=address };
                changed.data[unit.clone()].copy_from_slice(&to.data[unit]);
            }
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

/// Changes to art, which are wherever its two versions differ.
#[derive(Clone, PartialEq, Eq)]
#[cfg(feature = "editor")]
pub struct Work {
    pub before: Art,
    pub after: Art,
}

#[cfg(feature = "editor")]
impl Work {
    pub fn none(art: &Art) -> Self {
        Self { before: art.clone(), after: art.clone() }
    }

    #[cfg(feature = "window")]
    pub fn is_none(&self) -> bool {
        self.before == self.after
    }

    /// What `art` would be with these changes.
    pub fn applied_to(&self, art: &Art) -> Art {
        art.with_changes(&self.before, &self.after)
    }

    /// Goes on to `art`, and counts each change on the way, even one that puts back what was there at first.
    pub fn extend_to(&mut self, art: &Art) {
        self.before = self.before.with_changes(art, &self.after);
        self.after.clone_from(art);
    }

    /// Goes on to `art`, and forgets the changes that it has replaced.
    pub fn give_way_to(&mut self, art: &Art) {
        self.before = self.before.with_changes(&self.after, art);
        self.after.clone_from(art);
    }
}
