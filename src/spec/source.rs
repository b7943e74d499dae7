//! A cart's code with its includes resolved, and the way back from each line to where the author wrote it.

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

    /// Adds other code, on a line of its own.
    pub fn extend(&mut self, other: &Self) {
        self.push(b"\n");
        let start = self.text.len();
        self.runs.extend(other.runs.iter().map(|run| Run { offset: start + run.offset, ..run.clone() }));
        self.push(&other.text);
    }

    pub fn text(&self) -> &[u8] {
        &self.text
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
