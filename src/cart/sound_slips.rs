//! Rows of `__sfx__` and `__music__` that are read without complaint, but seldom as their writer meant.

use super::hex::{self, DataSection};
use super::sections::{self, Document, Line};
use super::{Cart, SourceLine};
use crate::spec::memory::{MUSIC, SFX, SFX_SIZE};

const MUSIC_DIGITS: usize = 10;
const SETTINGS_DIGITS: usize = 8;
const NOTE_DIGITS: usize = 5;

/// Each with what is odd about it, in the order of the file that `cart` was read from.
pub fn sound_slips(file: &[u8], cart: &Cart) -> Vec<(SourceLine, String)> {
    let text = sections::decode(file);
    let document = Document::parse(&text);
    let (mut slips, mut blamed): (Vec<(Line, String)>, _) = (Vec::new(), Vec::new());
    for (section, noun) in [(DataSection::Sfx, "sfx"), (DataSection::Music, "pattern")] {
        let (mut number, mut gap) = (0, None);
        for line in document.lines(section.name()) {
            if !hex::is_row(&line) {
                gap = gap.or(Some(line).filter(|line| line.text.trim_ascii().is_empty()));
                continue;
            }
            let skipped = format!("a blank line does not count, so the next row is {noun} {number}");
            slips.extend(gap.take().map(|blank| (blank, skipped)));
            let digits = line.text.iter().filter(|byte| byte.is_ascii_hexdigit()).count();
            let slip = match section {
                _ if number >= 64 => Some(format!("there is no {noun} {number}, so this row is ignored")),
                // PICO-8 itself wrote these short rows, before it had music.
                DataSection::Music if cart.version <= 2 && digits == MUSIC_DIGITS - 2 => None,
                DataSection::Music if digits < MUSIC_DIGITS => Some(format!(
                    "pattern {number} has {digits} of its {MUSIC_DIGITS} digits, so its last channels play sfx 0; 40 is off"
                )),
                DataSection::Music => empty_part(cart, number, &mut blamed)
                    .map(|sfx| format!("pattern {number} plays sfx {sfx}, which is empty")),
                _ => is_cut_short(line, digits)
                    .then(|| format!("sfx {number} ends in the middle of a note of five digits")),
            };
            slips.extend(slip.map(|slip| (line, slip)));
            number += 1;
        }
    }
    slips.sort_by_key(|(line, _)| line.number);
    let quoted = |line: Line| SourceLine { number: line.number, text: String::from_utf8_lossy(line.text).into_owned() };
    slips.into_iter().map(|(line, slip)| (quoted(line), slip)).collect()
}

/// Tools drop the zeros at the end of a row, but a note that has no volume yet is a slip.
fn is_cut_short(line: Line, digits: usize) -> bool {
    let extra = digits.saturating_sub(SETTINGS_DIGITS) % NOTE_DIGITS;
    extra < 4 && line.text.trim_ascii().iter().rev().take(extra).any(|&digit| digit != b'0')
}

/// An sfx of the pattern that has no notes, and has not been `blamed` yet.
fn empty_part(cart: &Cart, pattern: usize, blamed: &mut Vec<usize>) -> Option<usize> {
    let is_empty = |&sfx: &usize| cart.rom[SFX + sfx * SFX_SIZE..][..64].iter().all(|&byte| byte == 0);
    let parts = cart.rom[MUSIC + 4 * pattern..][..4].iter().map(|byte| usize::from(byte & 0x7f));
    parts.filter(|sfx| *sfx < 64 && !blamed.contains(sfx)).find(is_empty).inspect(|&sfx| blamed.push(sfx))
}
