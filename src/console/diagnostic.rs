//! Mistakes, in the author's own files and names.

use std::fmt;
use std::ops::Range;

use crate::cart::CartError;
use crate::spec::source::Source;
pub use crate::spec::suggestion::did_you_mean;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub message: String,
    pub location: Option<Location>,
    pub help: Option<String>,
    /// The functions that were running, innermost first.
    pub traceback: Vec<(String, Location)>,
    /// The locals of the innermost function, each with its value in brief. A saved state does not hold them.
    pub locals: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    pub file: String,
    /// Counted from 1, or 0 for the file as a whole.
    pub line: usize,
    /// The line, or of a very long one the part round the place.
    pub text: String,
    /// The bytes of `text` that are meant.
    pub span: Range<usize>,
    /// The characters of the line that come before `text`.
    pub(crate) skipped: usize,
}

/// A longer line is cut, as a minified cart can have thousands of findings on its only one.
const LONGEST_LINE: usize = 400;
/// What is kept of a long line on each side of where the place starts.
const CONTEXT: usize = 60;

impl Location {
    pub(crate) fn in_source(source: &Source, span: Range<usize>) -> Self {
        let place = source.locate(span.start);
        let is_long = place.text.len() > LONGEST_LINE;
        let skipped = if is_long { place.column.saturating_sub(CONTEXT) } else { 0 };
        let shown_end = place.text.len().min(place.column + if is_long { CONTEXT } else { LONGEST_LINE });
        let line_start = span.start.min(source.text().len()) - place.column;
        let up_to = |column: usize| source.as_written(line_start + skipped..line_start + column.min(shown_end));
        let (text, span) = (up_to(shown_end), up_to(place.column).len()..up_to(place.column + span.len()).len());
        Self { file: place.file.to_owned(), line: place.line, text, span, skipped }
    }

    /// Code that bonk8 adds to a cart has a name in parentheses, in place of a file's.
    pub(crate) fn is_authors(&self) -> bool {
        Self::is_authors_file(&self.file)
    }

    pub(crate) fn is_authors_file(file: &str) -> bool {
        !(file.starts_with('(') && file.ends_with(')'))
    }

    /// Counted from 1.
    pub fn column(&self) -> usize {
        self.text[..self.span.start].chars().count() + self.skipped + 1
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.line == 0 {
            f.write_str(&self.file)
        } else {
            write!(f, "{}:{}:{}", self.file, self.line, self.column())
        }
    }
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub(crate) fn at(source: &Source, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { location: Some(Location::in_source(source, span)), ..Self::new(message) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}

impl From<CartError> for Diagnostic {
    fn from(error: CartError) -> Self {
        let (line, text) = error.line.map_or((0, String::new()), |line| (line.number, line.text));
        let location = Location { file: error.file, line, span: 0..text.len(), text, skipped: 0 };
        Self { location: Some(location), ..Self::new(error.problem.to_string()) }
    }
}

impl From<CartError> for Box<Diagnostic> {
    fn from(error: CartError) -> Self {
        Box::new(error.into())
    }
}

/// How a snapshot holds the error that a cart has stopped on.
pub(super) mod stored_diagnostic {
    use std::io::{self, ErrorKind, Read, Write};

    use borsh::{BorshDeserialize, BorshSerialize};

    use super::{Diagnostic, Location};

    /// The file, the line, the characters skipped, and the text before the place, in it and after it.
    type Place = (String, u32, u32, [String; 3]);

    fn flattened(Location { file, line, text, span, skipped }: &Location) -> Place {
        let parts = [&text[..span.start], &text[span.clone()], &text[span.end..]];
        (file.clone(), *line as u32, *skipped as u32, parts.map(str::to_owned))
    }

    fn restored((file, line, skipped, parts): Place) -> Location {
        let span = parts[0].len()..parts[0].len() + parts[1].len();
        Location { file, line: line as usize, text: parts.concat(), span, skipped: skipped as usize }
    }

    pub fn write(error: &Diagnostic, out: &mut impl Write) -> io::Result<()> {
        let traceback: Vec<_> = error.traceback.iter().map(|(name, at)| (name, flattened(at))).collect();
        (&error.message, error.location.as_ref().map(flattened), &error.help, traceback).serialize(out)
    }

    pub fn read(input: &mut impl Read) -> io::Result<Diagnostic> {
        let (message, location, help, traceback) =
            <(_, Option<Place>, _, Vec<(String, Place)>)>::deserialize_reader(input)?;
        let mut places = location.iter().chain(traceback.iter().map(|(_, place)| place));
        if places.any(|&(_, line, skipped, _)| line.max(skipped) > 1 << 30) {
            return Err(ErrorKind::InvalidData.into());
        }
        let traceback = traceback.into_iter().map(|(name, at)| (name, restored(at))).collect();
        Ok(Diagnostic { message, location: location.map(restored), help, traceback, locals: Vec::new() })
    }
}
