//! Text in the console's font: its letters, its width, and how it is cut to fit.

use crate::spec::p8scii;

pub const TEXT_HEIGHT: i32 = 5;
/// How many narrow characters fit between the margins of the screen.
const COLUMNS: usize = 30;

/// Host text in the console's font, whose ordinary letters are the lower-case ones.
pub fn lettered(text: &str) -> Vec<u8> {
    let letter = |character: char| match character {
        '\t' => Some(b' '),
        '`' => Some(b'\''),
        '\u{fe0f}' => None,
        _ => Some(p8scii::from_char(character.to_ascii_lowercase()).unwrap_or(b'?')),
    };
    text.chars().filter_map(letter).collect()
}

pub fn width(text: &[u8]) -> i32 {
    text.iter().map(|&character| if character < 128 { 4 } else { 8 }).sum()
}

/// One line of `text`, ending in dots if it is wider than `room`.
pub fn fitted(text: &[u8], room: i32) -> Vec<u8> {
    const DOTS: u8 = 144;
    let mut line: Vec<u8> = text.iter().copied().filter(|&character| character >= 16).take(room as usize).collect();
    if width(&line) > room {
        line.push(DOTS);
        while width(&line) > room {
            line.remove(line.len() - 2);
        }
    }
    line
}

/// As much of the end of `text` as fits in `room`.
pub fn tail(text: &[u8], room: i32) -> &[u8] {
    (0..text.len()).map(|start| &text[start..]).find(|end| width(end) <= room).unwrap_or(b"")
}

/// Breaks `text` into lines of [`COLUMNS`], at spaces where it can.
pub fn wrapped(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&character| character == b'\n').flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let fits = (1..=rest.len().min(COLUMNS)).rfind(|&end| width(&rest[..end]) <= 4 * COLUMNS as i32)?;
            let at_space = (1..=fits).rfind(|&end| rest.get(end).is_none_or(|&next| next == b' '));
            let (line, after) = rest.split_at(at_space.unwrap_or(fits));
            rest = after.trim_ascii_start();
            Some(line)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_at_spaces_and_breaks_only_long_words() {
        let text = format!("attempt to index local 'player' (a nil value)\n{}", "x".repeat(35));
        let lines: Vec<_> = wrapped(text.as_bytes()).map(String::from_utf8_lossy).collect();
        assert_eq!(lines, ["attempt to index local", "'player' (a nil value)", &"x".repeat(30), "xxxxx"]);
    }

    #[test]
    fn a_long_line_ends_in_dots() {
        assert_eq!([fitted(b"abcde", 20), fitted(b"abcdef", 20)], [&b"abcde"[..], b"abc\x90"]);
    }
}
