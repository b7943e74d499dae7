//! A game on disk, as the player asks for it.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{fs, io};

use super::Watch;
use crate::cart::{Art, Label};
use crate::console::LARGEST_STATE;
use crate::host::launch::Launch;
use crate::host::platform::file_manager;
use crate::host::report::Result;
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::source_cart::SourceCart;
use crate::host::storage::{files, output};
use crate::player::Source;
use crate::player::playthrough::Playthrough;
use crate::player::replay::Replay;

pub struct CartSource {
    origin: Origin,
    launch: Rc<Launch>,
    library: Rc<Library>,
    watch: Watch,
    folder_shown: Option<Instant>,
}

impl CartSource {
    pub fn new(origin: Origin, launch: Rc<Launch>) -> Self {
        Self {
            library: Rc::new(Library::new(origin.clone())),
            origin,
            launch,
            watch: Watch::default(),
            folder_shown: None,
        }
    }

    fn slot_path(&self, name: &str) -> PathBuf {
        let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "-_".contains(*letter);
        let game: String = self.name().chars().filter(is_plain).take(64).collect();
        self.launch.data_folder().root().join("states").join(format!("{game}-{name}.state"))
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

    fn show_folder(&mut self) -> std::result::Result<(), String> {
        /// So that a cart cannot bury the desktop in windows.
        const REST: Duration = Duration::from_secs(10);
        if self.folder_shown.is_some_and(|shown| shown.elapsed() < REST) {
            return Ok(());
        }
        self.folder_shown = Some(Instant::now());
        let folder = self.launch.data_folder().root().to_owned();
        let shown = fs::create_dir_all(&folder).and_then(|()| file_manager::show(&folder));
        shown.map_err(|cause| format!("{}: {cause}", folder.display()))
    }

    fn start(&mut self, resumed: Option<Replay>) -> Result<Playthrough> {
        *self = Self::new(self.origin.clone(), self.launch.clone());
        let started = self.launch.start(&self.library, resumed);
        self.watch();
        started
    }

    fn set_label(&mut self, label: &Label) -> std::result::Result<(), String> {
        let Origin::File(path) = &self.origin else { return Err("it is inside this program".to_owned()) };
        let source = SourceCart::open(path).map_err(|error| error.message)?;
        source.write(&Art { label: Some(label.clone()), ..source.art() }).map(drop).map_err(|error| error.message)?;
        // That is no reason to start the game again.
        let paths = self.watch().take_paths();
        self.watch.add(paths);
        Ok(())
    }

    fn read_slot(&mut self, name: &str) -> std::result::Result<Option<Vec<u8>>, String> {
        let path = self.slot_path(name);
        match files::read_at_most(&path, LARGEST_STATE) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            read => read.map(Some).map_err(|cause| format!("{}: {cause}", path.display())),
        }
    }

    fn write_slot(&mut self, name: &str, state: &[u8]) -> std::result::Result<(), String> {
        let path = self.slot_path(name);
        let written = fs::create_dir_all(files::folder_of(&path)).and_then(|()| output::write(&path, state));
        written.map_err(|cause| format!("{}: {cause}", path.display()))
    }

    fn has_changed(&mut self) -> bool {
        self.watch().has_changed()
    }

    fn has_settled_anew(&mut self) -> bool {
        self.watch().has_settled_anew()
    }
}
