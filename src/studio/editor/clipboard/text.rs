//! A clip as hex digits between tags, and back.

use super::{Clip, Clipping, PasteError, Score};
use crate::machine::audio::score::{CHANNELS, LAST_SOUND, NOTES, Note};
use crate::spec::area::{Area, Point};
use crate::spec::memory::SFX_SIZE;
use crate::studio::editor::commands::Tab;
use crate::studio::editor::grid::{MAP_AREA, Patch};
use crate::studio::editor::properties::Properties;
use crate::studio::sound::HIGH_BIT;

const TAGS: [&str; 4] = ["gfx", "map", "sfx", "notes"];
const ATTRIBUTE: &str = "data-bonk8-1=\"";
/// In digits: the two counts that each text starts with, a sound with its number, and a pattern with its flags.
const HEADER: usize = 4;
const SOUND: usize = 2 + 2 * SFX_SIZE;
const PATTERN: usize = 2 * CHANNELS + 1;

impl Clip {
    pub fn write(&self) -> Clipping {
        let size = |patch: &Patch| hex::encode([patch.width as u8, patch.height as u8]);
        let (tag, digits) = match self {
            Self::Pixels(patch, _) => {
                let pixels = patch.values.iter().filter_map(|&colour| char::from_digit(colour.into(), 16));
                ("gfx", size(patch) + &pixels.collect::<String>())
            }
            Self::Tiles(patch) => ("map", size(patch) + &hex::encode(&patch.values)),
            Self::Score(score) => ("sfx", write_score(score)),
            Self::Notes(notes) => {
                let bytes = [notes.len() as u8, 0].into_iter().chain(notes.iter().flat_map(|note| note.to_bytes()));
                ("notes", hex::encode(bytes.collect::<Vec<_>>()))
            }
        };
        let text = format!("[{tag}]{digits}[/{tag}]");
        let html = match self {
            Self::Pixels(_, Some(it)) => Some(format!("<span {ATTRIBUTE}{}\">{text}</span>", hex::encode(it.write()))),
            _ => None,
        };
        Clipping { text, html }
    }

    /// Takes the first clip in the text that suits the tab, or else the first of any kind. A post may have words round it,
    /// and line breaks in it.
    pub fn read(Clipping { text, html }: &Clipping, tab: Tab) -> Result<Self, PasteError> {
        let text = text.to_ascii_lowercase();
        let suits = |tag: &str| match tab {
            Tab::Sprites | Tab::Boxes => tag == "gfx",
            Tab::Map => tag == "map",
            Tab::Sounds | Tab::Music => matches!(tag, "sfx" | "notes"),
        };
        let starts = TAGS.into_iter().filter_map(|tag| Some((!suits(tag), text.find(&format!("[{tag}]"))?, tag)));
        let (_, start, tag) = starts.min().ok_or(PasteError::NoClip)?;
        let (inside, _) = text[start..].split_once(&format!("[/{tag}]")).ok_or(PasteError::Unclosed(tag))?;
        // The words before it may name the tag too.
        let inside = inside.rsplit(&format!("[{tag}]")).next().unwrap_or_default();
        let value = |letter: char| letter.to_digit(16).map(|it| it as u8).ok_or(PasteError::Digit(tag, letter));
        let digits =
            inside.chars().filter(|letter| !letter.is_whitespace()).map(value).collect::<Result<Vec<_>, _>>()?;
        let (header, rest) = digits.split_at_checked(HEADER).ok_or(PasteError::Size(tag))?;
        let [first, second] = [0, 1].map(|index| usize::from(bytes(header)[index]));
        let fits = |whole: Area| {
            (1..=whole.width()).contains(&(first as i32)) && (1..=whole.height()).contains(&(second as i32))
        };
        let length = match tag {
            "gfx" if fits(Area::WHOLE) => first * second,
            "map" if fits(MAP_AREA) => 2 * first * second,
            "sfx" if (1..=usize::from(LAST_SOUND) + 1).contains(&first.max(second)) => first * SOUND + second * PATTERN,
            "notes" if (1..=NOTES as usize).contains(&first) => 4 * first,
            _ => return Err(PasteError::Size(tag)),
        };
        if rest.len() != length {
            return Err(PasteError::Length { tag, found: digits.len(), wanted: HEADER + length });
        }
        let patch = |values: Vec<u8>| Patch { width: first as i32, height: second as i32, values };
        Ok(match tag {
            "gfx" => {
                let patch = patch(rest.to_vec());
                let properties = html.as_deref().and_then(|html| properties_in(html, inside, &patch));
                Self::Pixels(patch, properties)
            }
            "map" => Self::Tiles(patch(bytes(rest))),
            "sfx" => Self::Score(read_score(rest.split_at(first * SOUND))),
            _ => Self::Notes(bytes(rest).as_chunks().0.iter().copied().map(Note::from_bytes).collect()),
        })
    }
}

fn bytes(digits: &[u8]) -> Vec<u8> {
    digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
}

/// The HTML must be of the same copy as the text, whose digits are given.
fn properties_in(html: &str, digits: &str, pixels: &Patch) -> Option<Properties> {
    let (attribute, rest) = html.split_once(ATTRIBUTE)?.1.split_once('"')?;
    let cells = Properties::cells_of(pixels.at(Point::default())).filter(|_| rest.contains(digits))?;
    Properties::read(&String::from_utf8(hex::decode(attribute).ok()?).ok()?, cells)
}

fn write_score(Score { sounds, patterns }: &Score) -> String {
    let mut digits = hex::encode([sounds.len() as u8, patterns.len() as u8]);
    for (number, sound) in sounds {
        digits += &format!("{number:02x}{}", hex::encode(sound));
    }
    for pattern in patterns {
        let flags: u8 = (0..).zip(pattern).map(|(bit, channel)| channel >> 7 << bit).sum();
        digits += &format!("{}{flags:x}", hex::encode(pattern.map(|channel| channel & !HIGH_BIT)));
    }
    digits
}

fn read_score((sounds, patterns): (&[u8], &[u8])) -> Score {
    let sound = |digits: &[u8]| {
        let bytes = bytes(digits);
        (bytes[0] & LAST_SOUND, std::array::from_fn(|index| bytes[1 + index]))
    };
    let pattern = |digits: &[u8]| {
        let (channels, flags) = (bytes(digits), digits[PATTERN - 1]);
        std::array::from_fn(|channel| channels[channel] | (flags >> channel & 1) << 7)
    };
    Score {
        sounds: sounds.chunks(SOUND).map(sound).collect(),
        patterns: patterns.chunks(PATTERN).map(pattern).collect(),
    }
}
