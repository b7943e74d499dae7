//! Tells a cart that its author works in from one that `export` wrote, and may write again.

use super::sections::{self, Document};
use super::text::{HITBOX_SECTION, SHEET_SECTION};
use super::{Cart, include, picture, replace_section};

/// Starts a comment among the hitboxes, which ends in the checksum of the file's other lines.
const STAMP: &str = "-- exported by bonk8, ";
/// What tells the exports of the first release, which have no stamp.
const LIBRARY_HEADING: &[u8] = b"-- collision, from bonk8";

/// A .p8 file with a sign that its hitboxes are copies. Any change to the file makes the sign void.
pub fn stamped(file: &[u8]) -> Vec<u8> {
    let document = Document::parse(file);
    let boxes: Vec<u8> = document.lines(HITBOX_SECTION).flat_map(|line| [line.text, b"\n"].concat()).collect();
    if boxes.is_empty() {
        return file.to_vec();
    }
    replace_section(file, HITBOX_SECTION, [stamp_for(file).as_bytes(), b"\n", &boxes].concat())
}

fn stamp_for(text: &[u8]) -> String {
    let lines = sections::lines(text).map(|line| line.text).filter(|line| !line.starts_with(STAMP.as_bytes()));
    format!("{STAMP}{:08x}", crc32fast::hash(&lines.collect::<Vec<_>>().join(&b'\n')))
}

/// What an author's `file` has that would be gone if `export` took its place.
pub fn lost_under(file: &[u8], export: &Cart) -> Vec<&'static str> {
    if file.starts_with(picture::PNG_SIGNATURE) {
        return Vec::new();
    }
    let text = sections::decode(file);
    let document = Document::parse(&text);
    let has = |section| document.lines(section).any(|line| !include::path_in(line.text).is_empty());
    let is_stamped = || document.lines(HITBOX_SECTION).next().is_some_and(|it| it.text == stamp_for(&text).as_bytes());
    let is_old_export = |cart: Cart| {
        let has_library = document.lines("lua").take(3).any(|line| line.text == LIBRARY_HEADING);
        (has_library || cart.hitboxes == export.hitboxes) && cart.to_p8().is_ok_and(|written| written == file)
    };
    let has_own_boxes = has(HITBOX_SECTION) && !is_stamped() && !Cart::read_alone("", file).is_ok_and(is_old_export);
    let has_includes = include::is_in(document.lines("lua"));
    let parts = [("includes", has_includes), ("hitboxes", has_own_boxes), ("sheet", has(SHEET_SECTION))];
    parts.into_iter().filter(|(_, is_lost)| *is_lost).map(|(name, _)| name).collect()
}
