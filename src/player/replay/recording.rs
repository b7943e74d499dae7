//! From a run to the text of its replay.

use super::words::{self, escaped};
use super::{Action, FIRST_FULL_VERSION, Moment, PackedState, VERSION};
use crate::console::{Input, Options};

/// Text that only ever changes by whole lines, so that a file can follow it and be a replay at every moment.
#[derive(Debug)]
pub struct Recording {
    text: String,
    /// How much of the text is as it was at the last [`Recording::take_change`].
    unchanged: usize,
    /// Whether the text has changed since, which it may have done by only growing shorter.
    has_changed: bool,
    /// What the last line holds, if that is known.
    held: Option<Input>,
    steps: u64,
}

impl Recording {
    pub fn new(Options { seed, repeats_seed, date, utc_offset, parameter, unthrottled }: &Options) -> Self {
        let seed =
            format!("{:#06x}.{:04x}{}", (seed >> 16) as u16, *seed as u16, if *repeats_seed { "" } else { " once" });
        let mut text = format!("version {FIRST_FULL_VERSION}\nseed {seed}\ndate {date}\nzone {utc_offset}\n");
        if !parameter.is_empty() {
            text += &format!("param {}\n", escaped(parameter));
        }
        if *unthrottled {
            text += "unthrottled\n";
        }
        Self { text, unchanged: 0, has_changed: true, held: Some(Input::default()), steps: 0 }
    }

    /// Notes what storage held the first time that the cart looked. `kind` is `save` or `stored`.
    pub fn add_found(&mut self, kind: &str, name: &str, bytes: Option<&[u8]>) {
        self.add_line(&[kind.to_owned(), escaped(name.as_bytes()), bytes.map_or("none".to_owned(), words::to_hex)]);
    }

    /// Begins from a state, which is so many steps on.
    pub fn begin_at(&mut self, state: &PackedState, steps: u64) {
        self.raise_version();
        self.add_line(&["state".to_owned(), words::to_hex(&state.0)]);
        self.steps = steps;
    }

    pub fn has_state(&self) -> bool {
        self.text.contains("\nstate ") || self.text.contains(" load=")
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Forgets the steps after `time`. What the cart found in storage is how things stood at the start, and stays.
    pub fn cut(&mut self, time: u64) {
        let step_of = |line: &str| line.split([' ', '\n']).next()?.parse::<u64>().ok();
        let (mut end, mut start) = (self.text.len(), self.text.len());
        for line in self.text.split_inclusive('\n').rev().take_while(|line| step_of(line).is_none_or(|it| it > time)) {
            start -= line.len();
            end = if step_of(line).is_some() { start } else { end };
        }
        if end < self.text.len() {
            let cut = self.text.split_off(end);
            self.text.extend(cut.split_inclusive('\n').filter(|line| step_of(line).is_none()));
            self.unchanged = self.unchanged.min(end);
            self.has_changed = true;
            self.held = None;
        }
        self.steps = time;
    }

    pub fn add_step(&mut self, moment: &Moment) {
        self.steps += 1;
        if moment.actions.is_empty() && Some(&moment.input) == self.held.as_ref() {
            return;
        }
        let is_old = |action: &Action| matches!(action, Action::Menu { .. } | Action::Reset | Action::GoBack);
        if moment.input.motion != (0, 0) || moment.input.is_stepping || !moment.actions.iter().all(is_old) {
            self.raise_version();
        }
        self.add_line(&[vec![self.steps.to_string()], words::held(&moment.input), words::once(moment)].concat());
        self.held = Some(moment.input.still_held());
    }

    fn add_line(&mut self, words: &[String]) {
        self.text += &(words.join(" ") + "\n");
        self.has_changed = true;
    }

    /// Only once it is needed, so that most recordings also play on older releases.
    fn raise_version(&mut self) {
        let old = format!("version {FIRST_FULL_VERSION}\n");
        if self.text.starts_with(&old) {
            self.text.replace_range(..old.len(), &format!("version {VERSION}\n"));
            self.unchanged = 0;
        }
    }

    /// The first byte that has changed since the last call, and the text from there on.
    pub fn take_change(&mut self) -> Option<(usize, &str)> {
        let start = std::mem::replace(&mut self.unchanged, self.text.len());
        std::mem::take(&mut self.has_changed).then(|| (start, &self.text[start..]))
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.unchanged = 0;
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that closes the replay, if it were to stop now.
    pub fn last_line(&self) -> String {
        format!("{} end\n", self.steps)
    }
}
