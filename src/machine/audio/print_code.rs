//! The `\a` code of `print`, which writes notes into an sfx and plays it. [sound/print_audio, sound/print_notes]

use std::iter::{Copied, Peekable};
use std::slice;

use super::Audio;
use super::playhead::Passage;
use super::score::{FILTERS, LAST_SOUND, LOOP_END, LOOP_START, NOTES, Note, SPEED, sfx_addresses};
use crate::spec::memory::{Ram, SFX_SIZE};
use crate::spec::p8scii;

/// The lowest of the sfx that are written over when the code names none.
const FIRST_SPARE: u8 = 60;

type Code<'a> = Peekable<Copied<slice::Iter<'a, u8>>>;

impl Audio {
    /// Plays the text that follows `\a` in a printed string.
    pub fn play_print_code(&mut self, ram: &mut Ram, code: &[u8]) {
        let mut code = code.iter().copied().peekable();
        let digits = std::iter::from_fn(|| code.next_if(u8::is_ascii_digit)).take(2);
        let named = digits.map(|digit| digit - b'0').reduce(|tens, units| tens * 10 + units);
        let sfx = named.or_else(|| self.spare_sfx()).map_or(LAST_SOUND, |sfx| sfx.min(LAST_SOUND));
        if named.is_none() || code.peek().is_some() {
            ram[sfx_addresses(sfx)].copy_from_slice(&compose(code));
        }
        // Unlike `sfx`, this leaves other copies playing.
        self.start(ram, Passage::whole(sfx), None);
    }

    fn spare_sfx(&self) -> Option<u8> {
        let playing = || self.effects.iter().filter_map(|channel| channel.playhead);
        (FIRST_SPARE..=LAST_SOUND).rfind(|&sfx| playing().all(|playhead| playhead.sfx != sfx))
    }
}

fn parameter(code: &mut Code) -> u8 {
    code.next().map_or(0, p8scii::parameter) as u8
}

fn compose(mut code: Code) -> [u8; SFX_SIZE] {
    let mut sfx = [0; SFX_SIZE];
    sfx[SPEED] = 4;
    while let Some(attribute) = code.next_if(|byte| b"slz".contains(byte)) {
        match attribute {
            b's' => sfx[SPEED] = parameter(&mut code),
            b'l' => (sfx[LOOP_START], sfx[LOOP_END]) = (parameter(&mut code), parameter(&mut code)),
            _ => sfx[FILTERS] = parameter(&mut code).wrapping_mul(2),
        }
    }
    if code.peek().is_none() {
        let beep = Note::new(46, 0, 5, 0);
        sfx[..2].copy_from_slice(&beep.to_bytes());
        sfx[SPEED] = 16;
    }
    let tune = Tune { code, octave: 3, instrument: 5, volume: 5, effect: 0 };
    for (bytes, note) in sfx.chunks_mut(2).zip(tune).take(NOTES as usize) {
        bytes.copy_from_slice(&note.to_bytes());
    }
    sfx
}

struct Tune<'a> {
    code: Code<'a>,
    octave: u8,
    instrument: u8,
    volume: u8,
    effect: u8,
}

impl Tune<'_> {
    /// Any character that means nothing else is a C.
    fn note(&mut self, letter: u8) -> Note {
        let natural = b"c d ef g a b".iter().position(|&name| name == letter).unwrap_or(0) as i32;
        let accidental = match self.code.next_if(|byte| b"#-".contains(byte)) {
            Some(b'#') => 1,
            Some(_) => -1,
            None => 0,
        };
        if let Some(digit) = self.code.next_if(|byte| (b'0'..=b'5').contains(byte)) {
            self.octave = digit - b'0';
        }
        let pitch = (i32::from(self.octave) * 12 + natural + accidental).clamp(0, 63);
        Note::new(pitch as u8, self.instrument, self.volume, self.effect)
    }
}

impl Iterator for Tune<'_> {
    type Item = Note;

    fn next(&mut self) -> Option<Note> {
        loop {
            match self.code.next()? {
                b'i' => self.instrument = parameter(&mut self.code),
                b'v' => self.volume = parameter(&mut self.code),
                b'x' => self.effect = parameter(&mut self.code),
                b'<' => self.volume = self.volume.saturating_sub(1),
                b'>' => self.volume = self.volume.saturating_add(1).min(7),
                b'.' => return Some(Note::default()),
                letter => return Some(self.note(letter)),
            }
        }
    }
}
