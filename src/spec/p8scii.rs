//! P8SCII, the 8-bit character set, and its spelling in Unicode.

/// Characters 0 to 31.
#[rustfmt::skip]
const LOW: [char; 32] = [
    '\0', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '\t', '\n', 'ᵇ', 'ᶜ', '\r', 'ᵉ', 'ᶠ',
    '▮', '■', '□', '⁙', '⁘', '‖', '◀', '▶', '「', '」', '¥', '•', '、', '。', '゛', '゜',
];

/// Characters 128 to 255.
#[rustfmt::skip]
const HIGH: [char; 128] = [
    '█', '▒', '🐱', '⬇', '░', '✽', '●', '♥', '☉', '웃', '⌂', '⬅', '😐', '♪', '🅾', '◆',
    '…', '➡', '★', '⧗', '⬆', 'ˇ', '∧', '❎', '▤', '▥', 'あ', 'い', 'う', 'え', 'お', 'か',
    'き', 'く', 'け', 'こ', 'さ', 'し', 'す', 'せ', 'そ', 'た', 'ち', 'つ', 'て', 'と', 'な', 'に',
    'ぬ', 'ね', 'の', 'は', 'ひ', 'ふ', 'へ', 'ほ', 'ま', 'み', 'む', 'め', 'も', 'や', 'ゆ', 'よ',
    'ら', 'り', 'る', 'れ', 'ろ', 'わ', 'を', 'ん', 'っ', 'ゃ', 'ゅ', 'ょ', 'ア', 'イ', 'ウ', 'エ',
    'オ', 'カ', 'キ', 'ク', 'ケ', 'コ', 'サ', 'シ', 'ス', 'セ', 'ソ', 'タ', 'チ', 'ツ', 'テ', 'ト',
    'ナ', 'ニ', 'ヌ', 'ネ', 'ノ', 'ハ', 'ヒ', 'フ', 'ヘ', 'ホ', 'マ', 'ミ', 'ム', 'メ', 'モ', 'ヤ',
    'ユ', 'ヨ', 'ラ', 'リ', 'ル', 'レ', 'ロ', 'ワ', 'ヲ', 'ン', 'ッ', 'ャ', 'ュ', 'ョ', '◜', '◝',
];

const HOLLOW_CIRCLE: u8 = 127;
/// The arrows and the O button, which are followed by [`EMOJI_STYLE`].
const EMOJI: [u8; 5] = [131, 139, 142, 145, 148];
const EMOJI_STYLE: char = '\u{fe0f}';
const TEXT_STYLE: char = '\u{fe0e}';

/// The Unicode character for a P8SCII one.
pub fn to_char(byte: u8) -> char {
    match byte {
        0..32 => LOW[usize::from(byte)],
        32..HOLLOW_CIRCLE => byte.into(),
        HOLLOW_CIRCLE => '○',
        128.. => HIGH[usize::from(byte - 128)],
    }
}

/// The P8SCII character for a Unicode one, if there is any.
pub fn from_char(character: char) -> Option<u8> {
    match character {
        // The upper part is what an editor makes of an old cart's glyphs when it takes them for Latin-1.
        '\0'..='\u{9f}' => Some(character as u8),
        // Code that is copied from a web page has these for its spaces.
        '\u{a0}' => Some(b' '),
        // PICO-8's clipboard spells its small letters in italics.
        '𝘢'..='𝘻' => Some(b'A' + (character as u32 - '𝘢' as u32) as u8),
        _ => (0..32).chain(HOLLOW_CIRCLE..=255).find(|&byte| to_char(byte) == character),
    }
}

/// Spells text as `printh` and .p8 files do.
pub fn to_unicode(text: &[u8]) -> String {
    let mut spelled = String::with_capacity(text.len());
    for &byte in text {
        spelled.push(to_char(byte));
        if EMOJI.contains(&byte) {
            spelled.push(EMOJI_STYLE);
        }
    }
    spelled
}

/// Reads UTF-8 as P8SCII. Bytes that are not UTF-8 are P8SCII already, as in carts from old versions, and a character
/// that P8SCII lacks stays as its bytes.
pub fn from_unicode(text: &[u8]) -> Vec<u8> {
    let mut read = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars().filter(|&c| c != EMOJI_STYLE && c != TEXT_STYLE) {
            match from_char(character) {
                Some(byte) => read.push(byte),
                None => read.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        read.extend_from_slice(chunk.invalid());
    }
    read
}

/// The parameter of a control code: a hexadecimal digit, or a letter that goes on from `f`.
pub fn parameter(byte: u8) -> i32 {
    match byte {
        b'0'..=b'9' => i32::from(byte - b'0'),
        b'a'.. => i32::from(byte - b'a') + 10,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_survives_the_round_trip() {
        let all: Vec<u8> = (0..=255).collect();
        assert_eq!(from_unicode(to_unicode(&all).as_bytes()), all);
    }

    #[test]
    fn a_glyph_is_read_however_it_was_saved() {
        for spelling in ["⬅\u{fe0f}".as_bytes(), "⬅".as_bytes(), "\u{8b}".as_bytes(), b"\x8b"] {
            assert_eq!(from_unicode(spelling), [139]);
        }
    }
}
