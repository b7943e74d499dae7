//! The editor's changes to a cart that is running.

use std::sync::Arc;

use super::{Console, Game};
use crate::cart::Art;
use crate::collision::{Sheet, SheetBoxes};
use crate::spec::memory::{ROM_SIZE, Rom, SCREEN_SIZE};

impl Console {
    /// Goes on with another version of the first cart, which must have the same code. Only what differs between the two is
    /// written to memory, so all else that the game has changed there stays.
    pub(crate) fn take_art_of(&mut self, new: &Arc<Game>) {
        let services = &mut self.services;
        let old = std::mem::replace(&mut services.first, new.clone());
        let (before, after) = (Art::of(&old.cart), Art::of(&new.cart));
        let changed = |data: &Rom| Art { data: Box::new(*data), ..before.clone() }.with_changes(&before, &after).data;
        // What `cstore` has written is what `reload` reads.
        if let Some(Some(stored)) = services.ledger.stored.get_mut("") {
            *stored = changed(stored);
        }
        for (game, _) in services.trail.iter_mut().filter(|(game, _)| Arc::ptr_eq(game, &old)) {
            *game = new.clone();
        }
        if !Arc::ptr_eq(&services.game, &old) {
            return;
        }
        services.game = new.clone();
        let system = self.vm.system_mut();
        let in_memory: &mut Rom = system.machine.ram.first_chunk_mut().expect("the cart's data lies within memory");
        *in_memory = *changed(in_memory);

        let mut loaded = Box::new([0; ROM_SIZE]);
        loaded[..SCREEN_SIZE].copy_from_slice(&*self.loaded_sheet);
        let running = Art { data: loaded, hitboxes: system.boxes.described().clone(), label: None };
        let Art { data, hitboxes, .. } = running.with_changes(&before, &after);
        self.loaded_sheet = Arc::new(*data.first_chunk().expect("the cart's data starts with its sheet"));
        system.boxes = SheetBoxes::new(hitboxes, Sheet(&self.loaded_sheet));
    }
}
