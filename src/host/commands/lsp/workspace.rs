//! The games that the editor's files are part of.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{self as lsp, Uri};

use super::documents::{Documents, real_name};
use super::includers::{Includers, include_lines};
use super::reader::Reader;
use crate::cart::CartError;
use crate::host::storage::projects;
use crate::studio::check::Totals;
use crate::studio::language::{Encoding, Position, Project, Stretch, Texts};

/// A rename may read every cart of a large collection, and they are not all worth keeping.
const MOST_PROJECTS: usize = 8;

pub struct Workspace {
    pub documents: Documents,
    encoding: Encoding,
    folders: BTreeSet<String>,
    includers: Includers,
    /// Each cart as it was last asked about, so that its tables are followed once for each edit.
    projects: HashMap<String, Rc<Project>>,
    /// Each cart's, as of the last open, save or code lens: compressing takes far longer than the rest of a check.
    pub totals: HashMap<String, Totals>,
}

/// A cart and its tests, as they are now.
pub struct Reading {
    pub cart: String,
    pub project: Rc<Project>,
    pub texts: Texts,
    /// Why some of the code is missing.
    pub problem: Option<CartError>,
}

impl Reading {
    pub fn stretch(&self, span: Range<usize>) -> Stretch {
        self.texts.stretch(self.project.source(), span)
    }

    pub fn is_in(&self, file: &str, offset: usize) -> bool {
        self.project.source().locate(offset).file == file
    }
}

impl Workspace {
    pub fn new(encoding: Encoding) -> Self {
        let (documents, folders, includers, projects, totals) = Default::default();
        Self { documents, encoding, folders, includers, projects, totals }
    }

    pub fn change_folders(&mut self, added: &[Uri], removed: &[Uri]) {
        for uri in removed {
            self.folders.remove(&self.documents.file_of(uri));
        }
        self.folders.extend(added.iter().map(|uri| self.documents.file_of(uri)));
        self.forget();
    }

    /// The folders of those files that are on a disk and not in the workspace.
    pub fn outside_folders<'a>(&self, files: impl Iterator<Item = &'a String>) -> BTreeSet<PathBuf> {
        let folders = files.filter_map(|file| Path::new(file).parent()).filter(|folder| folder.is_absolute());
        folders.filter(|folder| !self.folders.iter().any(|own| folder.starts_with(own))).map(Path::to_owned).collect()
    }

    /// Opens a document, or changes it.
    pub fn write(&mut self, uri: Uri, version: i32, text: String) {
        let includes: Vec<_> = include_lines(text.as_bytes()).map(<[u8]>::to_vec).collect();
        let previous = self.documents.write(uri, version, text);
        if previous.is_none_or(|previous| include_lines(previous.text.as_bytes()).ne(&includes)) {
            self.forget();
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.close(uri);
        self.projects.clear();
        self.forget();
    }

    /// Drops all that was learnt from the disk.
    pub fn forget(&mut self) {
        self.includers = Includers::default();
        self.totals.clear();
    }

    /// See [`Includers::carts_with`].
    pub fn carts_with(&mut self, file: &str) -> Vec<String> {
        self.includers.carts_with(file, &self.folders, &self.documents)
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.documents, self.encoding)
    }

    pub fn read(&mut self, cart: &str) -> Reading {
        let folder = Path::new(cart).with_file_name(projects::TESTS);
        let saved = projects::lua_files_in(&folder).unwrap_or_default().into_iter().map(|path| real_name(&path));
        let open = self.documents.files().filter(|file| Path::new(file).parent() == Some(&folder)).cloned();
        let mut tests: BTreeSet<_> = saved.chain(open).collect();
        tests.retain(|test| self.carts_with(test).iter().any(|tested| tested == cart));

        let mut reader = Reader::new(&self.documents, self.encoding);
        let code = reader.code(cart);
        tests.retain(|test| !reader.files.contains(test));
        let project = Project::new(code, &tests.iter().map(|test| reader.code(test)).collect::<Vec<_>>());
        if self.projects.len() > MOST_PROJECTS {
            self.projects.clear();
        }
        if self.projects.get(cart).is_none_or(|known| known.source() != project.source()) {
            self.projects.insert(cart.to_owned(), Rc::new(project));
        }
        let project = Rc::clone(&self.projects[cart]);
        Reading { cart: cart.to_owned(), project, texts: reader.texts, problem: reader.problem }
    }

    /// The likeliest game that has a place in its code, and the offset of that place.
    pub fn read_at(&mut self, place: &lsp::TextDocumentPositionParams) -> Option<(Reading, usize)> {
        let file = self.documents.file_of(&place.text_document.uri);
        let position = Position { line: place.position.line as usize, column: place.position.character as usize };
        self.first_and_own(&file).into_iter().find_map(|cart| {
            let reading = self.read(&cart);
            let offset = reading.texts.offset(reading.project.source(), &file, position)?;
            Some((reading, offset))
        })
    }

    /// The likeliest game that has all of a document's code, and the document's file.
    pub fn read_whole(&mut self, uri: &Uri) -> (Reading, String) {
        let file = self.documents.file_of(uri);
        let readings = self.first_and_own(&file).into_iter().rev().map(|cart| self.read(&cart));
        let lines = |it: &Reading| it.project.source().lines().filter(|(_, place)| place.file == file).count();
        (readings.max_by_key(lines).expect("every file has a cart"), file)
    }

    /// A file's likeliest cart, and then the file itself if it is a cart: another may include only one of its tabs.
    pub fn first_and_own(&mut self, file: &str) -> Vec<String> {
        let carts = self.carts_with(file).into_iter().enumerate();
        carts.filter(|(rank, cart)| *rank == 0 || cart == file).map(|(_, cart)| cart).collect()
    }
}
