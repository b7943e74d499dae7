//! The buttons of a run, as text: lines of `FRAME BUTTON...`.

use crate::console::{Diagnostic, Input, Location};

const BUTTONS: [&str; 6] = ["left", "right", "up", "down", "o", "x"];

#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// From each of these frames on, this input. In order.
    changes: Vec<(u64, Input)>,
}

impl Replay {
    pub fn parse(file: &str, text: &str) -> Result<Self, Box<Diagnostic>> {
        let mut replay = Self::default();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let mistake = |message: String| {
                let location = Location { file: file.into(), line: number, text: line.into(), span: 0..line.len() };
                Box::new(Diagnostic { location: Some(location), ..Diagnostic::new(message) })
            };
            let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
            let Some(frame) = words.next() else { continue };
            let frame = frame.parse().map_err(|_| mistake(format!("`{frame}` is not a frame number")))?;
            let mut input = Input::default();
            for word in words {
                let (player, name) = word.strip_prefix("p2:").map_or((0, word), |name| (1, name));
                let button = BUTTONS.iter().position(|known| *known == name);
                let unknown = || mistake(format!("`{word}` is not a button: they are {}", BUTTONS.join(", ")));
                input.buttons[player] |= 1 << button.ok_or_else(unknown)?;
            }
            replay.changes.truncate(replay.changes.partition_point(|(from, _)| *from < frame));
            replay.changes.push((frame, input));
        }
        Ok(replay)
    }

    /// Frame 1 is all that happens up to the first flip.
    pub fn input(&self, frame: u64) -> Input {
        let so_far = &self.changes[..self.changes.partition_point(|(from, _)| *from <= frame)];
        so_far.last().map(|(_, input)| input.clone()).unwrap_or_default()
    }
}
