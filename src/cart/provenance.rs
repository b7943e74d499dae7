//! Stamps on what `export` writes. A stamp ends in a checksum of the rest of its file, so any edit makes it void, and a
//! file with a valid one holds no work of its own.

use super::{Cart, replace_section, rom, sections};

const WORDS: &str = "exported by bonk8, ";
/// The words and eight hexadecimal digits.
pub const STAMP_SIZE: usize = WORDS.len() + 8;
/// The `__meta:*__` section that holds a .p8 file's stamp.
const METADATA: &str = "export";

fn stamp_for(bytes: &[u8]) -> String {
    format!("{WORDS}{:08x}", crc32fast::hash(bytes))
}

/// The stamp on a line that is a comment of Lua's or of HTML's.
fn stamp_on(line: &[u8]) -> Option<&[u8]> {
    let comment = line.strip_prefix(b"-- ").or_else(|| line.strip_prefix(b"<!-- ")?.strip_suffix(b" -->"))?;
    comment.starts_with(WORDS.as_bytes()).then_some(comment)
}

/// Line ends do not count, as git may change them.
fn stamp_for_text(text: &[u8]) -> String {
    let lines: Vec<_> = sections::lines(text).map(|line| line.text).filter(|line| stamp_on(line).is_none()).collect();
    stamp_for(&lines.join(&b'\n'))
}

pub fn stamp_p8(file: &[u8]) -> Vec<u8> {
    let with_stamp = |stamp: &str| replace_section(file, &format!("meta:{METADATA}"), format!("-- {stamp}\n"));
    with_stamp(&stamp_for_text(&with_stamp(WORDS)))
}

/// Adds a comment to HTML or XML that ends with a line end.
pub fn stamp_markup(text: &str) -> String {
    format!("{text}<!-- {} -->\n", stamp_for_text(text.as_bytes()))
}

/// Writes over the last [`STAMP_SIZE`] bytes, which must be spare.
pub fn stamp_end(file: &mut [u8]) {
    let (content, end) = file.split_at_mut(file.len() - STAMP_SIZE);
    end.copy_from_slice(stamp_for(content).as_bytes());
}

/// Stamps a .p8.rom in the room that its code leaves, if it leaves enough. Nothing reads past the end of the code.
pub fn stamp_rom(image: &mut [u8]) {
    /// Compressed code may itself end in a few zeros.
    const GAP: usize = 16;
    if rom::code_area(image).ends_with(&[0; GAP + STAMP_SIZE]) {
        stamp_end(image);
    }
}

/// Whether a file has a stamp of any of these kinds, and has not changed since it got it.
pub fn is_stamped(file: &[u8]) -> bool {
    if let Some((content, end)) = file.split_last_chunk::<STAMP_SIZE>()
        && end.starts_with(WORDS.as_bytes())
        && end == stamp_for(content).as_bytes()
    {
        return true;
    }
    let stamp = sections::lines(file).filter_map(|line| stamp_on(line.text)).last();
    stamp.is_some_and(|stamp| stamp == stamp_for_text(file).as_bytes())
}

/// Whether this is no more than what stamping adds to the end of a text.
pub fn is_only_a_stamp(text: &[u8]) -> bool {
    let heading = format!("__meta:{METADATA}__");
    sections::lines(text).all(|line| line.text == heading.as_bytes() || stamp_on(line.text).is_some())
}

impl Cart {
    /// Drops the stamp that a cart has if it was read from an export.
    pub fn unstamped(mut self) -> Self {
        self.other_metadata.retain(|section| section.name != METADATA);
        self
    }
}
