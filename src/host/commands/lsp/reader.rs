//! Reads what is open from the editor and the rest from disk, and keeps the text of each file.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use super::documents::{Documents, real_name};
use crate::cart::{Cart, CartError, File, Files, Problem};
use crate::host::storage::files;
use crate::spec::p8scii;
use crate::spec::source::Source;
use crate::studio::language::{Encoding, Texts};

pub struct Reader<'a> {
    documents: &'a Documents,
    pub texts: Texts,
    /// Every file that was asked for, found or not.
    pub files: BTreeSet<String>,
    /// The first reason why some code is missing from what [`Self::code`] gave.
    pub problem: Option<CartError>,
    /// What a linked file includes is found beside the link.
    paths: HashMap<String, PathBuf>,
    /// Whether an include that cannot be read counts as empty.
    is_lenient: bool,
}

impl<'a> Reader<'a> {
    pub fn new(documents: &'a Documents, encoding: Encoding) -> Self {
        let (texts, files, paths) = (Texts::new(encoding), BTreeSet::new(), HashMap::new());
        Self { documents, texts, files, problem: None, paths, is_lenient: false }
    }

    /// Reads a file, and keeps nothing of it.
    pub fn peek(&self, file: &str) -> io::Result<Vec<u8>> {
        match self.documents.get(file) {
            Some(document) => Ok(document.text.clone().into_bytes()),
            None => files::read(Path::new(file)),
        }
    }

    fn bytes(&mut self, file: &str) -> io::Result<Vec<u8>> {
        self.files.insert(file.to_owned());
        let bytes = self.peek(file)?;
        if !file.to_ascii_lowercase().ends_with(".png") {
            self.texts.add(file, &bytes, self.documents.get(file).is_some());
        }
        Ok(bytes)
    }

    pub fn cart(&mut self, file: &str) -> Result<Cart, CartError> {
        let bytes = self.bytes(file).map_err(|cause| CartError::in_file(file, Problem::Unreadable(cause)))?;
        Cart::read(file, &bytes, self)
    }

    /// As much as can be read. A mistake in a cart's data does not hide its code.
    pub fn code(&mut self, file: &str) -> Source {
        let bytes = self.bytes(file).unwrap_or_default();
        Cart::read_code(file, &bytes, self).unwrap_or_else(|problem| {
            self.problem.get_or_insert(problem);
            self.is_lenient = true;
            let code = Cart::read_code(file, &bytes, self);
            self.is_lenient = false;
            code.unwrap_or_else(|_| Source::new(file, &p8scii::from_unicode(&bytes)))
        })
    }
}

impl Files for Reader<'_> {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        let beside = self.paths.get(beside).map_or(Path::new(beside), PathBuf::as_path);
        let path = files::find(beside.parent().unwrap_or(Path::new("")), path);
        let name = real_name(&path);
        self.paths.insert(name.clone(), path);
        match self.bytes(&name) {
            Err(_) if self.is_lenient => Ok(File { name, bytes: Vec::new() }),
            bytes => Ok(File { name, bytes: bytes? }),
        }
    }
}
