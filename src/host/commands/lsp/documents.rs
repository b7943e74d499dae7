//! The files that the editor has open, and what it calls each file.
//!
//! A file is known here by its real path, with every link followed, so that it is one file however it was reached. A
//! document that is no file is known by its URI.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub struct Document {
    pub uri: Uri,
    pub file: String,
    pub version: i32,
    pub text: String,
}

#[derive(Default)]
pub struct Documents {
    /// The one that was changed last is last.
    open: Vec<Document>,
    /// By its real path, each folder that the editor has reached through a link.
    linked_folders: BTreeMap<PathBuf, PathBuf>,
}

impl Documents {
    /// Gives the document as it was, if it was open.
    pub fn write(&mut self, uri: Uri, version: i32, text: String) -> Option<Document> {
        let (previous, file) = (self.close(&uri), self.file_of(&uri));
        self.open.push(Document { uri, file, version, text });
        previous
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Document> {
        self.open.extract_if(.., |document| document.uri == *uri).next()
    }

    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.open.iter().map(|document| &document.file)
    }

    pub fn get(&self, file: &str) -> Option<&Document> {
        self.open.iter().rfind(|document| document.file == file)
    }

    /// Each URI that a file is open under, with its version, or else its one URI.
    pub fn versions(&self, file: &str) -> Vec<(Uri, Option<i32>)> {
        let open: Vec<_> =
            self.open.iter().filter(|it| it.file == file).map(|it| (it.uri.clone(), Some(it.version))).collect();
        if open.is_empty() { vec![(self.uri(file), None)] } else { open }
    }

    pub fn file_of(&mut self, uri: &Uri) -> String {
        let Some(path) = path_of(uri) else { return uri.as_str().to_owned() };
        for folder in path.ancestors().filter(|it| it.is_symlink() && it.is_dir()) {
            self.linked_folders.insert(real_name(folder).into(), folder.to_owned());
        }
        real_name(&path)
    }

    /// The path by which the editor knows a file, or would reach it.
    pub fn path(&self, file: &str) -> PathBuf {
        let through_link =
            |folder: &Path| Some(self.linked_folders.get(folder)?.join(Path::new(file).strip_prefix(folder).ok()?));
        let open = self.get(file).and_then(|document| path_of(&document.uri));
        open.or_else(|| Path::new(file).ancestors().find_map(through_link)).unwrap_or_else(|| file.into())
    }

    pub fn uri(&self, file: &str) -> Uri {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
        if let Some(document) = self.get(file) {
            return document.uri.clone();
        }
        let path = self.path(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // A path on Windows starts with two slashes and a host, or with a drive.
        let start = match path.as_bytes() {
            [b'/', b'/', ..] => "file:",
            [b'/', ..] => "file://",
            _ => "file:///",
        };
        format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
            .parse()
            .expect("all that a URI may not hold is escaped")
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file:")?).decode_utf8_lossy();
    let start = ["///", "//localhost/"].into_iter().find(|start| path.starts_with(start));
    let local = start.map_or(&*path, |start| &path[start.len() - 1..]);
    // On Windows, `/c:/games` is `c:\games`.
    let has_drive = cfg!(windows) && local.as_bytes().get(2) == Some(&b':');
    Some(local[usize::from(has_drive)..].into())
}

/// The one name of a file, which need not exist yet.
pub fn real_name(path: &Path) -> String {
    let Ok(real) = path.canonicalize() else {
        let in_real_folder =
            path.parent().zip(path.file_name()).map(|(folder, name)| Path::new(&real_name(folder)).join(name));
        return in_real_folder.as_deref().unwrap_or(path).to_string_lossy().into_owned();
    };
    // Windows gives a form that editors do not take.
    let real = real.to_string_lossy().replacen(r"\\?\UNC\", r"\\", 1);
    real.strip_prefix(r"\\?\").unwrap_or(&real).to_owned()
}
