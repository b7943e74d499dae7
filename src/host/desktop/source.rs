//! A game on disk, as the player asks for it.

use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{fs, io};

use super::Watch;
use crate::cart::{Art, Label};
use crate::host::launch::Launch;
use crate::host::platform::file_manager;
use crate::host::report::{self, Result};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::source_cart::SourceCart;
use crate::player::{Source, Started};
use crate::session::{Replay, Session};

pub struct CartSource {
    origin: Origin,
    launch: Rc<Launch>,
    library: Library,
    watch: Watch,
    folder_shown: Option<Instant>,
}

impl CartSource {
    pub fn new(origin: Origin, launch: Rc<Launch>) -> Self {
        Self { library: Library::new(origin.clone()), origin, launch, watch: Watch::default(), folder_shown: None }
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

    fn own_title(&self) -> Option<String> {
        self.launch.title.clone()
    }

    fn show_folder(&mut self) -> io::Result<()> {
        /// So that a cart cannot bury the desktop in windows.
        const REST: Duration = Duration::from_secs(10);
        if self.folder_shown.is_some_and(|shown| shown.elapsed() < REST) {
            return Ok(());
        }
        self.folder_shown = Some(Instant::now());
        let folder = self.launch.data_folder().root().to_owned();
        let shown = fs::create_dir_all(&folder).and_then(|()| file_manager::show(&folder));
        shown.map_err(|cause| io::Error::other(format!("{}: {cause}", folder.display())))
    }

    fn start(&mut self, resumed: Option<Replay>) -> Result<Started> {
        *self = Self::new(self.origin.clone(), self.launch.clone());
        // The editor may write again while the game starts.
        self.watch.add(self.launch.trial.iter().cloned().collect());
        let started = self.launch.start(&self.library, resumed);
        self.watch();
        started
    }

    fn set_label(&mut self, label: &Label) -> Result {
        let Origin::File(path) = &self.origin else { return Err(report::failure("it is inside this program")) };
        let source = SourceCart::open(path)?;
        source.write(&Art { label: Some(label.clone()), ..source.art() })?;
        // A new label is no reason to start the game again.
        self.watch().take_changed();
        Ok(())
    }

    fn has_changed(&mut self) -> bool {
        self.watch().has_changed()
    }

    fn has_settled_anew(&mut self) -> bool {
        self.watch().has_settled_anew()
    }

    /// Only a game that the editor started goes on, and only through changes to its first cart's art.
    fn update(&mut self, running: &mut Session) -> bool {
        let (changed, library) = (self.watch().take_changed(), Library::new(self.origin.clone()));
        let Some(cart) = self.launch.edited_cart(&library) else { return false };
        let own = [library.take_files_read(), self.launch.trial.iter().cloned().collect()].concat();
        changed.iter().all(|path| own.contains(path)) && running.take_art_of(cart)
    }
}
