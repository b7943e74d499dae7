//! Why a cart could not be read or written.

use std::{fmt, io};

use super::compression::Damage;
use super::hitbox_text::HitboxError;
use super::reach::Refusal;
use super::sections::Line;
use super::{MAX_FILE_SIZE, include, picture, rom, text};

/// A [`Problem`], and where it is.
#[derive(Debug, thiserror::Error)]
pub struct CartError {
    pub file: String,
    pub line: Option<SourceLine>,
    pub problem: Problem,
}

/// The line of a file that a problem is on.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
}

impl CartError {
    pub fn in_file(file: &str, problem: Problem) -> Self {
        Self { file: file.to_owned(), line: None, problem }
    }

    pub(super) fn on_line(file: &str, line: Line, problem: impl Into<Problem>) -> Self {
        let text = String::from_utf8_lossy(line.text).into_owned();
        Self { file: file.to_owned(), line: Some(SourceLine { number: line.number, text }), problem: problem.into() }
    }
}

impl fmt::Display for CartError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.line {
            Some(line) => write!(formatter, "{}:{}: {}", self.file, line.number, self.problem),
            None => write!(formatter, "{}: {}", self.file, self.problem),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{}", describe(.0))]
    Unreadable(io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file is over the limit of {} MiB", MAX_FILE_SIZE >> 20)]
    FileTooLarge,
    #[error("this is {0}, not a cart; get the original .p8 or .p8.png file")]
    Foreign(&'static str),
    #[error("this is not a cart: it is neither text, a PNG picture nor a .p8.rom file")]
    Binary,
    #[error("the cart is cut off: it has a header and then no section, such as __lua__")]
    NoSections,
    #[error("a .p8.rom file has 32768 bytes, and this one has {0}")]
    RomSize(usize),
    /// What is wrong with a zip file or a playlist, or odd about a row.
    #[error("{0}")]
    Worded(String),

    #[error("the picture is damaged or cut off ({0})")]
    DamagedPicture(String),
    #[error("the picture is over the limit of {0}x{0} pixels", picture::MAX_SIDE)]
    PictureTooLarge,
    #[error("the picture is {0}x{1} and a cart is 160x205: it is an ordinary picture, or a cart that was resized")]
    CartPictureSize(u32, u32),
    #[error("the picture was saved without its alpha channel, which holds a quarter of the cart; get the original")]
    NoAlpha,
    #[error("the picture holds no cart: it is an ordinary picture, or a cart that was edited or saved again")]
    OrdinaryPicture,
    #[error("the compressed code is damaged: {0}")]
    Compression(#[from] Damage),

    #[error("`{found}` in column {column} is not a digit of the __{section}__ section")]
    Digit { section: &'static str, column: usize, found: char },
    #[error("__meta:{0}__ is over the limit of {limit} lines", limit = text::MAX_METADATA_LINES)]
    MetadataTooLong(String),
    #[error("bad hitbox: {0}")]
    Hitbox(#[from] HitboxError),

    #[error("cannot read `{path}`: {}", describe(.cause))]
    NamedFile { path: String, cause: io::Error },
    #[error("`{path}` is refused: {refusal}")]
    Refused { path: String, refusal: Refusal },
    #[error("`{path}` has no tab {tab}: its tabs are 0 to {last}")]
    NoSuchTab { path: String, tab: usize, last: usize },
    #[error("`{0}` includes itself")]
    IncludeCycle(String),
    #[error("includes are nested over the limit of {} deep", include::MAX_DEPTH)]
    IncludesTooDeep,
    #[error("the cart is over the limit of {} includes", include::MAX_INCLUDES)]
    TooManyIncludes,
    #[error("the code and the files that it includes are over the limit of {} MiB", include::MAX_BYTES >> 20)]
    CodeTooLong,

    #[error("__meta:sheet__ takes one line, the path of a PNG file")]
    SecondSheet,
    #[error("the sheet is {0}x{1}, and must be 128x128, or 128x64 to leave the lower half to the map")]
    SheetSize(u32, u32),
    #[error("the sheet must be a PNG picture")]
    SheetFormat,
    #[error("this is not a PNG picture")]
    NotPng,
    #[error("the picture is {0}x{1}, and {2}, or a whole number of times that")]
    ImportSize(u32, u32, &'static str),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("the code has {0} characters, and PICO-8 takes {limit}", limit = rom::MAX_CHARACTERS)]
    Characters(usize),
    #[error("the code compresses to {0} bytes, and PICO-8 takes {limit}", limit = rom::MAX_COMPRESSED_SIZE)]
    Compressed(usize),
    #[error("line {0} of the code would be read as the start of a section; write a .p8.png instead")]
    SectionInCode(usize),
}

fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    }
}
