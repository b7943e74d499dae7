//! A game on disk, as the player asks for it.

use std::rc::Rc;

use super::Watch;
use crate::host::launch::Launch;
use crate::host::report::Result;
use crate::host::storage::library::{Library, Origin};
use crate::player::Source;
use crate::player::playthrough::Playthrough;
use crate::player::replay::Replay;

pub struct CartSource {
    origin: Origin,
    launch: Rc<Launch>,
    library: Rc<Library>,
    watch: Watch,
}

impl CartSource {
    pub fn new(origin: Origin, launch: Rc<Launch>) -> Self {
        Self { library: Rc::new(Library::new(origin.clone())), origin, launch, watch: Watch::default() }
    }

    fn watch(&mut self) -> &mut Watch {
        self.watch.add(self.library.take_files_read());
        &mut self.watch
    }
}

impl Source for CartSource {
    fn name(&self) -> String {
        self.library.name()
    }

    fn start(&mut self, resumed: Option<Replay>) -> Result<Playthrough> {
        *self = Self::new(self.origin.clone(), self.launch.clone());
        let started = self.launch.start(&self.library, resumed);
        self.watch();
        started
    }

    fn has_changed(&mut self) -> bool {
        self.watch().has_changed()
    }

    fn has_settled_anew(&mut self) -> bool {
        self.watch().has_settled_anew()
    }
}
