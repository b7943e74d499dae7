//! The console's [`Storage`]: other carts from a [`Library`], and saves in the data folder or only in memory.

mod folder;
mod format;
mod homes;
#[cfg(test)]
mod tests;
mod writer;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use folder::{Area, DataFolder};
use format::Format;
use homes::Note;
pub use writer::finish;
#[cfg(feature = "window")]
pub use writer::take_trouble;

use crate::cart::Cart;
use crate::console::{MemoryStorage, Save, Storage};
use crate::host::report;
use crate::host::storage::library::Library;
use crate::host::storage::{files, output};
use crate::player::port::p8d;
use crate::spec::memory::{CART_DATA_SIZE, ROM_SIZE, Rom};

/// The areas that a cart wrote to in a run that has no data folder.
pub type Dropped = Rc<RefCell<BTreeSet<Area>>>;

pub struct Saves {
    library: Rc<Library>,
    /// All that was written in this run, which may not have reached the disk yet.
    memory: MemoryStorage,
    disk: Option<Disk>,
    dropped: Dropped,
}

struct Disk {
    folder: DataFolder,
    /// What the cart takes each file to hold.
    known: HashMap<PathBuf, Vec<u8>>,
    /// The stored carts that have been looked for under a folder's old name, and those that have their note.
    sought: HashSet<PathBuf>,
    noted: HashSet<PathBuf>,
    /// Files that could be neither read nor set aside. They are left as they are.
    untouchable: HashSet<PathBuf>,
    /// The copies that this run has made of each save.
    copies: HashMap<PathBuf, Vec<PathBuf>>,
}

/// Names that are remembered, as a cart may make up any number.
const MOST_KNOWN: usize = 1024;

impl Saves {
    /// With no `folder`, nothing outlasts the run.
    pub fn new(library: Rc<Library>, folder: Option<DataFolder>) -> Self {
        let disk = folder.map(|folder| Disk {
            folder,
            known: HashMap::new(),
            sought: HashSet::new(),
            noted: HashSet::new(),
            untouchable: HashSet::new(),
            copies: HashMap::new(),
        });
        Self { library, memory: MemoryStorage::default(), disk, dropped: Dropped::default() }
    }

    pub fn noting(mut self, dropped: Dropped) -> Self {
        self.dropped = dropped;
        self
    }

    fn save_path(&self, id: &str) -> Option<PathBuf> {
        Some(self.disk.as_ref()?.folder.path(Area::CartData, id.as_bytes(), ".p8d.txt"))
    }

    /// Named for the cart's own data too, so that a stored copy never hides an author's new sprites.
    fn stored_path(&self, name: &str) -> Option<PathBuf> {
        let disk = self.disk.as_ref()?;
        let mut identity = crc32fast::Hasher::new();
        identity.update(self.library.home().as_bytes());
        self.library.cart(name).iter().for_each(|cart| identity.update(&cart.rom[..]));
        let ending = format!("-{:08x}.p8", identity.finalize());
        Some(disk.folder.path(Area::StoredCarts, self.stored_name(name).as_bytes(), &ending))
    }

    fn note(&self, name: &str) -> Note {
        let (first, stored) = (self.library.cart(""), self.library.cart(name));
        let data = stored.as_ref().map_or(0, |cart| crc32fast::hash(&cart.rom[..]));
        Note { data, marks: first.iter().chain(&stored).flat_map(homes::marks).collect(), home: self.library.home() }
    }

    fn keep_note(&mut self, name: &str, path: &Path) {
        if self.disk.as_mut().is_some_and(|disk| disk.noted.insert(path.to_owned())) {
            self.note(name).keep(path);
        }
    }

    /// `kept` is how it went in memory, which has limits of its own.
    fn write(
        &mut self,
        format: Format,
        path: Option<&Path>,
        data: &[u8],
        kept: Result<(), String>,
    ) -> Result<(), String> {
        let Some((disk, path)) = self.disk.as_mut().zip(path) else {
            self.dropped.borrow_mut().insert(format.area());
            return kept;
        };
        kept.and_then(|()| disk.write(format, path, data)).inspect_err(|cause| writer::refuse(path, cause))
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        writer::flush();
    }
}

impl Disk {
    /// A file that is damaged is set aside under another name.
    fn read(&mut self, format: Format, path: &Path) -> Option<Vec<u8>> {
        if let Some(data) = writer::pending(path) {
            return Some(data);
        }
        if output::is_stream(path) {
            return None;
        }
        let (cause, aside) = match files::read(path).map(|bytes| format.decode(&bytes)) {
            Ok(Ok(data)) => return Some(data),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return None;
            }
            Err(error) => (error.to_string(), None),
            Ok(Err(damage)) => (damage, files::set_aside(path)),
        };
        let shown = path.display();
        match aside {
            Some(aside) => report::notice(&format!("{shown} is damaged ({cause}); it is kept as {}", aside.display())),
            None if self.untouchable.insert(path.to_owned()) => {
                report::notice(&format!("cannot read {shown}: {cause}"))
            }
            None => {}
        }
        None
    }

    /// A run keeps its first copy of a save and its latest, as rewinding may ask for any number.
    fn keep_copy(&mut self, path: &Path, save: &Save) -> Result<(), String> {
        let copies = self.copies.entry(path.to_owned()).or_default();
        let mut names = (1..).map(|number| path.with_added_extension(format!("before-load-{number}")));
        let new = names.find(|name| !name.exists()).filter(|_| copies.len() < 2);
        let copy = new.as_ref().or(copies.last()).expect("there is a new name or an old one").clone();
        let text = p8d::write(save);
        let kept = self.folder.reserve(Area::CartData, &copy, |_| text.len() as u64).and_then(|()| {
            fs::create_dir_all(files::folder_of(&copy))?;
            fs::write(&copy, text)
        });
        kept.map_err(|cause| format!("it is from after the state, and cannot be copied first: {cause}"))?;
        if copies.is_empty() {
            report::notice(&format!("the game is saving over later progress, which is kept as {}", copy.display()));
        }
        copies.extend(new);
        Ok(())
    }

    fn remember(&mut self, path: PathBuf, data: &[u8]) {
        if self.known.len() < MOST_KNOWN || self.known.contains_key(&path) {
            self.known.insert(path, data.to_vec());
        }
    }

    fn write(&mut self, format: Format, path: &Path, data: &[u8]) -> Result<(), String> {
        if self.untouchable.contains(path) {
            return Err(format!("{} is in the way", path.display()));
        }
        let size = format.encode(data).len() as u64;
        self.folder.reserve(format.area(), path, |_| size).map_err(|cause| cause.to_string())?;
        writer::write(path.to_owned(), format, self.known.get(path).map(Vec::as_slice), data);
        self.remember(path.to_owned(), data);
        Ok(())
    }
}

impl Storage for Saves {
    fn read_save(&mut self, id: &str) -> Option<Box<Save>> {
        self.memory.read_save(id).or_else(|| {
            let (path, disk) = (self.save_path(id)?, self.disk.as_mut()?);
            let found = disk.read(Format::Save, &path);
            disk.remember(path, found.as_deref().unwrap_or(&[0; CART_DATA_SIZE]));
            found?.try_into().ok()
        })
    }

    fn write_save(&mut self, id: &str, save: &Save) -> Result<(), String> {
        let kept = self.memory.write_save(id, save);
        self.write(Format::Save, self.save_path(id).as_deref(), save, kept)
    }

    fn stored_name(&self, name: &str) -> String {
        self.library.carts().map_or_else(|_| name.to_owned(), |carts| carts.usual_name(name))
    }

    fn keep_copy(&mut self, id: &str, expected: &Save) -> Result<(), String> {
        let real = self.read_save(id).filter(|real| **real != *expected);
        let Some((real, (path, disk))) = real.zip(self.save_path(id).zip(self.disk.as_mut())) else { return Ok(()) };
        disk.keep_copy(&path, &real)
    }

    fn read_cart(&mut self, name: &str) -> Result<Cart, String> {
        self.library.cart(name)
    }

    fn read_stored(&mut self, name: &str) -> Option<Box<Rom>> {
        self.memory.read_stored(&self.stored_name(name)).or_else(|| {
            let path = self.stored_path(name)?;
            let sought = &mut self.disk.as_mut()?.sought;
            if sought.len() < MOST_KNOWN && sought.insert(path.clone()) && !path.exists() {
                self.note(name).adopt(&path);
            }
            let disk = self.disk.as_mut()?;
            let Some(found) = disk.read(Format::StoredCart, &path) else {
                disk.remember(path, &self.library.cart(name).map_or(Box::new([0; ROM_SIZE]), |cart| cart.rom)[..]);
                return None;
            };
            disk.remember(path.clone(), &found);
            self.keep_note(name, &path);
            found.try_into().ok()
        })
    }

    fn write_stored(&mut self, name: &str, rom: &Rom) -> Result<(), String> {
        let (kept, path) = (self.memory.write_stored(&self.stored_name(name), rom), self.stored_path(name));
        self.write(Format::StoredCart, path.as_deref(), rom, kept)?;
        path.inspect(|path| self.keep_note(name, path));
        Ok(())
    }

    fn write_log(&mut self, name: &str, line: &str, overwrite: bool) -> Result<(), String> {
        let Some(Disk { folder, .. }) = &mut self.disk else {
            self.dropped.borrow_mut().insert(Area::Logs);
            return Ok(());
        };
        // The extension is always ours, so that a cart cannot leave a script to be opened by mistake.
        let path = folder.path(Area::Logs, name.trim_end_matches(".p8l").as_bytes(), ".p8l");
        let line = format!("{}\n", report::harmless(line));
        let file = folder
            .reserve(Area::Logs, &path, |old| line.len() as u64 + if overwrite { 0 } else { old })
            .and_then(|()| {
                fs::create_dir_all(files::folder_of(&path))?;
                fs::File::options().create(true).write(true).append(!overwrite).truncate(overwrite).open(&path)
            });
        let written = file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(|cause| cause.to_string());
        written.inspect_err(|cause| writer::refuse(&path, cause))
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.library.list(folder)
    }
}
