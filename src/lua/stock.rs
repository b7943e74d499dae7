//! The limits of stock PICO-8 that a cart meets as it runs, and that bonk8 has only when it is asked to.

use super::call::{Call, Raise};
#[cfg(feature = "cli")]
use super::value::Value;
use super::vm::{SAVE_IDS, Vm};

/// The ids that a cart may give to `cartdata` between its start and its end.
const MOST_SAVE_IDS: i32 = 4;

impl Vm {
    /// No snapshot holds this setting.
    pub fn set_stock(&mut self, is_stock: bool) {
        self.shared_mut().is_stock = is_stock;
    }

    /// Makes the order of `pairs` over keys that are objects independent of the strings in the code, which an export adds
    /// to. No snapshot holds this setting.
    pub fn number_objects_apart(&mut self) {
        /// Above any that a string will get.
        const FIRST_SERIAL: u32 = 1 << 30;
        let serials = &mut self.shared_mut().object_serials;
        *serials = FIRST_SERIAL.max(*serials);
    }

    /// For a restart that keeps the same Lua.
    #[cfg(feature = "cli")]
    pub fn forget_save_ids(&mut self) {
        let mut call = self.at_rest();
        let registry = call.registry();
        if !registry.item(SAVE_IDS).is_nil() {
            call.set_item(registry, SAVE_IDS, Value::NIL);
        }
    }
}

impl Call<'_> {
    /// Whether the cart is held to these limits.
    pub fn is_stock(&mut self) -> bool {
        self.shared().is_stock
    }

    /// Fails, as PICO-8 does, on one id too many. The ids are kept in Lua, so that a state holds them.
    pub fn admit_save_id(&mut self, id: &[u8]) -> Result<(), Raise> {
        if !self.is_stock() {
            return Ok(());
        }
        let registry = self.registry();
        let ids = registry.item(SAVE_IDS).as_table().unwrap_or_else(|| self.new_table(MOST_SAVE_IDS as usize, 0));
        self.set_item(registry, SAVE_IDS, ids.into());
        let is_its_place = |&place: &i32| ids.item(place).as_text().is_none_or(|known| known == id);
        let Some(place) = (1..=MOST_SAVE_IDS).find(is_its_place) else {
            return Err(self.fatal(format!("too many cartdata() slots: PICO-8 gives a cart {MOST_SAVE_IDS} ids")));
        };
        self.set_item(ids, place, self.string(id));
        Ok(())
    }
}
