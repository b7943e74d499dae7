//! What is copied, and the text that stands for it on the system's clipboard. `docs/formats.md` describes that.

#[cfg(test)]
mod tests;
mod text;

use super::commands::Tab;
use super::grid::Patch;
use super::properties::Properties;
use crate::machine::audio::score::{CHANNELS, Note};
use crate::spec::memory::SFX_SIZE;

/// What the system's clipboard holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Clipping {
    pub text: String,
    /// The same text as HTML, with what PICO-8's text has no room for. Other programs then see nothing of that.
    pub html: Option<String>,
}

#[derive(Clone)]
pub enum Clip {
    /// Whole sprites have their properties too.
    Pixels(Patch, Option<Properties>),
    Tiles(Patch),
    Score(Score),
    Notes(Vec<Note>),
}

/// Sounds, each with the number that it had, and any patterns that play them.
#[derive(Clone, Default)]
pub struct Score {
    pub sounds: Vec<(u8, [u8; SFX_SIZE])>,
    pub patterns: Vec<[u8; CHANNELS]>,
}

/// Why a paste has changed nothing.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasteError {
    #[error("the clipboard has no [gfx], [map] or [sfx] text")]
    NoClip,
    #[error("the clipboard's [{0}] text is cut off: it has no [/{0}]")]
    Unclosed(&'static str),
    #[error("the clipboard's [{0}] text has `{1}`, which is no hex digit")]
    Digit(&'static str, char),
    #[error("the clipboard's [{tag}] text has {found} digits, and should have {wanted}")]
    Length { tag: &'static str, found: usize, wanted: usize },
    #[error("the clipboard's [{0}] text starts with a size that cannot be right")]
    Size(&'static str),
    #[error("the clipboard has {0}, for the {name} tab", name = .1.name())]
    OtherTab(&'static str, Tab),
    #[error("{0}")]
    NoRoom(&'static str),
}

impl Clip {
    /// The error for a tab that has no use for this.
    pub fn misplaced(&self) -> PasteError {
        match self {
            Self::Pixels(..) => PasteError::OtherTab("pixels", Tab::Sprites),
            Self::Tiles(_) => PasteError::OtherTab("tiles", Tab::Map),
            Self::Score(score) if !score.patterns.is_empty() => PasteError::OtherTab("patterns", Tab::Music),
            Self::Score(_) | Self::Notes(_) => PasteError::OtherTab("a sound", Tab::Sounds),
        }
    }
}
