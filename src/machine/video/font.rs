//! The built-in font, read from `assets/font.txt` at compile time.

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
