//! Which of the author's lines have run.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use crate::console::Game;
use crate::debugger::Statements;
use crate::lua::Coverage;

/// The coverage of each cart that has run.
#[derive(Default)]
pub(super) struct Covered(Vec<(Arc<Game>, Coverage)>);

impl Covered {
    /// A cart's number and its coverage.
    pub fn of(&mut self, game: &Arc<Game>) -> (u64, &mut Coverage) {
        let known = self.0.iter().position(|(known, _)| known.fingerprint() == game.fingerprint());
        let number = known.unwrap_or_else(|| {
            self.0.push((game.clone(), Coverage::of(&game.load().expect("this cart has been run"))));
            self.0.len() - 1
        });
        (number as u64, &mut self.0[number].1)
    }

    pub fn lines(&self) -> Lines {
        let mut lines = Lines::default();
        for (game, coverage) in &self.0 {
            for point in Statements::of(game).points().iter().filter(|point| !point.is_end) {
                let place = game.cart.code.locate(point.span.start);
                let has_run = lines.0.entry(place.file.to_owned()).or_default().entry(place.line).or_default();
                *has_run |= coverage.has_run(point.instruction);
            }
        }
        lines
    }
}

/// For each file, the lines on which a statement starts, and whether one of those ran.
#[derive(Default)]
pub struct Lines(BTreeMap<String, BTreeMap<usize, bool>>);

impl Lines {
    /// Those that ran, and all.
    pub fn counts(&self) -> (usize, usize) {
        let all = self.0.values().flat_map(BTreeMap::values);
        (all.clone().filter(|&&has_run| has_run).count(), all.count())
    }

    /// Each file that has lines which never ran, with those as `3-7` or `12`.
    pub fn never_run(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        let spell = |run: &[(&usize, &bool)]| match *run {
            [(first, _), .., (last, _)] => format!("{first}-{last}"),
            _ => run[0].0.to_string(),
        };
        let files = self.0.iter().map(move |(file, lines)| {
            let lines: Vec<_> = lines.iter().collect();
            (&file[..], lines.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1).map(spell).collect::<Vec<_>>())
        });
        files.filter(|(_, runs)| !runs.is_empty())
    }

    /// As a tracefile of lcov. A line that ran has a count of 1, as it is not watched after that.
    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            let _ = writeln!(text, "TN:\nSF:{}", file.replace(char::is_control, "\u{fffd}"));
            for (line, &has_run) in lines {
                let _ = writeln!(text, "DA:{line},{}", u8::from(has_run));
            }
            let hit = lines.values().filter(|&&has_run| has_run).count();
            let _ = writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len());
        }
        text
    }
}
