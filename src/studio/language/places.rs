//! Between offsets in P8SCII code and places in files as an editor counts them, where a glyph takes one unit or several
//! according to how it was saved.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use crate::cart;
use crate::console::Location;
use crate::spec::p8scii;
use crate::spec::source::Source;

/// The units in which an editor counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// Both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stretch {
    pub file: String,
    pub start: Position,
    pub end: Position,
}

/// A line as a cart has it. A carriage return inside it is a control code to the cart, and ends a line to an editor.
struct Line {
    bytes: Vec<u8>,
    start: Position,
    /// Where each character starts and where the last ends: in P8SCII, and to the editor.
    columns: OnceCell<Vec<(usize, Position)>>,
}

impl Line {
    fn columns(&self, encoding: Encoding) -> &[(usize, Position)] {
        self.columns.get_or_init(|| {
            let (mut length, mut position) = (0, self.start);
            let mut columns = vec![(length, position)];
            for chunk in self.bytes.utf8_chunks() {
                for character in chunk.valid().chars() {
                    length += match character {
                        '\0' => 0,
                        _ if character.is_ascii() => 1,
                        _ => p8scii::from_unicode(character.encode_utf8(&mut [0; 4]).as_bytes()).len(),
                    };
                    position = match character {
                        '\r' => Position { line: position.line + 1, column: 0 },
                        _ => Position { column: position.column + encoding.width(character), ..position },
                    };
                    columns.push((length, position));
                }
                // Old carts have each glyph as one byte, which an editor shows as one character.
                for _ in chunk.invalid() {
                    (length, position.column) = (length + 1, position.column + 1);
                    columns.push((length, position));
                }
            }
            columns
        })
    }
}

struct Text {
    lines: Vec<Line>,
    is_utf8: bool,
}

/// The text of each file that some code was read from.
pub struct Texts {
    encoding: Encoding,
    files: HashMap<String, Text>,
}

impl Texts {
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, files: HashMap::new() }
    }

    /// An editor drops the byte order mark of a file that it opens, but counts one that it has sent.
    pub fn add(&mut self, file: &str, bytes: &[u8], is_from_editor: bool) {
        const MARK: char = '\u{feff}';
        let has_mark = is_from_editor && bytes.starts_with(MARK.encode_utf8(&mut [0; 4]).as_bytes());
        let mut start = Position { line: 0, column: if has_mark { self.encoding.width(MARK) } else { 0 } };
        let (text, mut lines) = (cart::decode_text(bytes), Vec::new());
        for line in text.split(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            lines.push(Line { bytes: line.to_vec(), start, columns: OnceCell::new() });
            start = Position { line: start.line + line.split(|&byte| byte == b'\r').count(), column: 0 };
        }
        self.files.insert(file.to_owned(), Text { lines, is_utf8: str::from_utf8(&text).is_ok() });
    }

    pub fn has(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    /// `line` is from 1, and `column` is in P8SCII. A glyph's variation selector stays with the glyph.
    pub fn position(&self, file: &str, line: usize, column: usize) -> Position {
        let index = line.saturating_sub(1);
        let Some(line) = self.files.get(file).and_then(|text| text.lines.get(index)) else {
            return Position { line: index, column: 0 };
        };
        let columns = line.columns(self.encoding);
        columns[columns.partition_point(|&(length, _)| length <= column) - 1].1
    }

    /// Whether every editor will agree with [`Self::position`]. Of a file that is not UTF-8, some read all as Latin-1,
    /// and others replace what they cannot read.
    pub fn is_certain(&self, file: &str, line: usize, column: usize) -> bool {
        let Some(text) = self.files.get(file) else { return false };
        let Some(line) = text.lines.get(line - 1) else { return false };
        let before = &line.bytes[..column.min(line.bytes.len())];
        let is_one_unit_each = line.bytes.utf8_chunks().all(|it| it.valid().is_ascii() && it.invalid().len() <= 1);
        text.is_utf8 || before.is_ascii() || is_one_unit_each && self.encoding != Encoding::Utf8
    }

    /// What goes on into another file is cut to its start.
    pub fn stretch(&self, source: &Source, span: Range<usize>) -> Stretch {
        let (start, end) = (source.locate(span.start), source.locate(span.end));
        let end = if end.file == start.file && end.line >= start.line { end } else { start };
        let [from, to] = [start, end].map(|place| self.position(place.file, place.line, place.column));
        Stretch { file: start.file.to_owned(), start: from, end: to }
    }

    pub fn stretch_of(&self, location: &Location) -> Stretch {
        let [start, end] = [location.span.start, location.span.end].map(|offset| {
            let before = p8scii::from_unicode(&location.text.as_bytes()[..offset]);
            self.position(&location.file, location.line, location.skipped + before.len())
        });
        Stretch { file: location.file.clone(), start, end }
    }

    /// None outside the code, as in a cart's sprites.
    pub fn offset(&self, source: &Source, file: &str, position: Position) -> Option<usize> {
        let lines = &self.files.get(file)?.lines;
        let number = lines.partition_point(|line| line.start.line <= position.line);
        let (start, place) = source.lines().find(|(_, place)| place.line == number && place.file == file)?;
        let columns = lines[number - 1].columns(self.encoding);
        let (length, _) = columns[columns.partition_point(|&(_, at)| at <= position).saturating_sub(1)];
        Some(start + length.min(place.text.len()))
    }
}
