//! The console's [`Storage`]: other carts from a [`Library`], and saves in the data folder or only in memory.

mod folder;
mod p8d;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use folder::{Area, DataFolder};
use writer::Writer;

use crate::cart::{self, Cart};
use crate::console::{MemoryStorage, Save, Storage};
use crate::host::report;
use crate::host::storage::files;
use crate::host::storage::library::Library;
use crate::spec::memory::Rom;

pub struct Saves {
    library: Rc<Library>,
    /// All that was written in this run, which may not have reached the disk yet.
    memory: MemoryStorage,
    disk: Option<Disk>,
}

struct Disk {
    folder: DataFolder,
    writer: Writer,
    /// Files that could be neither read nor set aside. They are left as they are.
    untouchable: HashSet<PathBuf>,
}

impl Saves {
    /// With no `folder`, nothing outlasts the run.
    pub fn new(library: Rc<Library>, folder: Option<DataFolder>) -> Self {
        let disk = folder.map(|folder| Disk { folder, writer: Writer::default(), untouchable: HashSet::new() });
        Self { library, memory: MemoryStorage::default(), disk }
    }

    /// One name for a cart, however the game spells it.
    fn stored_name(&self, name: &str) -> String {
        let name = if name.is_empty() { self.library.name() } else { name.replace('\\', "/") };
        cart::stem(name.trim_start_matches("./")).to_lowercase()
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

    fn write(&mut self, area: Area, path: Option<PathBuf>, bytes: impl FnOnce() -> Vec<u8>) -> Result<(), String> {
        let Some((disk, path)) = self.disk.as_mut().zip(path) else { return Ok(()) };
        if disk.untouchable.contains(&path) {
            return Err(format!("{} is in the way", path.display()));
        }
        let bytes = bytes();
        disk.folder
            .reserve(area, &path, |_| bytes.len() as u64)
            .map_err(|cause| format!("{}: {cause}", path.display()))?;
        disk.writer.write(path, bytes);
        Ok(())
    }
}

impl Disk {
    /// A file that `decode` refuses is set aside under another name.
    fn read<T>(&mut self, path: PathBuf, decode: impl FnOnce(&[u8]) -> Result<T, String>) -> Option<T> {
        let (cause, aside) = match files::read(&path).map(|bytes| decode(&bytes)) {
            Ok(Ok(value)) => return Some(value),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return None;
            }
            Err(error) => (error.to_string(), None),
            Ok(Err(damage)) => (damage, set_aside(&path)),
        };
        let shown = path.display().to_string();
        match aside {
            Some(aside) => report::notice(&format!("{shown} is damaged ({cause}); it is kept as {}", aside.display())),
            None if self.untouchable.insert(path) => report::notice(&format!("cannot read {shown}: {cause}")),
            None => {}
        }
        None
    }
}

fn set_aside(path: &Path) -> Option<PathBuf> {
    let aside = (1..).map(|number| path.with_added_extension(format!("damaged-{number}"))).find(|it| !it.exists())?;
    fs::rename(path, &aside).ok().and(Some(aside))
}

impl Storage for Saves {
    fn read_save(&mut self, id: &str) -> Option<Box<Save>> {
        self.memory.read_save(id).or_else(|| {
            let path = self.save_path(id)?;
            self.disk.as_mut()?.read(path, p8d::read).map(Box::new)
        })
    }

    fn write_save(&mut self, id: &str, save: &Save) -> Result<(), String> {
        self.memory.write_save(id, save)?;
        self.write(Area::CartData, self.save_path(id), || p8d::write(save).into_bytes())
    }

    fn read_cart(&mut self, name: &str) -> Result<Cart, String> {
        self.library.cart(name)
    }

    fn read_stored(&mut self, name: &str) -> Option<Box<Rom>> {
        self.memory.read_stored(&self.stored_name(name)).or_else(|| {
            let path = self.stored_path(name)?;
            let decode = |bytes: &[u8]| Cart::read_alone("", bytes).map_err(|error| error.problem.to_string());
            Some(self.disk.as_mut()?.read(path, decode)?.rom)
        })
    }

    fn write_stored(&mut self, name: &str, rom: &Rom) -> Result<(), String> {
        self.memory.write_stored(&self.stored_name(name), rom)?;
        let text = || Cart { rom: Box::new(*rom), ..Cart::default() }.to_p8().expect("a cart with no code is written");
        self.write(Area::StoredCarts, self.stored_path(name), text)
    }

    fn write_log(&mut self, name: &str, line: &str, overwrite: bool) -> Result<(), String> {
        let Some(Disk { folder, .. }) = &mut self.disk else { return Ok(()) };
        // The extension is always ours, so that a cart cannot leave a script to be opened by mistake.
        let path = folder.path(Area::Logs, name.trim_end_matches(".p8l").as_bytes(), ".p8l");
        let line = format!("{}\n", report::harmless(line));
        let written = folder.reserve(Area::Logs, &path, |old| line.len() as u64 + if overwrite { 0 } else { old });
        let file = written.and_then(|()| {
            fs::File::options().create(true).write(true).append(!overwrite).truncate(overwrite).open(&path)
        });
        file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(|cause| cause.to_string())
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.library.list(folder)
    }
}
