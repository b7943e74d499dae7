//! Lines of code with letters that P8SCII lacks, as in `-- déjà vu`. A cart holds their bytes, which it takes for kana.

use crate::spec::p8scii;

/// Old carts have their glyphs as single bytes up to here. Any higher one that is not UTF-8 is a Latin-1 letter.
const LAST_OLD_GLYPH: u8 = 0x99;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForeignLine {
    pub file: String,
    pub number: usize,
    /// As the cart has it.
    pub code: Vec<u8>,
    /// As a .p8 file should have it.
    pub spelled: Vec<u8>,
}

/// The line in the usual spelling of a .p8 file, but for its foreign letters, if it has any.
pub fn keeping_foreign_letters(line: &[u8]) -> Option<Vec<u8>> {
    if line.is_ascii() {
        return None;
    }
    let usual = |text: &[u8]| p8scii::to_unicode(&p8scii::from_unicode(text)).into_bytes();
    let mut spelled = Vec::new();
    for chunk in line.utf8_chunks() {
        for letter in chunk.valid().split_inclusive(|_| true).map(str::as_bytes).filter(|letter| *letter != [0]) {
            spelled.extend(if p8scii::from_unicode(letter).len() > 1 { letter.to_vec() } else { usual(letter) });
        }
        spelled
            .extend(chunk.invalid().iter().flat_map(|&it| if it > LAST_OLD_GLYPH { vec![it] } else { usual(&[it]) }));
    }
    (spelled != usual(line) && p8scii::from_unicode(&spelled) == p8scii::from_unicode(line)).then_some(spelled)
}
