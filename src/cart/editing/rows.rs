//! Brings a data section up to date row by row, so that comments and short rows last and a diff stays small.

use std::iter::once;

use crate::cart::hex;
use crate::cart::sections::Line;

/// The lines that said `old`, changed to say `new`. Both are whole sections, as bonk8 would write them.
pub fn revised<'a>(lines: impl Iterator<Item = Line<'a>>, old: &str, new: &str) -> String {
    let (mut old, mut new) = (old.lines(), new.lines());
    let (mut text, mut width) = (String::new(), None);
    for line in lines {
        let mut written = String::from_utf8_lossy(line.text).into_owned();
        if hex::filled(once(line)).next().is_some() {
            let (was, is) = (old.next().unwrap_or_default(), new.next().unwrap_or_default());
            let width = *width.insert(written.trim().len());
            if digits(was) != digits(is) {
                written = padded(is, width);
            }
        }
        text += &(written + "\n");
    }
    text.extend(new.map(|row| padded(row, width.unwrap_or(row.len())) + "\n"));
    text
}

fn digits(row: &str) -> &str {
    row.trim_end_matches('0')
}

/// As wide as its neighbours, or as it needs to be in whole bytes.
fn padded(row: &str, width: usize) -> String {
    let width = width.max(digits(row).len()).next_multiple_of(2);
    format!("{:0<width$}", digits(row))
}
