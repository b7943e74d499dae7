//! What changes for a game that is played on several machines.

use super::Gameplay;
use crate::player::Company;

impl Gameplay {
    pub fn set_company(&mut self, company: Company) {
        if company == Company::Guest {
            self.saves = None;
        }
        let is_shared = company != Company::Alone;
        if std::mem::replace(&mut self.is_shared, is_shared) != is_shared {
            // Its rows and its pages came from this machine's store.
            self.menu = None;
        }
        let names = self.saves.as_ref().filter(|_| is_shared).map(|saves| saves.likely_names()).unwrap_or_default();
        // A guest that is left alone plays on with what it has.
        self.session.console_mut().seal_saves(is_shared || self.saves.is_none(), &names);
    }
}
