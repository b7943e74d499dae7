//! A game's carts on disk, or packed in the program.

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::cart::{Cart, CartError, Problem};
use crate::host::storage::bundle::Carts;
use crate::host::storage::files::{self, Disk};
use crate::player::library::{GameCarts, MAX_ARCHIVE_SIZE, MemoryTree, Tree, is_archive, names};
use crate::spec::p8scii;

#[derive(Clone)]
pub enum Origin {
    /// A cart, a zip file or a playlist.
    File(PathBuf),
    /// Inside the program. There is at least one.
    Packed(Carts),
}

pub struct Library {
    origin: Origin,
    carts: OnceCell<GameCarts>,
    files_read: Rc<RefCell<Vec<PathBuf>>>,
}

impl Library {
    pub fn new(origin: Origin) -> Self {
        Self { origin, carts: OnceCell::new(), files_read: Rc::default() }
    }

    /// The first cart's file name, without its extension.
    pub fn name(&self) -> String {
        match (self.carts(), &self.origin) {
            (Err(_), Origin::File(path)) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            (carts, _) => carts.map(GameCarts::name).unwrap_or_default(),
        }
    }

    /// The comment on the first cart's first line, or else its name.
    pub fn title(&self) -> String {
        let title = self.first().ok().map(|cart| p8scii::to_unicode(&cart.title().0));
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| self.name())
    }

    /// What tells this game from others of the same name.
    pub fn home(&self) -> String {
        let Origin::File(path) = &self.origin else { return self.name() };
        let is_zip = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("zip"));
        let home = if is_zip { path } else { files::folder_of(path) };
        home.canonicalize().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The files that were looked for since the last call.
    pub fn take_files_read(&self) -> Vec<PathBuf> {
        self.files_read.take()
    }

    /// Counts another file among those.
    #[cfg(feature = "window")]
    pub fn note_as_read(&self, path: &Path) {
        self.files_read.borrow_mut().push(path.to_owned());
    }

    pub fn first(&self) -> Result<Cart, CartError> {
        self.carts()?.first()
    }

    /// See [`GameCarts::cart`].
    pub fn cart(&self, name: &str) -> Result<Cart, String> {
        self.carts().map_err(|error| error.to_string())?.cart(name)
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        self.carts().map_or(Vec::new(), |carts| carts.list(folder))
    }

    pub fn carts(&self) -> Result<&GameCarts, CartError> {
        if let Some(carts) = self.carts.get() {
            return Ok(carts);
        }
        let carts = match &self.origin {
            Origin::Packed(carts) => GameCarts::new(Box::new(MemoryTree::from_iter(carts.clone())), &carts[0].0),
            Origin::File(path) => self.open(path)?,
        };
        Ok(self.carts.get_or_init(|| carts))
    }

    fn open(&self, path: &Path) -> Result<GameCarts, CartError> {
        let tree = Folder { opened: path.to_owned(), files_read: self.files_read.clone() };
        let (name, shown) = (tree.opened_name(), path.to_string_lossy());
        let mut start = [0; 4];
        if path.is_file()
            && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && is_archive(&start)
        {
            tree.note(vec![path.to_owned()]);
            let bytes = files::read_at_most(path, MAX_ARCHIVE_SIZE);
            GameCarts::from_archive(
                &shown,
                bytes.map_err(|cause| CartError::in_file(&shown, Problem::Unreadable(cause)))?,
            )
        } else if names::is_playlist(&name) {
            GameCarts::open(Box::new(tree), &name)
        } else {
            Ok(GameCarts::new(Box::new(tree), &name))
        }
    }
}

/// The folder of the file that the person opened.
struct Folder {
    opened: PathBuf,
    files_read: Rc<RefCell<Vec<PathBuf>>>,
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

    fn note(&self, mut paths: Vec<PathBuf>) {
        let mut files_read = self.files_read.borrow_mut();
        paths.retain(|path| !files_read.contains(path));
        files_read.extend(paths);
    }
}

impl Tree for Folder {
    fn name(&self) -> Option<String> {
        let folder = files::folder_of(&self.opened).canonicalize().unwrap_or_default();
        Some(folder.file_name().unwrap_or_default().to_string_lossy().into_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.locate(folder).and_then(|folder| fs::read_dir(files::or_current(&folder)));
        let name = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let is_folder = !entry.file_type().ok()?.is_file() && entry.path().is_dir();
            Some(if is_folder { name + "/" } else { name })
        };
        entries.into_iter().flatten().flatten().filter_map(name).collect()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.locate(path)?;
        self.note(vec![path.clone()]);
        files::read(&path)
    }

    /// Includes may come from outside the folder.
    fn load(&self, path: &str) -> Result<Cart, CartError> {
        let found = self.locate(path).map_err(|cause| CartError::in_file(path, Problem::Unreadable(cause)))?;
        let mut disk = Disk::default();
        let cart = disk.load_cart(&found);
        self.note(disk.asked_for);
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
        assert_eq!(library.list(""), ["Levels/", "main.p8"]);
        assert_eq!(library.list(".."), [""; 0]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(at("outside.p8"), at("game/link.p8")).unwrap();
        for name in ["../outside.p8", at("outside.p8").to_str().unwrap(), "link.p8", "diary.txt"] {
            assert_eq!(code(name), None, "{name}");
        }
    }
}
