//! A game's carts on disk, or packed in the program.

use std::cell::OnceCell;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::cart::{Cart, CartError, Problem};
use crate::host::storage::files::{self, Disk};
use crate::library::{GameCarts, MAX_ARCHIVE_SIZE, MemoryTree, MissingCart, Tree, is_archive, names};
use crate::saves::Place;
use crate::spec::p8scii;

/// Where a game is.
#[derive(Clone)]
pub enum Origin {
    /// A cart, a zip file or a playlist.
    File(PathBuf),
    /// Files inside the program, each with its name. There is at least one, and the first starts.
    Packed(Vec<(String, Vec<u8>)>),
}

/// A game's carts, which are read when they are first asked for.
pub struct Library {
    origin: Origin,
    carts: OnceCell<Arc<GameCarts>>,
    files_read: FilesRead,
}

/// The files that have been looked for, found or not.
#[derive(Clone, Default)]
struct FilesRead(Arc<Mutex<Vec<PathBuf>>>);

impl FilesRead {
    fn paths(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, mut paths: Vec<PathBuf>) {
        let mut known = self.paths();
        paths.retain(|path| !known.contains(path));
        known.extend(paths);
    }
}

impl Library {
    pub fn new(origin: Origin) -> Self {
        Self { origin, carts: OnceCell::new(), files_read: FilesRead::default() }
    }

    /// The first cart's file name, without its extension.
    pub fn name(&self) -> String {
        match (self.carts(), &self.origin) {
            (Err(_), Origin::File(path)) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            (carts, _) => carts.map(|carts| carts.name()).unwrap_or_default(),
        }
    }

    /// The comment on the first cart's first line, or else its name.
    pub fn title(&self) -> String {
        let title = self.first().ok().map(|cart| p8scii::to_unicode(&cart.title().0));
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| self.name())
    }

    /// A game that is packed in the program has none.
    pub fn place(&self) -> Option<Place> {
        let Origin::File(path) = &self.origin else { return None };
        let text = |path: &Path| path.to_string_lossy().into_owned();
        if let Some((zip, inner)) = inside_zip(path) {
            return Some(Place { path: format!("{}#{inner}", text(&zip.canonicalize().ok()?)), folder: None });
        } else if path.extension().is_some_and(|found| found.eq_ignore_ascii_case("zip")) {
            return Some(Place { path: text(&path.canonicalize().ok()?), folder: None });
        }
        let folder = files::folder_of(path).canonicalize().ok()?;
        Some(Place { path: text(&folder.join(path.file_name()?)), folder: Some(text(&folder)) })
    }

    /// The files that were looked for since the previous call.
    pub fn take_files_read(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.files_read.paths())
    }

    pub fn first(&self) -> Result<Cart, CartError> {
        self.carts()?.first()
    }

    /// See [`GameCarts::cart`].
    pub fn cart(&self, name: &str) -> Result<Cart, MissingCart> {
        self.carts().map_err(|error| MissingCart::Unreadable(error.to_string()))?.cart(name)
    }

    pub fn carts(&self) -> Result<&Arc<GameCarts>, CartError> {
        if let Some(carts) = self.carts.get() {
            return Ok(carts);
        }
        let carts = match &self.origin {
            Origin::Packed(carts) => GameCarts::new(Box::new(MemoryTree::from_iter(carts.clone())), &carts[0].0),
            Origin::File(path) => self.open(path)?,
        };
        Ok(self.carts.get_or_init(|| Arc::new(carts)))
    }

    fn open(&self, path: &Path) -> Result<GameCarts, CartError> {
        if let Some((zip, inner)) = inside_zip(path) {
            let (shown, bytes) = self.read_zip(&zip)?;
            return GameCarts::from_file_in_archive(&shown, bytes, &inner);
        }
        let tree = Folder { opened: path.to_owned(), files_read: self.files_read.clone() };
        let name = tree.opened_name();
        let mut start = [0; 4];
        if path.is_file()
            && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && is_archive(&start)
        {
            let (shown, bytes) = self.read_zip(path)?;
            GameCarts::from_archive(&shown, bytes)
        } else if names::is_playlist(&name) {
            GameCarts::open(Box::new(tree), &name)
        } else {
            Ok(GameCarts::new(Box::new(tree), &name))
        }
    }

    /// Gives its name too, for messages.
    fn read_zip(&self, path: &Path) -> Result<(String, Vec<u8>), CartError> {
        self.files_read.add(vec![path.to_owned()]);
        let (shown, bytes) = (path.to_string_lossy().into_owned(), files::read_at_most(path, MAX_ARCHIVE_SIZE));
        bytes.map_err(|cause| CartError::in_file(&shown, Problem::Unreadable(cause))).map(|bytes| (shown, bytes))
    }
}

/// RetroArch's name for a file in a zip file is `game.zip#cart.p8`.
fn inside_zip(path: &Path) -> Option<(PathBuf, String)> {
    let text = path.to_str()?;
    let (zip, inner) = text.split_at(text.to_ascii_lowercase().rfind(".zip#")? + ".zip".len());
    (!path.exists()).then(|| (zip.into(), inner[1..].to_owned()))
}

/// The folder of the file that the person opened.
struct Folder {
    opened: PathBuf,
    files_read: FilesRead,
}

impl Folder {
    fn opened_name(&self) -> String {
        self.opened.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Where `path` is, if with every link followed that is in or below the folder. The opened file may be anywhere.
    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        if path == self.opened_name() {
            return Ok(self.opened.clone());
        }
        let top = self.opened.parent().unwrap_or(Path::new(""));
        let found = path.split_terminator('/').fold(top.to_owned(), |found, name| found.join(name));
        let is_inside = files::or_current(&found).canonicalize()?.starts_with(files::or_current(top).canonicalize()?);
        is_inside.then_some(found).ok_or_else(|| io::Error::other("it is a link out of the game's folder"))
    }
}

impl Tree for Folder {
    fn name(&self) -> Option<String> {
        let folder = files::folder_of(&self.opened).canonicalize().unwrap_or_default();
        Some(folder.file_name().unwrap_or_default().to_string_lossy().into_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.locate(folder).map(|folder| files::names_in(&folder)).unwrap_or_default()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.locate(path)?;
        self.files_read.add(vec![path.clone()]);
        files::read(&path)
    }

    /// Includes may come from outside the folder.
    fn load(&self, path: &str) -> Result<Cart, CartError> {
        let found = self.locate(path).map_err(|cause| CartError::in_file(path, Problem::Unreadable(cause)))?;
        let mut disk = Disk::default();
        let cart = disk.load_cart(&found);
        self.files_read.add(disk.asked_for);
        cart
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_reaches_only_carts_in_or_below_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        fs::create_dir_all(at("game/Levels")).unwrap();
        for name in ["game/main.p8", "game/Levels/One.p8.png", "game/diary.txt", "outside.p8"] {
            fs::write(at(name), name).unwrap();
        }
        let library = Library::new(Origin::File(at("game/main.p8")));
        let code = |name: &str| library.cart(name).ok().map(|cart| cart.code.text().to_vec());
        for name in ["levels/one", "LEVELS\\one.p8", "./Levels/../Levels/One.p8.png"] {
            assert_eq!(code(name).unwrap(), b"game/Levels/One.p8.png");
        }
        assert_eq!(library.carts().unwrap().list(""), ["Levels/", "main.p8"]);
        assert_eq!(library.carts().unwrap().list(".."), [""; 0]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(at("outside.p8"), at("game/link.p8")).unwrap();
        for name in ["../outside.p8", at("outside.p8").to_str().unwrap(), "link.p8", "diary.txt"] {
            assert_eq!(code(name), None, "{name}");
        }
    }
}
