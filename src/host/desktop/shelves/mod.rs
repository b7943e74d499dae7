//! A folder of carts as a shelf.

mod titles;

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use titles::TitleReader;

use super::source::CartSource;
use crate::cart::{self, Cart};
use crate::host::launch::Launch;
use crate::host::storage::library::{Library, Origin};
use crate::library::names;
use crate::player::{Folders, Source, Title};

pub struct FolderShelf {
    root: PathBuf,
    launch: Rc<Launch>,
    home: String,
    titles: TitleReader,
    /// Where the paths lead that have a name that is not Unicode.
    odd_paths: HashMap<String, PathBuf>,
}

impl FolderShelf {
    pub fn new(root: &Path, launch: Rc<Launch>) -> Self {
        let (data, home) = (launch.data_folder(), root.canonicalize().unwrap_or(root.to_owned()));
        let home = home.to_string_lossy();
        let index = data.root().join(format!("titles/{:08x}.txt", crc32fast::hash(home.as_bytes())));
        let home = if cfg!(windows) { home.trim_start_matches(r"\\?\").replace('\\', "/") } else { home.into_owned() };
        Self {
            root: root.to_owned(),
            home: format!("{}/", home.trim_end_matches('/')),
            titles: TitleReader::start(root.to_owned(), index),
            launch,
            odd_paths: HashMap::new(),
        }
    }

    fn locate(&self, path: &str) -> PathBuf {
        let mut found = self.root.clone();
        let mut so_far = String::new();
        for name in path.split_inclusive('/') {
            so_far += name;
            found = self.odd_paths.get(&so_far).cloned().unwrap_or_else(|| found.join(name.trim_end_matches('/')));
        }
        found
    }
}

impl Folders for FolderShelf {
    fn home(&self) -> String {
        self.home.clone()
    }

    fn has(&self, path: &str) -> bool {
        self.locate(path).exists()
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let found = fs::read_dir(self.locate(folder))?;
        let name = |entry: fs::DirEntry| {
            let name = name_on_shelf(&entry)?;
            if entry.file_name().to_str().is_none() {
                self.odd_paths.insert(format!("{folder}{name}"), entry.path());
            }
            Some(name)
        };
        Ok(found.flatten().filter_map(name).collect())
    }

    fn take_titles(&mut self) -> (Vec<Title>, bool) {
        self.titles.take()
    }

    fn peek(&mut self, path: &str) -> Option<Cart> {
        first_cart(self.locate(path))
    }

    fn open(&mut self, path: &str) -> Box<dyn Source> {
        Box::new(CartSource::new(Origin::File(self.locate(path)), self.launch.clone()))
    }
}

fn first_cart(path: PathBuf) -> Option<Cart> {
    Library::new(Origin::File(path)).first().ok()
}

/// With a slash after a folder's, and none for what is neither a folder nor a game.
fn name_on_shelf(entry: &fs::DirEntry) -> Option<String> {
    let (name, kind) = (entry.file_name().to_string_lossy().into_owned(), entry.file_type().ok()?);
    if name.starts_with('.') {
        None
    } else if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
        Some(name + "/")
    } else {
        let is_picture = name.to_ascii_lowercase().ends_with(".png");
        (names::is_game(&name) || (is_picture && has_a_carts_size(&entry.path()))).then_some(name)
    }
}

/// Tells a cart that is called `x.png` from a screenshot, by the size in the picture's header.
fn has_a_carts_size(path: &Path) -> bool {
    let (mut header, (width, height)) = ([0; 24], cart::PICTURE_SIZE);
    path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header[16..] == [width.to_be_bytes(), height.to_be_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_are_listed_and_titled() {
        let (root, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::create_dir(root.path().join("more")).unwrap();
        for name in ["B.P8", "notes.txt", ".hidden.p8", "more/c.p8"] {
            fs::write(root.path().join(name), format!("-- {name}")).unwrap();
        }
        let cart = Cart::read_alone("x.lua", b"-- ex").unwrap();
        fs::write(root.path().join("x.png"), cart.to_png(image::RgbaImage::new(160, 205)).unwrap()).unwrap();
        image::RgbImage::new(128, 128).save(root.path().join("screenshot.png")).unwrap();
        let open = |folder: &str| {
            let launch = Launch { data_dir: Some(data.path().to_owned()), ..Launch::default() };
            FolderShelf::new(&root.path().join(folder), Rc::new(launch))
        };
        let titles = |mut shelf: FolderShelf| {
            let mut titles = Vec::new();
            while let (more, has_more) = shelf.take_titles()
                && (has_more || !more.is_empty())
            {
                titles.extend(more.into_iter().map(|it| String::from_utf8(it.title).unwrap()));
            }
            titles.sort();
            titles
        };

        let mut shelf = open("");
        let mut names = shelf.list("").unwrap();
        names.sort();
        assert_eq!(names, ["B.P8", "more/", "x.png"]);
        assert_eq!(["more/c.p8", "gone.p8"].map(|path| shelf.has(path)), [true, false]);
        assert_eq!(titles(shelf), ["B.P8", "ex", "more/c.p8"]);
        fs::write(root.path().join("B.P8"), "-- a new title").unwrap();
        assert_eq!(titles(open("")), ["a new title", "ex", "more/c.p8"]);
        // So a mark that is made on one shelf shows on the shelves of the folders above and below.
        assert_eq!(open("more").home(), open("").home() + "more/");
    }
}
