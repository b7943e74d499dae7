//! Bytes to [`Cart`] and back: .p8, .p8.png, .p8.rom and bare Lua. Opens no file.

#[cfg(feature = "cli")]
mod art;
mod compression;
#[cfg(feature = "cli")]
mod editing;
mod error;
mod hex;
mod hitbox_text;
#[cfg(feature = "cli")]
mod import;
mod include;
mod origins;
mod picture;
mod png;
#[cfg(feature = "cli")]
pub mod provenance;
mod reach;
#[cfg(feature = "cli")]
mod rewrite;
mod rom;
mod sections;
mod sheet;
#[cfg(feature = "cli")]
mod sound_slips;
mod spelling;
#[cfg(test)]
mod tests;
mod text;

use std::io;

pub use error::{CartError, Problem, SourceLine, WriteError};
#[cfg(any(test, feature = "editor"))]
pub use hitbox_text::write as write_hitboxes;
pub use picture::{Label, decode as decode_png, encode as encode_png, nearest_among};
pub use rom::MAX_CHARACTERS;
pub use sections::decode as decode_text;
#[cfg(feature = "cli")]
pub use {
    art::Art,
    editing::Original,
    png::{LABEL_AT, PICTURE_SIZE},
    rewrite::replace_section,
    rom::MAX_COMPRESSED_SIZE,
    sound_slips::sound_slips,
};
#[cfg(feature = "editor")]
pub use {art::Work, hitbox_text::read_line as read_hitbox_line, hitbox_text::sprite_range};

use crate::spec::hitbox::Hitboxes;
use crate::spec::memory::Rom;
use crate::spec::p8scii;
use crate::spec::source::Source;

/// The largest file that is read as a cart, an include or a sheet.
pub const MAX_FILE_SIZE: usize = 8 << 20;
/// The format version of PICO-8 0.2.7.
pub const CURRENT_VERSION: u8 = 43;

pub const EXTENSIONS: [&str; 3] = [".p8", ".p8.png", ".p8.rom"];

/// A game, with everything that it includes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cart {
    pub rom: Box<Rom>,
    pub code: Source,
    pub hitboxes: Hitboxes,
    pub label: Option<Label>,
    /// The version of the format that the cart was saved in.
    pub version: u8,
    /// The `__meta:*__` sections of other tools, kept so that writing the cart loses nothing.
    pub other_metadata: Vec<Metadata>,
    /// Lines of the code with letters that P8SCII lacks, kept so that writing the cart spells them as they were.
    pub foreign_lines: Vec<spelling::ForeignLine>,
    /// What the author should hear about, though the cart works.
    pub warnings: Vec<String>,
}

/// A `__meta:NAME__` section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub name: String,
    pub text: Vec<u8>,
}

/// A file that a cart names.
#[derive(Clone)]
pub struct File {
    /// What messages call it, and what the files that it names in turn are found beside. It starts as the cart's own
    /// name does, and goes on to where the file really is, so that no link hides that.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Supplies included code and the sheet's picture.
pub trait Files {
    /// Reads `path`, which has forward slashes and starts from the folder of the file called `beside`.
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File>;
}

/// Files held in memory by name, for carts that are built in. `&mut [].as_slice()` is no files at all.
impl Files for &[(&str, &[u8])] {
    fn read(&mut self, _beside: &str, path: &str) -> io::Result<File> {
        let (name, bytes) = self.iter().find(|(name, _)| *name == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(File { name: (*name).to_owned(), bytes: bytes.to_vec() })
    }
}

impl Cart {
    /// Reads a cart in any format. The content decides which; `name` is for messages and for finding includes.
    pub fn read(name: &str, bytes: &[u8], files: &mut dyn Files) -> Result<Self, CartError> {
        let in_file = |problem| CartError::in_file(name, problem);
        match Format::of(name, bytes).map_err(in_file)? {
            Format::Png => png::read(name, bytes).map_err(in_file),
            Format::Rom => rom::read(name, bytes).map_err(in_file),
            Format::Text => text::read(name, bytes, files),
        }
    }

    /// Reads just the code, so that a mistake in the data does not matter.
    pub fn read_code(name: &str, bytes: &[u8], files: &mut dyn Files) -> Result<Source, CartError> {
        match Format::of(name, bytes) {
            Ok(Format::Text) => text::read_code(name, bytes, files),
            _ => Ok(Self::read(name, bytes, files)?.code),
        }
    }

    /// Reads a cart that names no other file.
    pub fn read_alone(name: &str, bytes: &[u8]) -> Result<Self, CartError> {
        Self::read(name, bytes, &mut [].as_slice())
    }

    /// The bytes of a .p8 file that names no other file.
    pub fn to_p8(&self) -> Result<Vec<u8>, WriteError> {
        text::write(self)
    }

    /// The bytes of a .p8.rom file, which holds only code and data.
    pub fn to_rom(&self) -> Result<Vec<u8>, WriteError> {
        rom::write(self)
    }

    /// The bytes of a .p8.png file: `artwork`, of [`PICTURE_SIZE`], with the code and data hidden in it.
    pub fn to_png(&self, artwork: image::RgbaImage) -> Result<Vec<u8>, WriteError> {
        png::write(self, artwork)
    }

    /// How much of PICO-8's limit the code takes. Over [`MAX_CHARACTERS`], it is the sum for its parts.
    pub fn compressed_size(&self) -> usize {
        self.code.text().chunks(MAX_CHARACTERS).map(|part| compression::pack(part).len()).sum()
    }

    /// As [`Self::title`], in Unicode.
    pub fn title_text(&self) -> (String, String) {
        let (title, byline) = self.title();
        (p8scii::to_unicode(&title), p8scii::to_unicode(&byline))
    }

    /// The title and the byline in P8SCII, from the comments on the first two lines. Either may be empty.
    pub fn title(&self) -> (Vec<u8>, Vec<u8>) {
        let lines = self.code.text().split(|&byte| byte == b'\n');
        let comments = lines.map_while(|line| line.strip_prefix(b"--").filter(|text| !text.starts_with(b"[["))).fuse();
        let mut texts = comments.map(|text| text[text.iter().take_while(|&&byte| byte == b'-').count()..].trim_ascii());
        (texts.next().unwrap_or_default().to_vec(), texts.next().unwrap_or_default().to_vec())
    }
}

impl Default for Cart {
    /// A cart as PICO-8 has it after `reboot`.
    fn default() -> Self {
        Self {
            rom: hex::blank_rom(),
            code: Source::default(),
            hitboxes: Hitboxes::default(),
            label: None,
            version: CURRENT_VERSION,
            other_metadata: Vec::new(),
            foreign_lines: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// How a cart is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    /// A .p8 file or bare Lua.
    Text,
    Png,
    Rom,
}

impl Format {
    fn of(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        /// What websites and chat programs turn cart pictures into, and what carts are downloaded in.
        const FOREIGN: [(&[u8], &str); 5] = [
            (b"\xff\xd8\xff", "a JPEG picture"),
            (b"GIF89a", "a GIF picture"),
            (b"PK\x03\x04", "a zip archive"),
            (b"<!DOCTYPE", "a web page"),
            (b"<!doctype", "a web page"),
        ];
        if bytes.len() > MAX_FILE_SIZE {
            Err(Problem::FileTooLarge)
        } else if bytes.starts_with(picture::PNG_SIGNATURE) {
            Ok(Self::Png)
        } else if sections::has_header(bytes) {
            Ok(Self::Text)
        } else if has_extension(name, "rom") || rom::is_likely(bytes) {
            Ok(Self::Rom)
        } else if let Some((_, kind)) = FOREIGN.iter().find(|(start, _)| bytes.trim_ascii_start().starts_with(start)) {
            Err(Problem::Foreign(kind))
        } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
            Err(Problem::Foreign("a WebP picture"))
        } else if bytes.is_empty() && !has_extension(name, "lua") {
            Err(Problem::Empty)
        } else {
            Ok(Self::Text)
        }
    }
}

/// Whether these bytes are surely a cart, whatever their file is called. Bare Lua cannot be told from other text.
#[cfg(feature = "cli")]
pub fn is_cart(bytes: &[u8]) -> bool {
    match Format::of("", bytes) {
        Ok(Format::Png) => matches!(png::read("", bytes), Ok(_) | Err(Problem::Compression(_))),
        Ok(Format::Rom) => true,
        Ok(Format::Text) => sections::is_sectioned(&sections::decode(bytes)),
        Err(_) => false,
    }
}

/// `path` from `folder`, with no `.` or `..` left, unless it leaves the top.
pub fn join_path(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split_terminator('/').collect();
    let (folders, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    for part in folders.split_terminator('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    parts.push(file);
    (!path.starts_with('/') && file != "..").then(|| parts.join("/"))
}

/// `name` without any of the [`EXTENSIONS`].
pub fn stem(name: &str) -> &str {
    let lower_case = name.to_ascii_lowercase();
    &name[..EXTENSIONS.iter().find_map(|extension| lower_case.strip_suffix(extension)).map_or(name.len(), str::len)]
}

fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}
