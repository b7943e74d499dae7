//! Between offsets in P8SCII code and places in files as an editor counts them: in UTF-16, where a glyph takes one to
//! three units according to how it was saved.

use std::collections::HashMap;
use std::ops::Range;

use crate::console::Location;
use crate::spec::p8scii;
use crate::spec::source::Source;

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

/// The lines of each file that some code was read from.
#[derive(Default)]
pub struct Texts(HashMap<String, Vec<String>>);

impl Texts {
    pub fn add(&mut self, file: &str, text: &[u8]) {
        let lines = text.split(|&byte| byte == b'\n').map(|line| String::from_utf8_lossy(line).into_owned());
        self.0.insert(file.to_owned(), lines.collect());
    }

    pub fn has(&self, file: &str) -> bool {
        self.0.contains_key(file)
    }

    /// Where each character of a line starts, and where the last ends: in P8SCII, and in UTF-16.
    fn columns(&self, file: &str, line: usize) -> impl Iterator<Item = (usize, usize)> {
        let text = self.0.get(file).and_then(|lines| lines.get(line)).map_or("", |text| text.trim_end_matches('\r'));
        let ends = text.chars().scan((0, 0), |(bytes, units), character| {
            *bytes += match character {
                '\0' => 0,
                _ if character.is_ascii() => 1,
                _ => p8scii::from_unicode(character.encode_utf8(&mut [0; 4]).as_bytes()).len(),
            };
            *units += character.len_utf16();
            Some((*bytes, *units))
        });
        [(0, 0)].into_iter().chain(ends)
    }

    /// `line` is from 1. A glyph's variation selector stays with the glyph.
    fn position(&self, file: &str, line: usize, column: usize) -> Position {
        let line = line.saturating_sub(1);
        let reached = self.columns(file, line).take_while(|&(bytes, _)| bytes <= column).last();
        Position { line, column: reached.map_or(0, |(_, units)| units) }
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
        let line_ends = source.text().iter().enumerate().filter(|&(_, &byte)| byte == b'\n');
        let mut starts = [0].into_iter().chain(line_ends.map(|(offset, _)| offset + 1));
        let start = starts.find(|&start| {
            let place = source.locate(start);
            place.line - 1 == position.line && place.file == file
        })?;
        let reached = self.columns(file, position.line).take_while(|&(_, units)| units <= position.column).last();
        Some(start + reached.map_or(0, |(bytes, _)| bytes).min(source.locate(start).text.len()))
    }
}
