//! A cart's code with its includes resolved, and the way back from each line to where the author wrote it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::p8scii;

/// A run of lines that came from one file.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Run {
    /// Where the run starts in [`Source::text`].
    offset: usize,
    file: String,
    first_line: usize,
}

/// Code in P8SCII, with `\n` line ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    text: Vec<u8>,
    runs: Vec<Run>,
    /// Where each `\n` is.
    line_ends: Vec<usize>,
    /// By file and line, the bytes that were written for each line that has letters which P8SCII lacks.
    spellings: BTreeMap<(String, usize), Vec<u8>>,
}

/// A position in one of the author's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub file: &'a str,
    /// Counted from 1, as an editor shows it.
    pub line: usize,
    /// Characters before the position on its line.
    pub column: usize,
    /// The whole line, without its line end.
    pub text: &'a [u8],
}

impl Source {
    /// Code that is the whole of one file.
    pub fn new(file: &str, text: &[u8]) -> Self {
        let mut source = Self::default();
        source.append(file, 1, text);
        source
    }

    /// Adds lines that start on `first_line` of `file`. The text so far must end with a whole line.
    pub fn append(&mut self, file: &str, first_line: usize, text: &[u8]) {
        self.runs.push(Run { offset: self.text.len(), file: file.to_owned(), first_line });
        self.push(text);
    }

    fn push(&mut self, text: &[u8]) {
        let places = (self.text.len()..).zip(text);
        self.line_ends.extend(places.filter(|&(_, &byte)| byte == b'\n').map(|(offset, _)| offset));
        self.text.extend_from_slice(text);
    }

    /// Puts the whole lines of another file in at `offset`, which must be where a line starts.
    #[cfg(feature = "cli")]
    pub fn insert(&mut self, offset: usize, file: &str, text: &[u8]) {
        let Place { file: broken_file, line, .. } = self.locate(offset);
        let resumed = Run { offset: offset + text.len(), file: broken_file.to_owned(), first_line: line };
        let later = self.runs.split_off(self.runs.partition_point(|run| run.offset <= offset));
        let rest = self.text.split_off(offset);
        self.line_ends.retain(|&end| end < offset);
        self.append(file, 1, text);
        self.runs.push(resumed);
        self.runs.extend(later.into_iter().map(|run| Run { offset: run.offset + text.len(), ..run }));
        self.push(&rest);
    }

    /// Adds other code, on a line of its own.
    pub fn extend(&mut self, other: &Self) {
        self.push(b"\n");
        let start = self.text.len();
        self.runs.extend(other.runs.iter().map(|run| Run { offset: start + run.offset, ..run.clone() }));
        self.push(&other.text);
        self.spellings.extend(other.spellings.clone());
    }

    /// The same code with one more letter on a line.
    #[cfg(feature = "cli")]
    pub fn with_letter(mut self, offset: usize, letter: u8) -> Self {
        self.text.insert(offset, letter);
        for run in self.runs.iter_mut().filter(|run| run.offset > offset) {
            run.offset += 1;
        }
        for end in self.line_ends.iter_mut().filter(|end| **end >= offset) {
            *end += 1;
        }
        self
    }

    /// Where each line starts, with its place in the author's files.
    #[cfg(feature = "cli")]
    pub fn lines(&self) -> impl Iterator<Item = (usize, Place<'_>)> {
        let starts = [0].into_iter().chain(self.line_ends.iter().map(|end| end + 1));
        starts.map(|start| (start, self.locate(start)))
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// For each run of lines from one file: the lines of the code before it, the file, and its first line there.
    pub fn origins(&self) -> impl Iterator<Item = (usize, &str, usize)> {
        self.runs
            .iter()
            .map(|run| (self.line_ends.partition_point(|&end| end < run.offset), &*run.file, run.first_line))
    }

    /// Takes what [`Self::origins`] gave of the same text. Any that are out of order or out of the text are skipped.
    pub fn set_origins<'a>(&mut self, origins: impl Iterator<Item = (usize, &'a str, usize)>) {
        self.runs.clear();
        self.spellings.clear();
        for (lines_before, file, first_line) in origins {
            let offset =
                lines_before.checked_sub(1).map_or(Some(0), |line| self.line_ends.get(line).map(|end| end + 1));
            if let Some(offset) = offset.filter(|&offset| self.runs.last().is_none_or(|run| run.offset <= offset)) {
                self.runs.push(Run { offset, file: file.to_owned(), first_line });
            }
        }
    }

    /// Notes how a line is spelled in its file, which its P8SCII does not tell: `é` has the same bytes as two kana.
    pub fn note_spelling(&mut self, file: &str, line: usize, spelled: &[u8]) {
        self.spellings.insert((file.to_owned(), line), spelled.to_vec());
    }

    /// A part of one line, as its author saw it.
    pub fn as_written(&self, span: Range<usize>) -> String {
        let place = self.locate(span.start);
        let Some(spelled) = self.spellings.get(&(place.file.to_owned(), place.line)) else {
            return p8scii::to_unicode(&self.text[span]);
        };
        // Each letter comes with its length in P8SCII. A byte that is not UTF-8 is a Latin-1 letter.
        let letters = spelled.utf8_chunks().flat_map(|chunk| {
            let measured =
                |letter: char| (letter, p8scii::from_unicode(letter.encode_utf8(&mut [0; 4]).as_bytes()).len());
            chunk.valid().chars().map(measured).chain(chunk.invalid().iter().map(|&byte| (char::from(byte), 1)))
        });
        let (mut written, mut end) = (String::new(), 0);
        for (letter, length) in letters {
            end += length;
            if end > place.column && end <= place.column + span.len() {
                written.push(letter);
            }
        }
        written
    }

    /// Where the author wrote the character at `offset`.
    pub fn locate(&self, offset: usize) -> Place<'_> {
        let offset = offset.min(self.text.len());
        let run = self.runs[..self.runs.partition_point(|run| run.offset <= offset)].last();
        let (start, file, first_line) = run.map_or((0, "", 1), |run| (run.offset, run.file.as_str(), run.first_line));
        let lines_before = |offset: usize| self.line_ends.partition_point(|&end| end < offset);
        let index = lines_before(offset);
        let line_start = self.line_ends[..index].last().map_or(0, |end| end + 1).max(start);
        let text = &self.text[line_start..self.line_ends.get(index).copied().unwrap_or(self.text.len())];
        Place { file, line: first_line + index - lines_before(start), column: offset - line_start, text }
    }
}
