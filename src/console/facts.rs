//! What a player needs to know about the running cart.

use super::{Console, MENU_ITEMS};
use crate::lua::MenuItem;
use crate::spec::memory::{DEVKIT, Ram};

impl Console {
    /// What tells the first cart from any other, and from other versions of itself.
    pub(crate) fn fingerprint(&self) -> super::game::Fingerprint {
        self.around.first.fingerprint()
    }

    pub(crate) fn ram_mut(&mut self) -> &mut Ram {
        &mut self.system_mut().machine.ram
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

    /// How much of its frame the last flip had used.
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
