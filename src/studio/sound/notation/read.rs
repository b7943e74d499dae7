//! From text to memory.

use std::collections::HashMap;

use super::{FLAGS, USUAL_SPEED, VERSION};
use crate::cart::{self, Cart};
use crate::console::{Diagnostic, Location, did_you_mean};
use crate::machine::audio::score::{CHANNELS, FILTERS, Filters, LAST_SOUND, LOOP_END, LOOP_START, NOTES, Note, SPEED};
use crate::spec::memory::{MUSIC, Rom};
use crate::studio::sound::{self, EFFECTS, Field, HIGH_BIT, OFF, USUAL_VOLUME, WAVES};

const SETTINGS: [&str; 10] =
    ["speed", "length", "loop", "detune", "reverb", "dampen", "noiz", "buzz", "bass", "tracker"];
const SAMPLES: usize = 64;

/// What is wrong with the word that was taken last.
struct Mistake {
    cause: String,
    help: Option<String>,
}

impl From<String> for Mistake {
    fn from(cause: String) -> Self {
        Self { cause, help: None }
    }
}

fn unknown<'a>(word: &str, kind: &str, known: impl IntoIterator<Item = &'a str>) -> Mistake {
    let help = did_you_mean(word.as_bytes(), known.into_iter().map(str::as_bytes));
    Mistake { cause: format!("`{word}` is not {kind}"), help }
}

/// The words of a line that are still to be read.
struct Words<'a> {
    line: &'a str,
    last: std::ops::Range<usize>,
}

impl Iterator for Words<'_> {
    type Item = String;

    /// In lower case. Commas and bars are only for the eye, and `speed = 4` is `speed 4`.
    fn next(&mut self) -> Option<String> {
        let is_gap = |letter: char| letter.is_whitespace() || ",|=\0\u{1a}\u{feff}".contains(letter);
        let rest = self.line[self.last.end..].trim_start_matches(is_gap);
        let word = rest.split(is_gap).next().filter(|word| !word.is_empty())?;
        if ["#", "--", "//"].iter().any(|comment| word.starts_with(comment)) {
            return None;
        }
        let word = word.split("--").next().unwrap_or(word);
        let start = self.line.len() - rest.len();
        self.last = start..start + word.len();
        Some(word.to_lowercase().replace('♯', "#").replace('♭', "b").replace(['−', '–'], "-"))
    }
}

impl Words<'_> {
    fn number(&mut self, what: &str, highest: u8) -> Result<u8, Mistake> {
        number(&self.next().unwrap_or_default(), what, highest)
    }
}

fn number(word: &str, what: &str, highest: u8) -> Result<u8, Mistake> {
    let number = word.parse().ok().filter(|&number| number <= highest);
    Ok(number.ok_or_else(|| format!("{what} is a number from 0 to {highest}"))?)
}

/// The sfx or wave that is being read.
struct Sound {
    number: u8,
    is_wave: bool,
    /// Its notes or samples so far.
    count: usize,
    instrument: u8,
    volume: u8,
    heading: Location,
}

struct Reader {
    rom: Box<Rom>,
    sound: Option<Sound>,
    /// The line of each thing that has been named.
    seen: HashMap<String, usize>,
}

/// `rom` with the sounds and patterns that `bytes` name in place of its own.
pub fn read(file: &str, bytes: &[u8], rom: &Rom) -> Result<Box<Rom>, Box<Diagnostic>> {
    let text = String::from_utf8_lossy(&cart::decode_text(bytes)).into_owned();
    let mut reader = Reader { rom: Box::new(*rom), sound: None, seen: HashMap::new() };
    for (line, number) in text.lines().zip(1..) {
        let place = |span| Location { file: file.to_owned(), line: number, text: line.to_owned(), span, skipped: 0 };
        let mut words = Words { line, last: 0..0 };
        let Some(first) = words.next() else { continue };
        if ["sfx", "wave", "music"].contains(&&*first) {
            reader.end_sound()?;
        }
        if let Err(Mistake { cause, help }) = reader.line(&first, &mut words, place(0..line.len())) {
            return Err(Box::new(Diagnostic { location: Some(place(words.last)), help, ..Diagnostic::new(cause) }));
        }
    }
    reader.end_sound()?;
    if reader.seen.is_empty() {
        return Err(Box::new(Diagnostic::new(format!("{file} has no `sfx`, `wave` or `music` line"))));
    }
    Ok(reader.rom)
}

impl Reader {
    fn line(&mut self, first: &str, words: &mut Words, place: Location) -> Result<(), Mistake> {
        match first {
            "version" => match words.next().and_then(|word| word.parse::<u32>().ok()) {
                Some(VERSION) => {}
                _ => return Err(format!("this bonk8 reads only version {VERSION} of sounds as text").into()),
            },
            "clear" if !self.seen.is_empty() => return Err("`clear` comes once, before all else".to_owned().into()),
            "clear" => {
                self.rom[MUSIC..].copy_from_slice(&Cart::default().rom[MUSIC..]);
                self.seen.insert(first.to_owned(), place.line);
            }
            "sfx" | "wave" => {
                let number = self.claim("sfx", words, place.line)?;
                let is_wave = first == "wave";
                let mut sound =
                    Sound { number, is_wave, count: 0, instrument: 0, volume: USUAL_VOLUME, heading: place };
                let after_settings = sound.start(&mut self.rom, words)?;
                self.sound = Some(sound);
                return after_settings.map_or(Ok(()), |word| self.go_on(&word, words));
            }
            "music" => {
                let number = self.claim("pattern", words, place.line)?;
                *sound::pattern_bytes(&mut self.rom, number) = pattern(words)?;
            }
            _ => return self.go_on(first, words),
        }
        words.next().map_or(Ok(()), |word| Err(format!("`{word}` is one word too many").into()))
    }

    fn claim(&mut self, kind: &str, words: &mut Words, line: usize) -> Result<u8, Mistake> {
        let number = words.number(&format!("the {kind}"), LAST_SOUND)?;
        match self.seen.insert(format!("{kind} {number}"), line) {
            Some(earlier) => Err(format!("{kind} {number} is on line {earlier} already").into()),
            None => Ok(number),
        }
    }

    fn go_on(&mut self, first: &str, words: &mut Words) -> Result<(), Mistake> {
        let starts = ["sfx", "wave", "music", "version", "clear"];
        let sound = self.sound.as_mut().ok_or_else(|| unknown(first, "`sfx`, `wave` or `music`", starts))?;
        let mut add = |word: &str| {
            if sound.is_wave { sound.add_sample(&mut self.rom, word) } else { sound.add(&mut self.rom, word) }
        };
        add(first)?;
        words.try_for_each(|word| add(&word))
    }

    fn end_sound(&mut self) -> Result<(), Box<Diagnostic>> {
        let Some(wave) = self.sound.take().filter(|sound| sound.is_wave && sound.count != SAMPLES) else {
            return Ok(());
        };
        let cause = format!("a wave has {SAMPLES} samples, and this one has {}", wave.count);
        Err(Box::new(Diagnostic { location: Some(wave.heading), ..Diagnostic::new(cause) }))
    }
}

impl Sound {
    /// Reads the settings, and gives the first word that is not one.
    fn start(&mut self, rom: &mut Rom, words: &mut Words) -> Result<Option<String>, Mistake> {
        let bytes = sound::sfx_bytes(rom, self.number);
        bytes.fill(0);
        bytes[SPEED] = USUAL_SPEED;
        let (mut filters, mut is_bass, mut is_tracked, mut has_end) = (Filters::default(), false, false, false);
        let after = loop {
            let word = words.next();
            match word.as_deref().unwrap_or_default() {
                "speed" => bytes[SPEED] = words.number("a speed", u8::MAX)?,
                "length" | "loop" if std::mem::replace(&mut has_end, true) => {
                    return Err("an sfx has one length or one loop".to_owned().into());
                }
                "length" => bytes[LOOP_START] = words.number("a length", !HIGH_BIT)?,
                "loop" => {
                    let span = words.next().unwrap_or_default();
                    let (start, end) =
                        span.split_once('-').ok_or("a loop is two notes, as in `loop=0-8`".to_owned())?;
                    bytes[LOOP_START] = number(start, "a loop's start", !HIGH_BIT)?;
                    bytes[LOOP_END] = number(end, "a loop's end", u8::MAX)?;
                }
                "detune" => filters.detune = words.number("detune", 2)?,
                "reverb" => filters.reverb = words.number("reverb", 2)?,
                "dampen" => filters.dampen = words.number("dampen", 3)?,
                "noiz" => filters.noiz = true,
                "buzz" => filters.buzz = true,
                "bass" if self.is_wave => is_bass = true,
                "bass" => return Err("only a wave can be `bass`".to_owned().into()),
                "tracker" => is_tracked = true,
                _ => break word,
            }
        };
        let byte = u8::try_from(sound::filter_byte(filters) + u32::from(is_tracked));
        bytes[FILTERS] = byte.map_err(|_| "dampen is a number from 0 to 2".to_owned())?;
        bytes[SPEED] |= u8::from(is_bass);
        bytes[LOOP_START] |= if self.is_wave { HIGH_BIT } else { 0 };
        Ok(after)
    }

    fn add_sample(&mut self, rom: &mut Rom, word: &str) -> Result<(), Mistake> {
        let sample: i8 = word.parse().map_err(|_| unknown(word, "a sample, from -128 to 127", SETTINGS))?;
        let place = sound::sfx_bytes(rom, self.number)[..SAMPLES].get_mut(self.count);
        *place.ok_or_else(|| format!("a wave has only {SAMPLES} samples"))? = sample as u8;
        self.count += 1;
        Ok(())
    }

    fn add(&mut self, rom: &mut Rom, word: &str) -> Result<(), Mistake> {
        if let Some(instrument) = (0..=Field::Instrument.highest()).find(|&it| sound::instrument_name(it) == word) {
            self.instrument = instrument;
        } else if let Some(volume) = word.strip_prefix('v').filter(|rest| rest.parse::<u32>().is_ok()) {
            self.volume = number(volume, "a volume", Field::Volume.highest())?;
        } else {
            let (word, times) = word.split_once('*').unwrap_or((word, "1"));
            let note = self.note(word)?;
            for _ in 0..number(times, "a repeat", NOTES as u8)? {
                if self.count == NOTES as usize {
                    return Err(
                        format!("an sfx has only {NOTES} notes; go on in another, and join them with music").into()
                    );
                }
                sound::set_note(rom, self.number, self.count as i32, note);
                self.count += 1;
            }
        }
        Ok(())
    }

    fn note(&self, word: &str) -> Result<Note, Mistake> {
        if word == "." {
            return Ok(Note::default());
        }
        let (word, volume) = unbracketed(word).map_or((word, self.volume), |silent| (silent, 0));
        let (name, effect) = word.split_once(':').unwrap_or((word, EFFECTS[0]));
        let pitch = pitch(name)?;
        let effect =
            EFFECTS.iter().position(|known| *known == effect).ok_or_else(|| unknown(effect, "an effect", EFFECTS))?;
        Ok(sound::note([pitch, self.instrument, volume, effect as u8]))
    }
}

fn unbracketed(word: &str) -> Option<&str> {
    word.strip_prefix('(')?.strip_suffix(')')
}

fn pitch(name: &str) -> Result<u8, Mistake> {
    let semitones = || {
        let letter = sound::SEMITONES.iter().position(|known| Some(*known) == name.get(..1))? as i32;
        let (shift, octave) = match name[1..].split_at_checked(1)? {
            ("#", octave) => (1, octave),
            ("b", octave) => (-1, octave),
            ("-", octave) => (0, octave),
            _ => (0, &name[1..]),
        };
        Some(12 * i32::from(octave.parse::<u8>().ok()?) + letter + shift)
    };
    match semitones().map(u8::try_from) {
        Some(Ok(pitch)) if pitch <= Field::Pitch.highest() => Ok(pitch),
        Some(_) => Err(format!("`{name}` is not within the notes, which go from c0 to d#5").into()),
        None if SETTINGS.contains(&name) => Err(format!("`{name}` belongs on the `sfx` line, before any note").into()),
        None if EFFECTS.contains(&name) => Err(format!("an effect is joined to its note, as in `c2:{name}`").into()),
        None => {
            let known = WAVES.into_iter().chain(SETTINGS).chain(["sfx", "wave", "music"]);
            Err(unknown(name, "a note such as c#2, an instrument or a volume", known))
        }
    }
}

fn pattern(words: &mut Words) -> Result<[u8; CHANNELS], Mistake> {
    let (mut bytes, mut channel) = (std::array::from_fn(sound::unused_channel), 0);
    for word in words {
        if let Some(flag) = FLAGS.iter().position(|flag| *flag == word) {
            bytes[flag] |= HIGH_BIT;
            continue;
        }
        let part = match unbracketed(&word) {
            _ if word.starts_with(char::is_alphabetic) => {
                return Err(unknown(&word, "`start`, `back` or `stop`", FLAGS));
            }
            _ if channel == CHANNELS => return Err(format!("a pattern has only {CHANNELS} channels").into()),
            _ if word == "-" || word == "." => sound::unused_channel(channel),
            Some(sfx) => OFF + number(sfx, "an sfx", LAST_SOUND)?,
            None => number(&word, "an sfx", LAST_SOUND)?,
        };
        bytes[channel] = bytes[channel] & HIGH_BIT | part;
        channel += 1;
    }
    Ok(bytes)
}
