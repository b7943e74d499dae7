//! A run whose states hold all the saves that it will ever see, for netplay.

use std::sync::atomic::Ordering;

use super::ledger::{self, Ledger};
use super::{Console, Diagnostic, Options};
use crate::lua::SaveName;

impl Console {
    /// Reads these saves now, if the run has not. While it is sealed, it then finds no others, on whatever machine it runs.
    pub(crate) fn seal_saves(&mut self, is_sealed: bool, names: &[SaveName]) {
        let (environment, ledger) = (&self.services.environment, &mut self.services.ledger);
        environment.is_sealed.store(false, Ordering::Relaxed);
        for name in names {
            match name {
                SaveName::CartData(id) => {
                    ledger::read(&mut ledger.cartdata, id, || environment.cartdata(id)?.try_into().ok());
                }
                SaveName::Stored(cart) => {
                    ledger::read(&mut ledger.stored, cart, || environment.stored(cart)?.try_into().ok());
                }
            }
        }
        environment.is_sealed.store(is_sealed, Ordering::Relaxed);
    }

    /// The state of the game started anew, with its next seed. Of all that has happened since, only the saves show in it.
    pub(crate) fn fresh_state(&self) -> Result<Vec<u8>, Box<Diagnostic>> {
        let options = Options { seed: self.options.seed.wrapping_add(1), ..self.options.clone() };
        let mut fresh = Self::new(self.services.first.clone(), options, self.services.environment.clone())?;
        let Ledger { cartdata, stored, .. } = self.services.ledger.clone();
        // A save that was looked for in vain tells where the game has been.
        fresh.services.ledger.cartdata = cartdata.into_iter().filter(|(_, bytes)| bytes.is_some()).collect();
        fresh.services.ledger.stored = stored.into_iter().filter(|(_, bytes)| bytes.is_some()).collect();
        fresh.restart();
        Ok(fresh.save_state())
    }
}
