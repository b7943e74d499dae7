//! The game's folder, and the front end's folder of saves.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bonk8::front_end::{Cart, CartError, File, Files, GameCarts, Locker, MAX_ARCHIVE_SIZE, MemoryTree, Problem, Tree};

const DEMO: &[u8] = include_bytes!("../../../carts/collide.p8");
/// Frames between two writes to the disk, which may be a slow card.
const WRITE_INTERVAL: u32 = 60;
/// A front end that has run this many frames since it took a state is not running ahead.
const FURTHEST_AHEAD: u32 = 16;

/// The game in a file, or with none the demo.
pub fn open(path: Option<&Path>) -> Result<GameCarts, CartError> {
    let Some(path) = path else {
        return Ok(GameCarts::new(Box::new(MemoryTree::from_iter([("demo.p8".to_owned(), DEMO.to_vec())])), "demo.p8"));
    };
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = Folder(path.parent().unwrap_or(Path::new(".")).to_owned());
    GameCarts::open(Box::new(folder), &path.file_name().unwrap_or_default().to_string_lossy())
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > MAX_ARCHIVE_SIZE as u64 => Err(io::ErrorKind::FileTooLarge.into()),
        _ => fs::read(path),
    }
}

struct Folder(PathBuf);

impl Folder {
    /// No link may lead out of the folder.
    fn inside(&self, path: &str) -> io::Result<PathBuf> {
        let real = self.0.join(path).canonicalize()?;
        if real.starts_with(&self.0) { Ok(real) } else { Err(io::Error::other("it leads out of the game's folder")) }
    }
}

impl Tree for Folder {
    fn name(&self) -> Option<String> {
        Some(self.0.file_name()?.to_string_lossy().into_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.inside(folder).and_then(fs::read_dir).into_iter().flatten().flatten();
        let name = |entry: fs::DirEntry| {
            Some(entry.file_name().into_string().ok()? + if entry.path().is_dir() { "/" } else { "" })
        };
        entries.filter_map(name).collect()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        read(&self.inside(path)?)
    }

    /// Includes may lie above the folder, as they do in real use.
    fn load(&self, path: &str) -> Result<Cart, CartError> {
        let bytes = self.read(path).map_err(|cause| CartError::in_file(path, Problem::Unreadable(cause)))?;
        Cart::read(path, &bytes, &mut &*self)
    }
}

impl Files for &Folder {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        let mut found = self.0.join(beside).with_file_name("");
        // Carts are mostly written where letter case does not matter.
        for part in path.split(['/', '\\']) {
            let names = || fs::read_dir(&found).into_iter().flatten().flatten().map(|entry| entry.file_name());
            let alike = (!found.join(part).exists()).then(|| names().find(|name| name.eq_ignore_ascii_case(part)));
            found.push(alike.flatten().unwrap_or(part.into()));
        }
        let found = found.canonicalize()?;
        let name = found.strip_prefix(&self.0).unwrap_or(&found).to_string_lossy().into_owned();
        Ok(File { bytes: read(&found)?, name })
    }
}

/// What a game saves. It reaches the disk once a second, and not at all if the front end was only running ahead.
#[derive(Default)]
pub struct Saves {
    folder: Option<PathBuf>,
    /// Since the last state was taken, and so undone if the front end goes back to that.
    tentative: RefCell<BTreeMap<String, Vec<u8>>>,
    unwritten: RefCell<BTreeMap<String, Vec<u8>>>,
    frames_since_state: Cell<u32>,
    frames: Cell<u32>,
}

impl Saves {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, frames_since_state: FURTHEST_AHEAD.into(), ..Self::default() }
    }

    pub fn note_state_taken(&self) {
        self.confirm();
        self.frames_since_state.set(0);
    }

    pub fn note_state_loaded(&self) {
        self.tentative.take();
    }

    pub fn end_frame(&self) -> Result<(), String> {
        self.frames_since_state.update(|frames| frames.saturating_add(1));
        self.frames.update(|frames| (frames + 1) % WRITE_INTERVAL);
        if self.frames_since_state.get() > FURTHEST_AHEAD {
            self.confirm();
        }
        if self.frames.get() == 0 { self.write_out() } else { Ok(()) }
    }

    pub fn finish(&self) -> Result<(), String> {
        self.confirm();
        self.write_out()
    }

    fn confirm(&self) {
        self.unwritten.borrow_mut().append(&mut self.tentative.borrow_mut());
    }

    /// What fails stays, for the next try.
    fn write_out(&self) -> Result<(), String> {
        let (Some(folder), mut unwritten) = (&self.folder, self.unwritten.borrow_mut()) else { return Ok(()) };
        let mut outcome = Ok(());
        unwritten.retain(|key, bytes| {
            let path = folder.join(key);
            replace(&path, bytes)
                .map_err(|cause| outcome = Err(format!("cannot write {}: {cause}", path.display())))
                .is_err()
        });
        outcome
    }
}

impl Locker for Saves {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        let waiting = [&self.tentative, &self.unwritten].into_iter().find_map(|saves| saves.borrow().get(key).cloned());
        waiting.or_else(|| read(&self.folder.as_ref()?.join(key)).ok())
    }

    fn put(&self, key: &str, bytes: &[u8]) -> Result<(), String> {
        self.tentative.borrow_mut().insert(key.to_owned(), bytes.to_vec());
        Ok(())
    }
}

/// A handheld may lose its power at any moment, so the old file stays until the new one is whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    draft.persist(path)?;
    Ok(())
}
