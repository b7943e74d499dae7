//! Games and folders on disk, as the player asks for them.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Watch;
use crate::cart::Cart;
use crate::host::launch::Launch;
use crate::host::report::Result;
use crate::host::storage::library::{Library, Origin};
use crate::player::library::names;
use crate::player::playthrough::Playthrough;
use crate::player::replay::Replay;
use crate::player::{Folders, Source};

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

pub struct CartFolder {
    root: PathBuf,
    launch: Rc<Launch>,
    /// Names that are not Unicode, by the paths that the shelf has for them.
    odd_paths: Vec<(String, PathBuf)>,
}

impl CartFolder {
    pub fn new(root: &Path, launch: Rc<Launch>) -> Self {
        Self { root: root.to_owned(), launch, odd_paths: Vec::new() }
    }

    fn locate(&self, path: &str) -> PathBuf {
        let odd = self.odd_paths.iter().rev().find_map(|(start, real)| Some((real, path.strip_prefix(start)?)));
        let (start, rest) = odd.unwrap_or((&self.root, path));
        rest.split_terminator('/').fold(start.clone(), |path, name| path.join(name))
    }
}

impl Folders for CartFolder {
    fn list(&mut self, folder: &str) -> std::result::Result<Vec<String>, String> {
        let found = fs::read_dir(self.locate(folder)).map_err(|cause| cause.to_string())?;
        let name = |entry: fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            let name = if names::is_game(&name) { name } else { entry.path().is_dir().then(|| name + "/")? };
            if entry.file_name().to_str().is_none() {
                self.odd_paths.push((format!("{folder}{name}"), entry.path()));
            }
            Some(name).filter(|name| !name.starts_with('.'))
        };
        Ok(found.flatten().filter_map(name).collect())
    }

    fn peek(&mut self, path: &str) -> Option<Cart> {
        Library::new(Origin::File(self.locate(path))).first().ok()
    }

    fn open(&mut self, path: &str) -> Box<dyn Source> {
        Box::new(CartSource::new(Origin::File(self.locate(path)), self.launch.clone()))
    }
}
