//! All that a run depends on, as text. `docs/formats.md` describes the format.

mod read;
mod recording;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use recording::Recording;

use crate::console::{Input, Mouse, Options, Save};
use crate::spec::memory::Rom;

/// Version 1 is the plain list of buttons, which needs no version line.
const VERSION: u64 = 2;
/// In the order of their bits.
pub const BUTTONS: [&str; 7] = ["left", "right", "up", "down", "o", "x", "pause"];

#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Only a full replay has these. It counts steps, where a plain list of buttons counts flips.
    pub start: Option<Start>,
    /// By the step or frame that each begins on, in order.
    moments: Vec<(u64, Moment)>,
    /// The last step, if the file says.
    pub end: Option<u64>,
}

/// How things stood before the first step.
#[derive(Clone, Debug, Default)]
pub struct Start {
    pub options: Options,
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

/// A choice in the pause menu that the cart notices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `item` counts from 0.
    Menu {
        item: usize,
        buttons: u8,
    },
    Reset,
    GoBack,
}

impl Replay {
    /// What happens in step or frame `time`, counted from 1.
    pub fn at(&self, time: u64) -> Moment {
        match self.moments[..self.moments.partition_point(|(from, _)| *from <= time)].last() {
            Some((from, moment)) if *from == time => moment.clone(),
            Some((_, moment)) => Moment { actions: Vec::new(), input: moment.input.still_held() },
            None => Moment::default(),
        }
    }

    /// The last step or frame that the replay says anything about.
    pub fn length(&self) -> u64 {
        self.end.unwrap_or_else(|| self.moments.last().map_or(0, |(from, _)| *from))
    }
}

impl Input {
    /// This input without what happens only once.
    pub(crate) fn still_held(&self) -> Self {
        Self { mouse: Mouse { wheel: 0, ..self.mouse }, typed: Vec::new(), ..self.clone() }
    }
}
