//! All that a run depends on, as text. `docs/formats.md` describes the format.

mod packed;
mod read;
mod recording;
#[cfg(test)]
mod tests;
mod timeline;
mod words;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use packed::PackedState;
pub use recording::Recording;
use timeline::Timeline;

use crate::console::{Input, Mouse, Options, Save};
use crate::spec::memory::Rom;

/// Version 1 is the plain list of buttons, which needs no version line.
const FIRST_FULL_VERSION: u64 = 2;
const VERSION: u64 = 3;
/// In the order of their bits.
pub const BUTTONS: [&str; 7] = ["left", "right", "up", "down", "o", "x", "pause"];

#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Only a full replay has these. It counts steps, where a plain list of buttons counts flips.
    pub start: Option<Start>,
    timeline: Rc<Timeline>,
    /// The last step, if the file says.
    pub end: Option<u64>,
}

/// How things stood before the first step.
#[derive(Clone, Debug, Default)]
pub struct Start {
    pub options: Options,
    /// A state to begin from, whose steps the replay counts on from.
    pub state: Option<PackedState>,
    /// What storage held under each name that the cart asked for, which may be nothing.
    pub saves: BTreeMap<String, Option<Box<Save>>>,
    pub stored: BTreeMap<String, Option<Box<Rom>>>,
}

/// What the person does in one step: first the actions, then the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub actions: Vec<Action>,
    pub input: Input,
}

/// Something that the person does between two steps, and the cart notices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// `item` counts from 0.
    Menu {
        item: usize,
        buttons: u8,
    },
    Reset,
    GoBack,
    /// In P8SCII.
    Paste(Vec<u8>),
    /// A statement from the prompt, in P8SCII.
    Run(Vec<u8>),
    Drop(Vec<u8>),
    Load(PackedState),
}

impl Replay {
    /// What happens in step or frame `time`, counted from 1.
    pub fn at(&self, time: u64) -> Moment {
        self.timeline.at(time)
    }

    /// The last step or frame that the replay says anything about.
    pub fn length(&self) -> u64 {
        self.end.or(self.timeline.last_time()).unwrap_or(0)
    }
}

impl Input {
    /// This input without what happens only once.
    pub(crate) fn still_held(&self) -> Self {
        Self { mouse: Mouse { wheel: 0, ..self.mouse }, typed: Vec::new(), motion: (0, 0), ..self.clone() }
    }
}
