//! A cart's sounds and music as things to change: by the editor, by a recipe, or as text.

pub mod notation;
#[cfg(feature = "editor")]
pub mod recipes;
#[cfg(feature = "editor")]
pub mod usage;

#[cfg(feature = "editor")]
use std::ops::RangeInclusive;

#[cfg(feature = "editor")]
use crate::cart::Cart;
use crate::machine::audio::score::{self, CHANNELS, Filters, NOTES, Note, Sfx};
use crate::spec::memory::{MUSIC, Rom};

/// The built-in instruments. The eight after them are sfx 0 to 7.
pub const WAVES: [&str; 8] = ["triangle", "tilted", "saw", "square", "pulse", "organ", "noise", "phaser"];
pub const EFFECTS: [&str; 8] = ["none", "slide", "vibrato", "drop", "fadein", "fadeout", "arp", "slowarp"];
pub const SEMITONES: [&str; 12] = ["c", "c#", "d", "d#", "e", "f", "f#", "g", "g#", "a", "a#", "b"];
pub const USUAL_VOLUME: u8 = 5;
/// In a loop's start, this marks a drawn waveform. In a channel of a pattern, it is one of the pattern's flags.
pub const HIGH_BIT: u8 = 0x80;
/// In a channel of a pattern.
pub const OFF: u8 = 0x40;

/// One of the four numbers of a note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Field {
    #[default]
    Pitch,
    Instrument,
    Volume,
    Effect,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Pitch, Self::Instrument, Self::Volume, Self::Effect];

    pub fn highest(self) -> u8 {
        match self {
            Self::Pitch => 63,
            Self::Instrument => 15,
            Self::Volume | Self::Effect => 7,
        }
    }

    pub fn of(self, note: Note) -> u8 {
        match self {
            Self::Pitch => note.pitch() as u8,
            Self::Instrument => note.instrument() + 8 * u8::from(note.is_custom()),
            Self::Volume => note.volume() as u8,
            Self::Effect => note.effect() as u8,
        }
    }

    /// `old` with this field as near to `value` as it goes.
    #[cfg(feature = "editor")]
    pub fn set(self, old: Note, value: impl Into<i32>) -> Note {
        let mut fields = Self::ALL.map(|field| field.of(old));
        fields[self as usize] = value.into().clamp(0, self.highest().into()) as u8;
        note(fields)
    }
}

/// The fields are in the order of [`Field::ALL`].
pub fn note([pitch, instrument, volume, effect]: [u8; 4]) -> Note {
    let plain = Note::new(pitch, instrument, volume, effect);
    if instrument < 8 { plain } else { plain.customised() }
}

/// As PICO-8 numbers the octaves: from `c0` to `d#5`, with `a2` at 440 Hz.
pub fn pitch_name(pitch: u8) -> String {
    format!("{}{}", SEMITONES[usize::from(pitch % 12)], pitch / 12)
}

pub fn instrument_name(instrument: u8) -> String {
    WAVES.get(usize::from(instrument)).map_or_else(|| format!("inst{}", instrument - 8), |name| (*name).to_owned())
}

pub fn notes(rom: &Rom, sfx: u8) -> impl DoubleEndedIterator<Item = Note> {
    (0..NOTES).map(move |index| Sfx::read(rom, sfx).note(index))
}

pub fn sfx_bytes(rom: &mut Rom, sfx: u8) -> &mut [u8] {
    &mut rom[score::sfx_addresses(sfx)]
}

pub fn set_note(rom: &mut Rom, sfx: u8, index: i32, note: Note) {
    sfx_bytes(rom, sfx).as_chunks_mut().0[index as usize] = note.to_bytes();
}

/// Changes the notes that are not rests.
#[cfg(feature = "editor")]
pub fn change_notes(rom: &mut Rom, sfx: u8, rows: RangeInclusive<i32>, change: impl Fn(Note) -> Note) {
    for row in rows {
        let old = Sfx::read(rom, sfx).note(row);
        set_note(rom, sfx, row, if old.volume() > 0 { change(old) } else { old });
    }
}

/// Makes an sfx what it is in a new cart.
#[cfg(feature = "editor")]
pub fn blank_sfx(rom: &mut Rom, sfx: u8) {
    sfx_bytes(rom, sfx).copy_from_slice(&Cart::default().rom[score::sfx_addresses(sfx)]);
}

/// The byte of an sfx that holds its filters, without its lowest bit, which is PICO-8's choice of view.
pub fn filter_byte(Filters { noiz, buzz, detune, reverb, dampen }: Filters) -> u32 {
    2 * u32::from(noiz) + 4 * u32::from(buzz) + 8 * u32::from(detune) + 24 * u32::from(reverb) + 72 * u32::from(dampen)
}

pub fn pattern_bytes(rom: &mut Rom, pattern: u8) -> &mut [u8; CHANNELS] {
    &mut rom[MUSIC..].as_chunks_mut().0[usize::from(pattern)]
}

/// What PICO-8 has in a channel that was never used.
pub fn unused_channel(channel: usize) -> u8 {
    OFF + 1 + channel as u8
}
