//! The sections of a .p8 file that spell data in hex digits.

use super::error::{CartError, Problem};
use super::picture::{Label, SIDE};
use super::sections::Line;
use crate::spec::memory::{FLAGS, MAP, MUSIC, ROM_SIZE, Rom, SFX, SFX_SIZE, SHARED, SHEET};

const NOTE_BYTES: usize = 64;
/// Where a sound's speed is, after its notes and its filters.
const SPEED: usize = NOTE_BYTES + 1;

/// A section that holds a part of the cart's data, one row to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataSection {
    Gfx,
    Gff,
    Map,
    Sfx,
    Music,
}

struct Layout {
    name: &'static str,
    start: usize,
    rows: usize,
    row_bytes: usize,
    row_digits: usize,
}

impl DataSection {
    /// In the order that PICO-8 writes them.
    pub const ALL: [Self; 5] = [Self::Gfx, Self::Gff, Self::Map, Self::Sfx, Self::Music];

    const fn layout(self) -> Layout {
        let (name, start, rows, row_bytes, row_digits) = match self {
            Self::Gfx => ("gfx", SHEET, 128, 64, 128),
            Self::Gff => ("gff", FLAGS, 2, 128, 256),
            Self::Map => ("map", MAP, 32, 128, 256),
            Self::Sfx => ("sfx", SFX, 64, SFX_SIZE, 168),
            Self::Music => ("music", MUSIC, 64, 4, 10),
        };
        Layout { name, start, rows, row_bytes, row_digits }
    }

    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    /// Fills this section's part of `rom`. Missing rows stay as they are, and missing digits are 0.
    pub(super) fn read<'a>(
        self,
        file: &str,
        lines: impl Iterator<Item = Line<'a>>,
        rom: &mut Rom,
    ) -> Result<(), CartError> {
        let Layout { name, start, rows, row_bytes, row_digits } = self.layout();
        // The first versions wrote all 64 rows of the map, the lower ones blank unless they were in use.
        let shared_rows = if self == Self::Map { rows } else { 0 };
        for (line, index) in filled(lines).zip(0..rows + shared_rows) {
            let digits =
                digits(name, line, 16, row_digits).map_err(|problem| CartError::on_line(file, line, problem))?;
            if index < rows {
                self.pack(&digits, &mut rom[start + index * row_bytes..][..row_bytes]);
            } else if digits.iter().any(|&digit| digit != 0) {
                self.pack(&digits, &mut rom[SHARED + (index - rows) * row_bytes..][..row_bytes]);
            }
        }
        Ok(())
    }

    /// This section's lines, without the rows at its end that a blank cart has anyway.
    pub fn write(self, rom: &Rom) -> String {
        (0..self.rows_in_use(rom)).filter_map(|index| self.row(rom, index)).map(|row| row + "\n").collect()
    }

    /// The number of rows up to the last that is not blank.
    pub fn rows_in_use(self, rom: &Rom) -> usize {
        let blank = blank_rom();
        let is_used = |&index: &usize| self.row_bytes(rom, index) != self.row_bytes(&blank, index);
        (0..self.layout().rows).rfind(is_used).map_or(0, |last| last + 1)
    }

    /// A whole row's digits, if the section has such a row.
    pub fn row(self, rom: &Rom, index: usize) -> Option<String> {
        self.row_bytes(rom, index).map(|bytes| self.spell(bytes))
    }

    fn row_bytes(self, rom: &Rom, index: usize) -> Option<&[u8]> {
        let Layout { start, rows, row_bytes, .. } = self.layout();
        rom[start..].chunks(row_bytes).take(rows).nth(index)
    }

    fn spell(self, row: &[u8]) -> String {
        match self {
            Self::Gfx => spell_bytes(row.iter().map(|pixels| pixels.rotate_left(4))),
            Self::Gff | Self::Map => spell_bytes(row.iter().copied()),
            Self::Sfx => {
                let (notes, settings) = row.split_at(NOTE_BYTES);
                let notes = notes.as_chunks().0.iter().map(|&note| {
                    let bits = u16::from_le_bytes(note);
                    let instrument = bits >> 6 & 7 | (bits >> 15) << 3;
                    format!("{:02x}{instrument:x}{}{}", bits & 0x3f, bits >> 9 & 7, bits >> 12 & 7)
                });
                spell_bytes(settings.iter().copied()) + &notes.collect::<String>()
            }
            Self::Music => {
                let flags: u8 = (0..).zip(row).map(|(index, channel)| channel >> 7 << index).sum();
                format!("{flags:02x} {}", spell_bytes(row.iter().map(|channel| channel & 0x7f)))
            }
        }
    }

    fn pack(self, digits: &[u8], row: &mut [u8]) {
        let byte = |index: usize| digits[2 * index] << 4 | digits[2 * index + 1];
        match self {
            Self::Gfx => (0..).zip(row).for_each(|(index, pixels)| *pixels = byte(index).rotate_left(4)),
            Self::Gff | Self::Map => (0..).zip(row).for_each(|(index, cell)| *cell = byte(index)),
            Self::Sfx => {
                let (notes, settings) = row.split_at_mut(NOTE_BYTES);
                (0..).zip(settings).for_each(|(index, setting)| *setting = byte(index));
                for (note, digits) in notes.as_chunks_mut().0.iter_mut().zip(digits[8..].as_chunks().0) {
                    let [high, low, instrument, volume, effect] = digits.map(u16::from);
                    let pitch = (high << 4 | low) & 0x3f;
                    let bits = pitch | (instrument & 7) << 6 | (volume & 7) << 9 | (effect & 7) << 12;
                    *note = (bits | (instrument >> 3) << 15).to_le_bytes();
                }
            }
            // A pattern's flags are stored as the top bits of its channels.
            Self::Music => {
                (0..).zip(row).for_each(|(index, channel)| *channel = byte(index + 1) | (byte(0) >> index & 1) << 7)
            }
        }
    }
}

/// What a .p8 file with no data sections holds: sounds have a speed, and music channels are off.
pub fn blank_rom() -> Box<Rom> {
    let mut rom = Box::new([0; ROM_SIZE]);
    for pattern in rom[MUSIC..SFX].chunks_mut(4) {
        pattern.copy_from_slice(&[0x41, 0x42, 0x43, 0x44]);
    }
    for (index, sound) in rom[SFX..].chunks_mut(SFX_SIZE).enumerate() {
        sound[SPEED] = if index == 0 { 1 } else { 16 };
    }
    rom
}

/// Reads `__label__`, whose digits go on to `v` for the secret colours.
pub fn read_label<'a>(file: &str, lines: impl Iterator<Item = Line<'a>>) -> Result<Option<Label>, CartError> {
    let mut label = None;
    for (y, line) in filled(lines).take(SIDE).enumerate() {
        let row = digits("label", line, 32, SIDE).map_err(|problem| CartError::on_line(file, line, problem))?;
        label.get_or_insert_with(Label::default).0[y * SIDE..][..SIDE].copy_from_slice(&row);
    }
    Ok(label)
}

pub fn write_label(label: &Label) -> String {
    let digits = |row: &[u8]| row.iter().filter_map(|&colour| char::from_digit(colour.into(), 32)).collect::<String>();
    label.0.chunks(SIDE).map(|row| digits(row) + "\n").collect()
}

fn spell_bytes(bytes: impl Iterator<Item = u8>) -> String {
    bytes.map(|byte| format!("{byte:02x}")).collect()
}

fn filled<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    lines.filter(is_row)
}

/// People leave notes between the rows, in what look like Lua's comments.
pub(super) fn is_row(line: &Line) -> bool {
    // DOS editors end a file with Ctrl+Z, and some tools with NUL.
    line.text.trim_ascii().first().is_some_and(|first| !b"-/]\0\x1a".contains(first))
}

/// The values of a line's first `count` digits.
fn digits(section: &'static str, line: Line, radix: u32, count: usize) -> Result<Vec<u8>, Problem> {
    let mut values = vec![0; count];
    let written = line.text.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace() && **byte != 0);
    for (value, (index, &byte)) in values.iter_mut().zip(written) {
        *value = char::from(byte).to_digit(radix).ok_or_else(|| {
            let found = String::from_utf8_lossy(&line.text[index..]).chars().next().unwrap_or_default();
            Problem::Digit { section, column: index + 1, found }
        })? as u8;
    }
    Ok(values)
}
