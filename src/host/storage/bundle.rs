//! One executable that plays one game: a copy of bonk8 with a zip file after its end. In a macOS app the zip file stands
//! by itself.
//!
//! The zip file has the carts under `carts/`, and an empty file under `allows/` for each permission. Only the release
//! that wrote it ever reads it, so the layout needs no version.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::cart::provenance;

/// Its last byte is changed in an exported game, which so knows that it is one even if its zip file is cut off.
static MARK: [u8; 24] = *b"bonk8 has a game: \x8a\xc5\x1f\xe2\x97n";
const MARKED: u8 = b'y';
const CARTS: &str = "carts/";
const ALLOWS: &str = "allows/";
/// The places of an app's parts, in its `Contents`.
pub const APP_PROGRAMS: &str = "MacOS";
pub const APP_BUNDLE: &str = "Resources/game.bonk8";
pub const APP_PROPERTIES: &str = "Info.plist";
/// How the identifier of an exported app starts.
pub const APP_IDENTIFIER: &str = "bonk8.game.";

/// Carts by their paths from the game's folder. The first one starts.
pub type Carts = Vec<(String, Vec<u8>)>;

/// What the author of an exported game lets its players do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Permissions {
    /// Save states and rewind.
    pub states: bool,
    /// Open the prompt.
    pub prompt: bool,
}

impl Permissions {
    /// The names of those that are given, which are also the classes of an exported page's body.
    pub fn names(self) -> Vec<&'static str> {
        let all = [("states", self.states), ("prompt", self.prompt)];
        all.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Bundle {
    /// There is at least one.
    pub carts: Carts,
    pub permissions: Permissions,
}

/// This program is an exported game, and cannot find its carts.
#[derive(Debug, thiserror::Error)]
pub enum Missing {
    #[error("this app's game is missing: Contents/{APP_BUNDLE} was changed or removed")]
    FromApp,
    #[error("this program's game is missing: the file was stripped, cut short or changed")]
    FromProgram,
}

impl Bundle {
    /// The game in this program, if it is an exported one.
    pub fn own() -> Result<Option<Self>, Missing> {
        let read = |path: PathBuf| Self::read(BufReader::new(File::open(path)?));
        let program = std::env::current_exe().unwrap_or_default();
        if let Some(contents) = contents_of_exported_app(&program) {
            read(contents.join(APP_BUNDLE)).map(Some).map_err(|_| Missing::FromApp)
        } else if black_box(&MARK).ends_with(&[MARKED]) {
            read(program).map(Some).map_err(|_| Missing::FromProgram)
        } else {
            Ok(None)
        }
    }

    /// Finds the zip file among other bytes: the program before it, and what an installer or a signature adds after it.
    pub fn read(file: impl Read + Seek) -> io::Result<Self> {
        let mut zip = ZipArchive::new(file)?;
        let allows = |name: &str| zip.index_for_name(&format!("{ALLOWS}{name}")).is_some();
        let permissions = Permissions { states: allows("states"), prompt: allows("prompt") };
        let mut carts = Carts::new();
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            if let Some(name) = entry.name().strip_prefix(CARTS).map(str::to_owned) {
                let mut bytes = Vec::new();
                entry.read_to_end(&mut bytes)?;
                carts.push((name, bytes));
            }
        }
        if carts.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(Self { carts, permissions }) }
    }

    /// `program` marked as a game, and with the zip file after it. The zip file's comment is a stamp for the whole.
    pub fn appended_to(&self, mut program: Vec<u8>) -> io::Result<Vec<u8>> {
        let mark = black_box(&MARK);
        if let Some(start) = program.windows(mark.len()).position(|bytes| bytes == mark) {
            program[start + mark.len() - 1] = MARKED;
        }
        let mut file = Cursor::new(program);
        file.seek(io::SeekFrom::End(0))?;
        let mut zip = ZipWriter::new(file);
        for (name, bytes) in &self.carts {
            zip.start_file(format!("{CARTS}{name}"), SimpleFileOptions::default())?;
            zip.write_all(bytes)?;
        }
        for name in self.permissions.names() {
            zip.start_file(format!("{ALLOWS}{name}"), SimpleFileOptions::default())?;
        }
        zip.set_comment(" ".repeat(provenance::STAMP_SIZE))?;
        let mut file = zip.finish()?.into_inner();
        provenance::stamp_end(&mut file);
        Ok(file)
    }
}

/// Someone may also wrap plain bonk8 in an app, which is no exported game.
fn contents_of_exported_app(program: &Path) -> Option<&Path> {
    let contents = program.parent().filter(|folder| folder.ends_with(APP_PROGRAMS))?.parent()?;
    let has_identifier =
        || fs::read_to_string(contents.join(APP_PROPERTIES)).is_ok_and(|it| it.contains(APP_IDENTIFIER));
    (contents.join(APP_BUNDLE).exists() || has_identifier()).then_some(contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_is_found_after_a_program_and_before_a_signature() {
        let carts = vec![("z.p8".to_owned(), b"x=1".to_vec()), ("levels/b.p8".to_owned(), Vec::new())];
        let bundle = Bundle { carts, permissions: Permissions { states: false, prompt: true } };
        let program = b"a program, which reads zip files: PK\x05\x06".to_vec();
        let signed = [bundle.appended_to(program.clone()).unwrap(), vec![7; 100_000]].concat();
        assert_eq!(Bundle::read(Cursor::new(signed)).unwrap(), bundle);
        assert!(Bundle::read(Cursor::new(program)).is_err());
    }
}
