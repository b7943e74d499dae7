//! The editor's work on a cart, kept in the data folder. Unsaved work thus outlives a crash or a kill, and saved work
//! outlives another program that writes its older copy of the cart.
//!
//! A file is a heading and then two .p8 files with no code: the art before the work, and after it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use super::data_folder::{Area, DataFolder};
use super::{files, output};
use crate::cart::{Art, Cart, Work};

const UNSAVED_HEADING: &str = "bonk8 unsaved work, version 1\n";
const SAVED_HEADING: &str = "bonk8 saved work, version 1\n";
const CART_START: &str = "pico-8 cartridge";
const DAMAGED: &str = "it is damaged, or from a later bonk8";

fn write(path: &Path, heading: &str, work: &Work) -> io::Result<()> {
    output::write(path, &[heading.into(), text_of(work)].concat())
}

fn read(path: &Path, heading: &str) -> io::Result<Work> {
    work_in(String::from_utf8_lossy(&files::read(path)?).strip_prefix(heading).ok_or(io::Error::other(DAMAGED))?)
}

pub fn text_of(work: &Work) -> Vec<u8> {
    let text = |art: &Art| {
        let mut cart = Cart::default();
        art.put_in(&mut cart);
        cart.to_p8().expect("a cart with no code is written")
    };
    [text(&work.before), text(&work.after)].concat()
}

pub fn work_in(text: &str) -> io::Result<Work> {
    let (before, after) = text.split_at(text.rfind(CART_START).ok_or(io::Error::other(DAMAGED))?);
    let art = |text: &str| Cart::read_alone("", text.as_bytes()).map(|cart| Art::of(&cart));
    let art = |text| art(text).map_err(|error| io::Error::other(error.problem.to_string()));
    Ok(Work { before: art(before)?, after: art(after)? })
}

/// One editor's files for one cart.
pub struct Backups {
    pub unsaved: Backup,
    pub saved: Backup,
    /// Tells another editor of the same cart that this work has not been left behind.
    _lock: File,
}

impl Backups {
    pub fn open(data: &DataFolder, cart: &Path) -> io::Result<Self> {
        let name = cart.file_name().unwrap_or_default().as_encoded_bytes();
        let checksum = crc32fast::hash(cart.canonicalize()?.as_os_str().as_encoded_bytes());
        let mut editors = 0;
        loop {
            let path = data.path(Area::Unsaved, name, &format!("-{checksum:08x}-{editors}.txt"));
            fs::create_dir_all(files::folder_of(&path))?;
            let lock = File::options().write(true).create(true).truncate(false).open(path.with_extension("lock"))?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                editors += 1;
            } else {
                let saved = Backup::new(path.with_extension("saved"), SAVED_HEADING);
                return Ok(Self { unsaved: Backup::new(path, UNSAVED_HEADING), saved, _lock: lock });
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot bring back the work in {}: {cause}", path.display())]
pub struct Unreadable {
    /// Where the file has been set aside.
    path: PathBuf,
    cause: io::Error,
}

/// A file that follows some work, and is there only while that changes something.
pub struct Backup {
    path: PathBuf,
    heading: &'static str,
    /// What the file holds, or soon will.
    kept: Option<Work>,
    writing: Option<JoinHandle<io::Result<()>>>,
    has_failed: bool,
}

impl Backup {
    fn new(path: PathBuf, heading: &'static str) -> Self {
        Self { path, heading, kept: None, writing: None, has_failed: false }
    }

    /// What an earlier editor left.
    pub fn recover(&mut self) -> Result<Option<&Work>, Unreadable> {
        match read(&self.path, self.heading) {
            Ok(work) => Ok(Some(self.kept.insert(work))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => {
                Err(Unreadable { path: files::set_aside(&self.path).unwrap_or_else(|| self.path.clone()), cause })
            }
        }
    }

    /// Starts to bring the file up to date, unless an earlier write is still going. The error is that write's.
    pub fn keep(&mut self, work: &Work) -> io::Result<()> {
        if self.writing.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return Ok(());
        }
        self.wait()?;
        let work = Some(work).filter(|work| !work.is_none());
        if std::mem::take(&mut self.has_failed) || work != self.kept.as_ref() {
            self.kept = work.cloned();
            let (path, heading, work) = (self.path.clone(), self.heading, work.cloned());
            self.writing = Some(thread::spawn(move || match work {
                Some(work) => write(&path, heading, &work),
                None => fs::remove_file(&path),
            }));
        }
        Ok(())
    }

    /// Brings the file up to date, and waits until it is.
    pub fn keep_now(&mut self, work: &Work) -> io::Result<()> {
        // A write that has failed is tried again here, so its error is out of date.
        let _ = self.wait();
        self.keep(work)?;
        self.wait()
    }

    fn wait(&mut self) -> io::Result<()> {
        match self.writing.take().and_then(|thread| thread.join().ok()) {
            Some(Err(cause)) if cause.kind() != io::ErrorKind::NotFound => {
                self.has_failed = true;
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
    fn the_first_versions_are_read() {
        for (name, heading) in [("unsaved-1.txt", UNSAVED_HEADING), ("saved-work-1.txt", SAVED_HEADING)] {
            let work = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kept").join(name), heading).unwrap();
            assert_eq!((work.before.data[0], work.after.data[0], work.after.hitboxes.is_empty()), (0x11, 0x18, false));
        }
    }

    #[test]
    fn work_is_found_by_the_next_editor_and_not_by_one_that_runs_beside_it() {
        let root = tempfile::tempdir().unwrap();
        let (data, cart) = (DataFolder::new(Some(root.path())), root.path().join("game.p8"));
        fs::write(&cart, "").unwrap();
        let open = || Backups::open(&data, &cart).unwrap();
        let mut work = Work::none(&Art::of(&Cart::default()));
        work.after.data[0x3200] = 9;
        let mut first = open();
        first.unsaved.keep_now(&work).unwrap();
        assert!(open().unsaved.recover().unwrap().is_none());
        drop(first);
        let mut next = open();
        assert!(next.unsaved.recover().unwrap() == Some(&work) && next.saved.recover().unwrap().is_none());
        next.unsaved.keep_now(&Work::none(&work.after)).unwrap();
        drop(next);
        assert!(open().unsaved.recover().unwrap().is_none());
    }
}
