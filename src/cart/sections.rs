//! Splits a .p8 file into numbered lines and `__name__` sections, however an editor saved it.

use std::borrow::Cow;

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
pub const HEADER: &str = "pico-8 cartridge";
/// In the order that PICO-8 writes them.
pub const KNOWN: [&str; 7] = ["lua", "gfx", "label", "gff", "map", "sfx", "music"];

/// A line without its line end.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a [u8],
}

pub struct Section<'a> {
    /// In lower case, without the underscores.
    pub name: String,
    pub lines: Vec<Line<'a>>,
}

/// A .p8 file. A file of bare Lua counts as one with just a `lua` section.
pub struct Document<'a> {
    pub version: Option<u8>,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Document<'a> {
    /// `text` comes from [`decode`].
    pub fn parse(text: &'a [u8]) -> Self {
        let mut document = Self { version: None, sections: Vec::new() };
        if !is_sectioned(text) {
            document.sections.push(Section { name: "lua".to_owned(), lines: lines(text).collect() });
            return document;
        }
        for line in lines(text) {
            let in_code = document.sections.last().is_some_and(|section| section.name == "lua");
            match (section_name(line.text, in_code), document.sections.last_mut()) {
                (Some(name), _) => document.sections.push(Section { name, lines: Vec::new() }),
                (None, Some(section)) => section.lines.push(line),
                (None, None) => document.version = version(line.text).or(document.version),
            }
        }
        document
    }

    /// The lines of every section called `name`.
    pub fn lines(&self, name: &str) -> impl Iterator<Item = Line<'a>> {
        self.sections.iter().filter(move |section| section.name == name).flat_map(|section| &section.lines).copied()
    }
}

/// Drops a byte order mark, and reads the UTF-16 of Notepad and PowerShell and the line ends of old Macs.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes)),
    };
    // Beside other line ends, a lone carriage return is a P8SCII control code in a string.
    if text.contains(&b'\n') {
        text
    } else {
        text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
    }
}

pub fn has_header(bytes: &[u8]) -> bool {
    let start = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes).trim_ascii_start();
    start.get(..HEADER.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADER.as_bytes()))
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive(|&byte| byte == b'\n').zip(1..).map(|(mut text, number)| {
        while let [rest @ .., b'\n' | b'\r'] = text {
            text = rest;
        }
        Line { number, text }
    })
}

/// The name in a line such as `__gfx__`. In code, an unknown one that is indented is only a variable.
pub fn section_name(line: &[u8], in_code: bool) -> Option<String> {
    let name = line.trim_ascii().strip_prefix(b"__")?.strip_suffix(b"__")?;
    let name = str::from_utf8(name).ok()?.to_ascii_lowercase();
    let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_indented = line.first().is_some_and(u8::is_ascii_whitespace);
    (KNOWN.contains(&name.as_str()) || name.starts_with("meta:") || (is_word && !(in_code && is_indented)))
        .then_some(name)
}

/// Whether this is a .p8 file, perhaps one that has lost its header, rather than bare Lua.
pub fn is_sectioned(text: &[u8]) -> bool {
    let mut names = lines(text).filter_map(|line| section_name(line.text, true));
    let opens_with_section = || {
        let mut filled = lines(text).map(|line| line.text.trim_ascii()).filter(|text| !text.is_empty());
        filled.find(|text| version(text).is_none()).is_some_and(|text| section_name(text, true).is_some())
    };
    has_header(text) || opens_with_section() || names.any(|name| name == "lua")
}

fn version(line: &[u8]) -> Option<u8> {
    str::from_utf8(line.trim_ascii().strip_prefix(b"version")?).ok()?.trim().parse().ok()
}
