//! Brings a data section up to date row by row, so that comments and short rows last and a diff stays small.

use crate::cart::hex::{self, DataSection};
use crate::cart::sections::Line;
use crate::spec::memory::Rom;

/// The lines that said `old`, changed to say `new`.
pub fn revised(section: DataSection, lines: &[Line], old: &Rom, new: &Rom) -> Vec<u8> {
    let (written, needed) = (lines.iter().filter(|line| hex::is_row(line)).count(), section.rows_in_use(new));
    // A file that was saved with blank rows at its end keeps them.
    let kept = if written == section.rows_in_use(old) { needed } else { written.max(needed) };
    let (mut text, mut width, mut index) = (Vec::new(), None, 0);
    for line in lines {
        if !hex::is_row(line) {
            text.extend([line.text, b"\n"].concat());
            continue;
        }
        width = Some(line.text.trim_ascii().len());
        match section.row(new, index).filter(|row| section.row(old, index).as_ref() != Some(row)) {
            _ if index >= kept => {}
            Some(row) => text.extend(fitted(section, &row, width).bytes()),
            None => text.extend([line.text, b"\n"].concat()),
        }
        index += 1;
    }
    for row in (written..needed).filter_map(|index| section.row(new, index)) {
        text.extend(fitted(section, &row, width).bytes());
    }
    text
}

/// A line as wide as its neighbour, or as it needs to be in whole bytes or notes.
fn fitted(section: DataSection, row: &str, neighbour: Option<usize>) -> String {
    let width = neighbour.unwrap_or(row.len()).max(row.trim_end_matches('0').len());
    let width = match section {
        DataSection::Gfx | DataSection::Gff | DataSection::Map => width.next_multiple_of(2),
        DataSection::Sfx => 8 + width.saturating_sub(8).next_multiple_of(5),
        DataSection::Music => row.len(),
    };
    format!("{}\n", &row[..width.min(row.len())])
}
