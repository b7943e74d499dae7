//! The sounds that every game needs, for people who are not musicians. Each comes out as ordinary notes.

use std::ops::RangeInclusive;

use super::{Field, note, notes, set_note, sfx_bytes};
use crate::machine::audio::score::{Effect, NOTES, Note, SPEED};
use crate::spec::memory::Rom;

const TRIANGLE: u8 = 0;
const SAW: u8 = 2;
const SQUARE: u8 = 3;
const PULSE: u8 = 4;
const ORGAN: u8 = 5;
const NOISE: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    Jump,
    Coin,
    Shot,
    Hit,
    Blip,
    Explosion,
    PowerUp,
}

/// Numbers that look random, and are the same in every sitting.
#[derive(Default)]
pub struct Dice(u32);

impl Dice {
    fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0 += 1;
        let mixed = crc32fast::hash(&self.0.to_le_bytes()).wrapping_mul(0x9e37_79b9) >> 16;
        range.start() + mixed as i32 % (range.end() - range.start() + 1)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..=choices.len() as i32 - 1) as usize]
    }
}

/// What a recipe decides.
struct Outline {
    speed: i32,
    wave: u8,
    pitches: Vec<i32>,
    /// Of the first and the last note.
    volumes: (i32, i32),
    /// The notes at the start that are noise, for a crack.
    noisy: usize,
}

impl Recipe {
    pub const ALL: [Self; 7] =
        [Self::Jump, Self::Coin, Self::Shot, Self::Hit, Self::Blip, Self::Explosion, Self::PowerUp];

    pub fn name(self) -> &'static str {
        ["jump", "coin", "shot", "hit", "blip", "explosion", "power-up"][self as usize]
    }

    /// Puts a new sound of this kind in place of `sfx`.
    pub fn make(self, rom: &mut Rom, sfx: u8, dice: &mut Dice) {
        let Outline { speed, wave, pitches, volumes: (first, last), noisy } = self.outline(dice);
        sfx_bytes(rom, sfx).fill(0);
        sfx_bytes(rom, sfx)[SPEED] = speed as u8;
        let end = pitches.len() as i32 - 1;
        for (index, pitch) in (0..).zip(pitches) {
            let effect = if index == end { Effect::FadeOut } else { Effect::None };
            let wave = if (index as usize) < noisy { NOISE } else { wave };
            let volume = first + (last - first) * index / end;
            set_note(rom, sfx, index, Field::Pitch.set(note([0, wave, volume as u8, effect as u8]), pitch));
        }
    }

    fn outline(self, dice: &mut Dice) -> Outline {
        /// From a pitch, by half semitones a note.
        fn sweep(start: i32, rise: i32, length: i32) -> Vec<i32> {
            (0..length).map(|index| start + rise * index / 2).collect()
        }
        let tone = dice.pick(&[SQUARE, PULSE, SQUARE, TRIANGLE, ORGAN]);
        let outline = |speed, wave, pitches, volumes| Outline { speed, wave, pitches, volumes, noisy: 0 };
        match self {
            Self::Jump => {
                outline(dice.roll(1..=2), tone, sweep(dice.roll(14..=26), dice.roll(2..=4), dice.roll(10..=14)), (5, 2))
            }
            Self::Coin => {
                let (low, leap) = (dice.roll(40..=50), dice.pick(&[5, 7, 12]));
                outline(dice.roll(4..=7), tone, [vec![low], sweep(low + leap, 0, dice.roll(3..=5))].concat(), (5, 2))
            }
            Self::Shot => {
                let pitches = sweep(dice.roll(48..=60), -dice.roll(4..=7), dice.roll(9..=13));
                Outline {
                    noisy: dice.pick(&[0, 1]),
                    ..outline(dice.roll(1..=2), dice.pick(&[SAW, SQUARE, PULSE]), pitches, (5, 1))
                }
            }
            Self::Hit => {
                let pitches = sweep(dice.roll(26..=38), -dice.roll(7..=10), dice.roll(5..=6));
                Outline {
                    noisy: dice.pick(&[2, 3]),
                    ..outline(dice.roll(2..=3), dice.pick(&[SAW, SQUARE]), pitches, (7, 3))
                }
            }
            Self::Explosion => {
                let falling = sweep(dice.roll(24..=34), -2, dice.roll(14..=22));
                let pitches = falling.into_iter().map(|pitch| pitch + dice.roll(-3..=3)).collect();
                outline(dice.roll(4..=7), NOISE, pitches, (7, 1))
            }
            Self::PowerUp => {
                let (root, climb, chord) =
                    (dice.roll(22..=32), dice.pick(&[2, 4, 5]), dice.pick(&[[0, 4, 7], [0, 5, 9], [0, 7, 12]]));
                let pitches =
                    (0..dice.roll(4..=5)).flat_map(|turn| chord.map(|step| root + climb * turn + step)).collect();
                outline(dice.roll(3..=5), tone, pitches, (5, 3))
            }
            Self::Blip => outline(dice.roll(3..=5), tone, sweep(dice.roll(30..=50), dice.pick(&[0, 0, 8]), 2), (4, 4)),
        }
    }
}

/// Makes a sound a little higher or lower, steeper or flatter, and faster or slower, and now and then changes its tone.
pub fn vary(rom: &mut Rom, sfx: u8, dice: &mut Dice) {
    let old: Vec<Note> = notes(rom, sfx).collect();
    let length = old.iter().rposition(|note| note.volume() > 0).map_or(1, |last| last as i32 + 1);
    let sounding = || old.iter().filter(|note| note.volume() > 0).map(|note| note.pitch());
    let shift = match dice.pick(&[-3, -2, -1, 1, 2, 3]) {
        shift if sounding().any(|pitch| !(0..=63).contains(&(pitch + shift))) => -shift,
        shift => shift,
    };
    let tilt = dice.roll(-3..=3);
    let wave = (dice.roll(0..=2) == 0).then(|| dice.pick(&[TRIANGLE, SAW, SQUARE, PULSE, ORGAN]));
    for (index, &note) in (0..NOTES).zip(&old).filter(|(_, note)| note.volume() > 0) {
        let moved = Field::Pitch.set(note, note.pitch() + shift + tilt * index / length);
        let wave = wave.filter(|_| Field::Instrument.of(note) < NOISE);
        set_note(rom, sfx, index, wave.map_or(moved, |wave| Field::Instrument.set(moved, wave)));
    }
    let speed = &mut sfx_bytes(rom, sfx)[SPEED];
    *speed = speed.saturating_add_signed(dice.pick(&[-1, 0, 0, 1])).max(1);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::audio::{Piece, SAMPLE_RATE, record};
    use crate::spec::memory::ROM_SIZE;

    #[test]
    fn every_recipe_is_short_and_audible_and_varies() {
        let (mut rom, mut dice) = (Box::new([0; ROM_SIZE]), Dice::default());
        for recipe in Recipe::ALL.repeat(8) {
            recipe.make(&mut rom, 3, &mut dice);
            let made = record(&rom, Piece::Sfx(3));
            assert!(made.len() < 3 * SAMPLE_RATE as usize / 2 && made.iter().any(|&it| it > 1000), "{recipe:?}");
            vary(&mut rom, 3, &mut dice);
            assert!(record(&rom, Piece::Sfx(3)) != made, "{recipe:?}");
        }
    }
}
