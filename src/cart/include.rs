//! Pastes in the files that `#include` lines name.

use super::error::{CartError, Problem};
use super::reach::{self, Purpose};
use super::sections::{self, Document, Line};
use super::spelling::{self, ForeignLine};
use super::{Cart, File, Files, picture};
use crate::spec::long_bracket::LongBracket;
use crate::spec::p8scii;
use crate::spec::source::Source;

pub const MAX_DEPTH: usize = 16;
pub const MAX_INCLUDES: usize = 1024;
/// The most that all the included files may hold together.
pub const MAX_BYTES: usize = 16 << 20;
const TAB_BREAK: &[u8] = b"-->8";

/// The code in `lines` of the file `name`, as P8SCII, with its includes in place.
pub fn expand(name: &str, lines: Vec<Line>, files: &mut dyn Files) -> Result<(Source, Vec<ForeignLine>), CartError> {
    let mut expansion = Expansion {
        files,
        foreign_lines: Vec::new(),
        runs: Vec::new(),
        open: Vec::new(),
        includes: 0,
        bytes: 0,
        quoting: Quoting::default(),
        followed: 0,
    };
    expansion.paste(name, None, &lines)?;
    // As in PICO-8, the last line end belongs to the file and not to the code.
    if let Some((_, _, text)) = expansion.runs.last_mut() {
        text.pop();
    }
    let mut code = Source::new(name, b"");
    expansion.runs.iter().for_each(|(file, first_line, text)| code.append(file, *first_line, text));
    for line in &expansion.foreign_lines {
        code.note_spelling(&line.file, line.number, &line.spelled);
    }
    Ok((code, expansion.foreign_lines))
}

struct Expansion<'a> {
    files: &'a mut dyn Files,
    /// The file, first line and text of each run of lines so far.
    runs: Vec<(String, usize, Vec<u8>)>,
    /// The file and tab of each include that is being pasted.
    open: Vec<(String, Option<usize>)>,
    foreign_lines: Vec<ForeignLine>,
    includes: usize,
    bytes: usize,
    /// How the first `followed` runs end. A string may be opened in one file and closed in another.
    quoting: Quoting,
    followed: usize,
}

impl Expansion<'_> {
    fn paste(&mut self, name: &str, tab: Option<usize>, lines: &[Line]) -> Result<(), CartError> {
        self.open.push((name.to_owned(), tab));
        let mut quoting = Quoting::default();
        for run in lines.chunk_by(|line, next| next.number == line.number + 1) {
            let (mut first_line, mut text) = (run[0].number, Vec::new());
            for &line in run {
                if let Some(directive) = Directive::parse(line.text).filter(|_| !quoting.is_in_comment()) {
                    self.add_run(name, first_line, std::mem::take(&mut text));
                    self.include(name, line, &directive)?;
                    first_line = line.number + 1;
                } else {
                    quoting.follow(line.text);
                    let start = text.len();
                    text.extend(p8scii::from_unicode(line.text).into_iter().filter(|&byte| byte != 0));
                    self.foreign_lines.extend(spelling::keeping_foreign_letters(line.text).map(|spelled| {
                        ForeignLine {
                            file: name.to_owned(),
                            number: line.number,
                            code: text[start..].to_vec(),
                            spelled,
                        }
                    }));
                    text.push(b'\n');
                }
            }
            self.add_run(name, first_line, text);
        }
        self.open.pop();
        Ok(())
    }

    fn add_run(&mut self, name: &str, first_line: usize, text: Vec<u8>) {
        if !text.is_empty() {
            self.runs.push((name.to_owned(), first_line, text));
        }
    }

    fn include(&mut self, from: &str, line: Line, directive: &Directive) -> Result<(), CartError> {
        let on_line = |problem| CartError::on_line(from, line, problem);
        let File { name, bytes } = self.fetch(from, directive).map_err(on_line)?;
        let text = if bytes.starts_with(picture::PNG_SIGNATURE) {
            p8scii::to_unicode(Cart::read_alone(&name, &bytes)?.code.text()).into_bytes().into()
        } else {
            sections::decode(&bytes)
        };
        let lines: Vec<Line> = Document::parse(&text).lines("lua").collect();
        let mut tabs = lines.split(|line| line.text.trim_ascii_end() == TAB_BREAK);
        let last = tabs.clone().count() - 1;
        let chosen = match directive.tab {
            None => &lines,
            Some(tab) => tabs.nth(tab).ok_or_else(|| on_line(Problem::NoSuchTab { path: name.clone(), tab, last }))?,
        };
        self.paste(&name, directive.tab, chosen)
    }

    fn fetch(&mut self, from: &str, Directive { path, tab }: &Directive) -> Result<File, Problem> {
        for (_, _, text) in &self.runs[self.followed..] {
            for line in text.split(|&byte| byte == b'\n') {
                self.quoting.follow(line);
            }
        }
        self.followed = self.runs.len();
        let purpose = Purpose::Include { is_quoted: self.quoting.may_be_open() };
        let file = reach::read(self.files, &self.open[0].0, from, path, purpose)?;
        self.includes += 1;
        self.bytes += file.bytes.len();
        if self.open.iter().any(|open| open.0 == file.name && open.1 == *tab) {
            Err(Problem::IncludeCycle(file.name))
        } else if self.open.len() > MAX_DEPTH {
            Err(Problem::IncludesTooDeep)
        } else if self.includes > MAX_INCLUDES {
            Err(Problem::TooManyIncludes)
        } else if self.bytes > MAX_BYTES {
            Err(Problem::CodeTooLong)
        } else {
            Ok(file)
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Directive {
    path: String,
    tab: Option<usize>,
}

impl Directive {
    fn parse(line: &[u8]) -> Option<Self> {
        let (word, rest) = line.trim_ascii().split_at_checked("#include".len())?;
        if !word.eq_ignore_ascii_case(b"#include") || !rest.first()?.is_ascii_whitespace() {
            return None;
        }
        let path = path_in(rest);
        let tabbed = path.rsplit_once(':').filter(|(_, tab)| tab.len() <= 2).and_then(|(path, tab)| {
            let tab = tab.parse().or_else(|_| usize::from_str_radix(tab, 16)).ok()?;
            Some(Self { path: path.to_owned(), tab: Some(tab) })
        });
        tabbed.or(Some(Self { path, tab: None }))
    }
}

/// The path on a line, less a comment and quotes, with forward slashes.
pub fn path_in(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line).replace('\t', " ");
    let line = format!(" {line}");
    line.split(" --").next().unwrap_or_default().trim().trim_matches(['"', '\'']).replace('\\', "/")
}

/// Follows strings and comments far enough to know when an `#include` is inside one.
#[derive(Default)]
struct Quoting {
    /// The bracket of the long string or comment that is open.
    bracket: Option<LongBracket>,
    is_comment: bool,
    /// A quoted string has gone on past its line, or a comment has held a `[[`, which old carts take for another.
    has_lost_track: bool,
}

impl Quoting {
    fn is_in_comment(&self) -> bool {
        self.bracket.is_some() && self.is_comment
    }

    fn may_be_open(&self) -> bool {
        self.bracket.is_some() || self.has_lost_track
    }

    fn follow(&mut self, mut rest: &[u8]) {
        while let Some((&first, after)) = rest.split_first() {
            rest = match (self.bracket, first) {
                (Some(bracket), _) => {
                    let closed = bracket.close(rest);
                    let inside = closed.map_or(rest, |(inside, _)| inside);
                    self.has_lost_track |= self.is_comment && inside.windows(2).any(|pair| pair == b"[[");
                    let Some((_, after)) = closed else { return };
                    self.bracket = None;
                    after
                }
                (None, b'-') if after.starts_with(b"-") => self.open(&after[1..], true).unwrap_or_default(),
                (None, b'/') if after.starts_with(b"/") => &[],
                (None, b'[') => self.open(rest, false).unwrap_or(after),
                (None, b'"' | b'\'') => {
                    let after = after_string(after, first);
                    self.has_lost_track |= after.is_none();
                    after.unwrap_or_default()
                }
                (None, _) => after,
            };
        }
    }

    /// What follows the long bracket that `text` starts with.
    fn open<'a>(&mut self, text: &'a [u8], is_comment: bool) -> Option<&'a [u8]> {
        let (bracket, inside) = LongBracket::open(text)?;
        (self.bracket, self.is_comment) = (Some(bracket), is_comment);
        Some(inside)
    }
}

/// Gives nothing if the string does not end on this line.
fn after_string(mut text: &[u8], quote: u8) -> Option<&[u8]> {
    loop {
        text = match text {
            [b'\\', _, rest @ ..] => rest,
            [byte, rest @ ..] if *byte != quote => rest,
            _ => return text.get(1..),
        };
    }
}
