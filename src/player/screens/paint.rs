//! Panels and lettering on a finished picture.

use crate::machine::video::{Picture, draw_text};
use crate::spec::area::SIDE;
use crate::spec::p8scii;

pub const BLACK: u8 = 0;
pub const NAVY: u8 = 1;
pub const GREY: u8 = 6;
pub const WHITE: u8 = 7;
pub const RED: u8 = 8;
pub const YELLOW: u8 = 10;
pub const GREEN: u8 = 11;
pub const LILAC: u8 = 13;

/// From one row of a list to the next.
pub const ROW: i32 = 8;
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

pub fn fill(picture: &mut Picture, (x, y): (i32, i32), (width, height): (i32, i32), colour: u8) {
    let (left, right) = (x.clamp(0, SIDE) as usize, (x + width).clamp(0, SIDE) as usize);
    for row in y.max(0)..(y + height).min(SIDE) {
        picture[(row * SIDE) as usize..][left..right].fill(colour);
    }
}

/// A strip across the screen with one line of text in it.
pub fn bar(picture: &mut Picture, y: i32, text: &[u8], ink: u8, paper: u8) {
    fill(picture, (0, y), (SIDE, 9), paper);
    draw_text(picture, &fitted(text, SIDE - 8), 4, y + 2, ink);
}

/// A framed panel in the middle of the screen. Gives its top left corner.
pub fn panel(picture: &mut Picture, (width, height): (i32, i32)) -> (i32, i32) {
    let (x, y) = ((SIDE - width) / 2, (SIDE - height) / 2);
    for (border, colour) in [(2, BLACK), (1, WHITE), (0, BLACK)] {
        fill(picture, (x - border, y - border), (width + 2 * border, height + 2 * border), colour);
    }
    (x, y)
}

/// Darkens a picture, so that what is drawn over it stands out.
pub fn dim(picture: &mut [u8]) {
    #[rustfmt::skip]
    const DARKER: [u8; 32] = [
        0, 17, 18, 19, 20, 21, 5, 13, 2, 4, 4, 3, 1, 1, 2, 5,
        0, 0, 16, 17, 16, 16, 21, 5, 18, 20, 3, 19, 1, 18, 2, 4,
    ];
    picture.iter_mut().for_each(|colour| *colour = DARKER[usize::from(*colour) % DARKER.len()]);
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
