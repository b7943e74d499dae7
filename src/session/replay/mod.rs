//! A timeline as text. `docs/formats.md` describes the format.

mod read;
mod recording;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

pub use recording::{Recorder, Recording};

use super::{Inputs, Start, Timeline};
#[cfg(feature = "cli")]
use crate::console::Input;

/// Version 1 is the plain list of buttons, which needs no version line.
const FIRST_FULL_VERSION: u64 = 2;
const VERSION: u64 = 4;
/// In the order of their bits.
const BUTTONS: [&str; 7] = ["left", "right", "up", "down", "o", "x", "pause"];

/// Input to play back: a recorded [`Timeline`], or a plain list of buttons.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Replay {
    /// Only a recording has this. It counts steps, where a plain list of buttons counts frames.
    pub start: Option<Start>,
    pub inputs: Arc<Inputs>,
    /// The last step, if the file says.
    pub end: Option<u64>,
}

impl Replay {
    /// The last step or frame that the replay says anything about.
    pub fn length(&self) -> u64 {
        self.end.unwrap_or(self.inputs.last_step())
    }

    /// The line that holds these buttons from a frame or a step on.
    #[cfg(feature = "cli")]
    pub(crate) fn line(time: u64, input: Input) -> String {
        words::line(time, &input.into())
    }

    /// The player and the button that a word such as `p2:left` names, from 0.
    #[cfg(feature = "cli")]
    pub(crate) fn button(word: &str) -> Option<(usize, usize)> {
        words::button(word).ok()
    }

    /// As [`Timeline::has_state`].
    pub fn has_state(&self) -> bool {
        self.start.as_ref().is_some_and(|start| start.state.is_some()) || self.inputs.load_a_state()
    }
}

impl From<Timeline> for Replay {
    fn from(Timeline { start, inputs }: Timeline) -> Self {
        Self { start: Some(start), end: Some(inputs.last_step()), inputs: Arc::new(inputs) }
    }
}
