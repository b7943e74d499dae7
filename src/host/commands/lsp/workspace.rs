//! The files as the editor has them, and which game each is part of.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::cart::{self, Cart, CartError, File, Files, Problem};
use crate::host::storage::{files, projects};
use crate::spec::p8scii;
use crate::spec::source::Source;
use crate::studio::check::{self, Findings};
use crate::studio::language::{Project, Texts};

/// A cart is looked for in a file's own folder and so many above it.
const FOLDERS_UP: usize = 4;

struct Document {
    uri: String,
    text: String,
}

/// Files are known by their whole paths. A document that is no file is known by its URI.
#[derive(Default)]
pub struct Workspace {
    open: BTreeMap<String, Document>,
    /// The cart that each file was found to be part of.
    carts: HashMap<String, String>,
    /// Of each cart, as of the last open or save: compressing takes ten times as long as all the rest of a check.
    compressed_sizes: RefCell<HashMap<String, usize>>,
}

impl Workspace {
    /// With no text, the document is closed.
    pub fn set(&mut self, uri: &str, text: Option<&str>) {
        let file = file_of(uri);
        let Some(text) = text else { return drop(self.open.remove(&file)) };
        let includes =
            |text: &str| text.lines().filter(|line| line.contains("#include")).map(str::to_owned).collect::<Vec<_>>();
        let old = self.open.insert(file, Document { uri: uri.to_owned(), text: text.to_owned() });
        if old.is_none_or(|old| includes(&old.text) != includes(text)) {
            self.forget_carts();
        }
    }

    pub fn forget_carts(&mut self) {
        self.carts.clear();
        self.compressed_sizes.get_mut().clear();
    }

    pub fn open_files(&self) -> Vec<String> {
        self.open.keys().cloned().collect()
    }

    /// As the editor spells it, if it has the file open.
    pub fn uri(&self, file: &str) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
        self.open.get(file).map(|document| document.uri.clone()).unwrap_or_else(|| {
            let path = if cfg!(windows) { file.replace('\\', "/") } else { file.to_owned() };
            let start = if path.starts_with("//") {
                "file:"
            } else if path.starts_with('/') {
                "file://"
            } else {
                "file:///"
            };
            format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
        })
    }

    /// The cart that includes a file or is tested by it; else the file itself.
    pub fn cart_of(&mut self, file: &str) -> String {
        if let Some(cart) = self.carts.get(file) {
            return cart.clone();
        }
        let path = Path::new(file);
        let near = path.ancestors().skip(1).take(1 + FOLDERS_UP).filter(|_| path.is_absolute() && !is_p8(path));
        let near = near.flat_map(projects::carts_in);
        let mut candidates = near
            .map(|path| name_of(&path))
            .chain(self.open.keys().filter(|it| !is_p8(path) && is_p8(Path::new(it))).cloned());
        let including = candidates.find(|cart| {
            let mut reader = Reader::new(self, true);
            let has_includes =
                reader.bytes(cart).is_ok_and(|bytes| bytes.windows(8).any(|it| it.eq_ignore_ascii_case(b"#include")));
            has_includes && {
                let _ = reader.cart(cart);
                reader.texts.has(file)
            }
        });
        let tested = || {
            let folder = path.parent().filter(|folder| folder.ends_with(projects::TESTS) && !is_p8(path))?;
            projects::carts_in(folder.parent()?).first().map(|cart| name_of(cart))
        };
        let cart = including.or_else(tested).unwrap_or_else(|| file.to_owned());
        self.carts.insert(file.to_owned(), cart.clone());
        cart
    }

    /// What `bonk8 check` finds in a cart, and then in those of its tests that are open.
    pub fn findings(&mut self, cart: &str) -> (Findings, Texts) {
        let members: Vec<_> = self.open_files().into_iter().filter(|file| self.cart_of(file) == cart).collect();
        let mut reader = Reader::new(self, false);
        let read = match reader.cart(cart) {
            Ok(read) => read,
            Err(error) => return (Findings { errors: vec![error.into()], warnings: Vec::new() }, reader.texts),
        };
        let size = *self.compressed_sizes.borrow_mut().entry(cart.to_owned()).or_insert_with(|| read.compressed_size());
        let (mut findings, _) = check::findings(read.clone(), cart, &reader.bytes(cart).unwrap_or_default(), size);
        let tests: Vec<_> = members.iter().filter(|file| !reader.texts.has(file)).collect();
        for test in tests {
            match reader.cart(test) {
                Ok(tests) => findings.extend(check::findings_in_tests(read.clone(), &tests.code)),
                Err(error) => findings.errors.push(error.into()),
            }
        }
        (findings, reader.texts)
    }

    /// As much of a file's game as can be read.
    pub fn project(&mut self, file: &str) -> (Project, Texts) {
        let cart = self.cart_of(file);
        let mut reader = Reader::new(self, true);
        let code = reader.code(&cart);
        let mut tests: Vec<String> = projects::tests_in(&Path::new(&cart).with_file_name(projects::TESTS))
            .unwrap_or_default()
            .iter()
            .map(|it| name_of(it))
            .collect();
        tests.retain(|_| cart != file || is_p8(Path::new(file)));
        tests.extend((!tests.iter().any(|test| test == file)).then(|| file.to_owned()));
        tests.retain(|test| !reader.texts.has(test));
        let tests: Vec<_> = tests.iter().map(|test| reader.code(test)).collect();
        (Project::new(code, &tests), reader.texts)
    }
}

/// Reads what is open from the editor and the rest from disk, and keeps the text of each.
struct Reader<'a> {
    workspace: &'a Workspace,
    texts: Texts,
    /// Whether a file that cannot be read counts as empty.
    is_lenient: bool,
}

impl<'a> Reader<'a> {
    fn new(workspace: &'a Workspace, is_lenient: bool) -> Self {
        Self { workspace, texts: Texts::default(), is_lenient }
    }

    fn bytes(&mut self, file: &str) -> io::Result<Vec<u8>> {
        let open = self.workspace.open.get(file).map(|document| document.text.clone().into_bytes());
        let bytes = open.map_or_else(|| files::read(Path::new(file)), Ok)?;
        self.texts.add(file, &cart::decode_text(&bytes));
        Ok(bytes)
    }

    fn cart(&mut self, file: &str) -> Result<Cart, CartError> {
        let bytes = self.bytes(file).map_err(|cause| CartError::in_file(file, Problem::Unreadable(cause)))?;
        Cart::read(file, &bytes, self)
    }

    /// A mistake in a cart's data does not hide its code.
    fn code(&mut self, file: &str) -> Source {
        let bytes = self.bytes(file).unwrap_or_default();
        Cart::read_code(file, &bytes, self).unwrap_or_else(|_| Source::new(file, &p8scii::from_unicode(&bytes)))
    }
}

impl Files for Reader<'_> {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        let name = name_of(&files::find(Path::new(beside).parent().unwrap_or(Path::new("")), path));
        match self.bytes(&name) {
            Err(_) if self.is_lenient => Ok(File { name, bytes: Vec::new() }),
            bytes => Ok(File { name, bytes: bytes? }),
        }
    }
}

fn is_p8(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("p8"))
}

/// One spelling for a path, however it was reached.
fn name_of(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if plain.pop() => {}
            _ => plain.push(component),
        }
    }
    plain.to_string_lossy().into_owned()
}

pub fn file_of(uri: &str) -> String {
    let Some(path) = uri.strip_prefix("file:") else { return uri.to_owned() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    let local = ["///", "//localhost/"]
        .iter()
        .find(|start| path.starts_with(**start))
        .map_or(&*path, |start| &path[start.len() - 1..]);
    // On Windows, `/c:/games` is `c:\games`.
    let has_drive = cfg!(windows) && local.as_bytes().get(2) == Some(&b':');
    name_of(Path::new(&local[usize::from(has_drive)..]))
}
