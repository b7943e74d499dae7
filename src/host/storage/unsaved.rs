//! The editor's work that is not in the cart yet, kept in the data folder so that it outlives a crash or a kill.
//!
//! A file is [`HEADING`] and then two .p8 files with no code: the art as it was saved, and as it is.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use super::saves::{Area, DataFolder};
use super::{files, output};
use crate::cart::{Art, Cart};

const HEADING: &str = "bonk8 unsaved work, version 1\n";
const CART_START: &str = "pico-8 cartridge";

#[derive(Clone, PartialEq, Eq)]
pub struct Work {
    pub saved: Art,
    pub edited: Art,
}

impl Work {
    pub fn to_bytes(&self) -> Vec<u8> {
        let text = |art: &Art| {
            let mut cart = Cart::default();
            art.put_in(&mut cart);
            cart.to_p8().expect("a cart with no code is written")
        };
        [HEADING.into(), text(&self.saved), text(&self.edited)].concat()
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        let text = String::from_utf8_lossy(&files::read(path)?).into_owned();
        let carts = text.strip_prefix(HEADING).and_then(|carts| Some(carts.split_at(carts.rfind(CART_START)?)));
        let (saved, edited) = carts.ok_or_else(|| io::Error::other("it is damaged, or from a later bonk8"))?;
        let art = |text: &str| Cart::read_alone("", text.as_bytes()).map(|cart| Art::of(&cart));
        let art = |text| art(text).map_err(|error| io::Error::other(error.problem.to_string()));
        Ok(Self { saved: art(saved)?, edited: art(edited)? })
    }

    /// What `art` would be with these changes.
    pub fn applied_to(&self, art: &Art) -> Art {
        art.with_changes(&self.saved, &self.edited)
    }
}

/// One editor's place for one cart.
pub struct Refuge {
    path: PathBuf,
    /// Tells another editor of the same cart that this work has not been left behind.
    _lock: File,
    /// What the file holds, or soon will.
    kept: Option<Work>,
    writing: Option<JoinHandle<io::Result<()>>>,
}

impl Refuge {
    pub fn open(data: &DataFolder, cart: &Path) -> io::Result<Self> {
        let name = cart.file_name().unwrap_or_default().as_encoded_bytes();
        let checksum = crc32fast::hash(cart.canonicalize()?.as_os_str().as_encoded_bytes());
        let mut editors = 0;
        loop {
            let path = data.path(Area::Unsaved, name, &format!("-{checksum:08x}-{editors}.txt"));
            fs::create_dir_all(files::folder_of(&path))?;
            let lock = File::options().write(true).create(true).truncate(false).open(path.with_extension("lock"))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => editors += 1,
                _ => return Ok(Self { path, _lock: lock, kept: None, writing: None }),
            }
        }
    }

    /// What an earlier editor left. A file that cannot be read is set aside, and the error says where.
    pub fn recover(&mut self) -> Result<Option<&Work>, String> {
        match Work::read(&self.path) {
            Ok(work) => Ok(Some(self.kept.insert(work))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => {
                let aside = files::set_aside(&self.path).unwrap_or_else(|| self.path.clone());
                Err(format!("cannot bring back the unsaved work in {}: {cause}", aside.display()))
            }
        }
    }

    /// Starts to bring the file up to date, unless an earlier write is still going. The error is that write's.
    pub fn keep(&mut self, work: Option<Work>) -> io::Result<()> {
        if self.writing.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return Ok(());
        }
        self.wait()?;
        if work != self.kept {
            self.kept.clone_from(&work);
            let path = self.path.clone();
            let write =
                move || work.map_or_else(|| fs::remove_file(&path), |work| output::write(&path, &work.to_bytes()));
            self.writing = Some(thread::spawn(write));
        }
        Ok(())
    }

    /// For the editor's end.
    pub fn close(mut self, work: Option<Work>) -> io::Result<()> {
        let _ = self.wait();
        self.keep(work)?;
        self.wait()
    }

    fn wait(&mut self) -> io::Result<()> {
        match self.writing.take().and_then(|thread| thread.join().ok()) {
            Some(Err(cause)) if cause.kind() != io::ErrorKind::NotFound => {
                // What differs from any work, so that it is tried again.
                self.kept.iter_mut().for_each(|work| work.edited = work.saved.clone());
                Err(cause)
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_version_is_read() {
        let work = Work::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kept/unsaved-1.txt")).unwrap();
        assert_eq!((work.saved.data[0], work.edited.data[0], work.edited.hitboxes.is_empty()), (0x11, 0x18, false));
    }

    #[test]
    fn work_is_found_by_the_next_editor_and_not_by_one_that_runs_beside_it() {
        let root = tempfile::tempdir().unwrap();
        let (data, cart) = (DataFolder::new(Some(root.path())), root.path().join("game.p8"));
        fs::write(&cart, "").unwrap();
        let mut work = Work { saved: Art::of(&Cart::default()), edited: Art::of(&Cart::default()) };
        work.edited.data[0x3200] = 9;
        let mut first = Refuge::open(&data, &cart).unwrap();
        first.keep(Some(work.clone())).and_then(|()| first.wait()).unwrap();
        assert!(Refuge::open(&data, &cart).unwrap().recover().unwrap().is_none());
        drop(first);
        let mut next = Refuge::open(&data, &cart).unwrap();
        assert!(next.recover().unwrap() == Some(&work));
        next.close(None).unwrap();
        assert!(Refuge::open(&data, &cart).unwrap().recover().unwrap().is_none());
    }
}
