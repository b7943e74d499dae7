//! The steps of a replay. They are kept as words, as a [`Moment`] for each would be tens of times the size of the file.

use super::{Moment, words};

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// The step or frame that each line begins on, in order, and where it begins in `text`.
    lines: Vec<(u64, usize)>,
    /// For each line, what is held, a tab, what happens once, and a line break.
    text: String,
}

impl Timeline {
    /// A line takes the place of any other for the same time.
    pub fn add(&mut self, time: u64, moment: &Moment) {
        if let Some((_, start)) = self.lines.pop_if(|(from, _)| *from == time) {
            self.text.truncate(start);
        }
        self.lines.push((time, self.text.len()));
        self.text.extend([&words::held(&moment.input).join(" "), "\t", &words::once(moment).join(" "), "\n"]);
    }

    pub fn at(&self, time: u64) -> Moment {
        let Some(&(from, start)) = self.lines[..self.lines.partition_point(|(from, _)| *from <= time)].last() else {
            return Moment::default();
        };
        let line = self.text[start..].split(if from == time { '\n' } else { '\t' }).next().unwrap_or_default();
        words::read(line.split_whitespace(), true).expect("what was written can be read")
    }

    pub fn last_time(&self) -> Option<u64> {
        self.lines.last().map(|(from, _)| *from)
    }
}
