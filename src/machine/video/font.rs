//! The built-in font, read from `assets/font.txt` at compile time.

use super::{Picture, SIDE};

/// Eight rows of eight pixels, the low bit on the left.
pub type Bitmap = [u8; 8];

/// The first character that is drawn; those below it are control codes.
pub const FIRST_GLYPH: u8 = 16;
/// Characters from here up are twice as wide.
pub const FIRST_WIDE_GLYPH: u8 = 128;
pub const CELL_WIDTH: i32 = 4;
pub const CELL_HEIGHT: i32 = 6;
const GLYPH_ROWS: usize = 5;

pub static GLYPHS: [Bitmap; 256] = parse(include_bytes!("../../../assets/font.txt"));

/// Reads blocks of five rows, each row running through eight glyphs.
const fn parse(text: &[u8]) -> [Bitmap; 256] {
    let mut glyphs = [[0; 8]; 256];
    let (mut at, mut pixels, mut is_row) = (0, 0, false);
    while at < text.len() {
        if at == 0 || text[at - 1] == b'\n' {
            is_row = matches!(text[at], b'#' | b'.');
        }
        if is_row && matches!(text[at], b'#' | b'.') {
            let (row, column) = (pixels / 64, pixels % 64);
            let character = FIRST_GLYPH as usize + row / GLYPH_ROWS * 8 + column / 8;
            glyphs[character][row % GLYPH_ROWS] |= ((text[at] == b'#') as u8) << (column % 8);
            pixels += 1;
        }
        at += 1;
    }
    assert!(pixels == (256 - FIRST_GLYPH as usize) * GLYPH_ROWS * 8, "the font has the wrong number of pixels");
    glyphs
}

/// Writes P8SCII over a finished picture, for menus and messages. Of the control codes it knows only the newline.
pub fn draw_text(picture: &mut Picture, text: &[u8], x: i32, y: i32, colour: u8) {
    for (line, top) in text.split(|&byte| byte == b'\n').zip((y..SIDE).step_by(CELL_HEIGHT as usize)) {
        let mut left = x;
        for &character in line {
            if left >= SIDE {
                break;
            }
            for (y, bits) in (top..SIDE).zip(GLYPHS[usize::from(character)]).filter(|&(y, _)| y >= 0) {
                for (x, _) in (left..SIDE).zip(0..8).filter(|&(x, bit)| x >= 0 && bits >> bit & 1 == 1) {
                    picture[(y * SIDE + x) as usize] = colour;
                }
            }
            left += if character < FIRST_WIDE_GLYPH { CELL_WIDTH } else { 2 * CELL_WIDTH };
        }
    }
}
