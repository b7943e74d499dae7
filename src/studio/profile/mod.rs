//! Where a game's frames go, in PICO-8's own cycles.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::str::FromStr;

use inferno::flamegraph::{self, Direction};

use crate::console::{Console, Diagnostic, Game, Location};
use crate::lua::{Callee, Tally};
use crate::session::Session;
use crate::spec::p8scii;

/// The rows of each of the summary's tables.
const ROWS: usize = 10;

/// The part of a run that a profile is limited to.
#[derive(Clone, Copy, Debug)]
pub enum Frames {
    /// The costliest after the first.
    Worst,
    /// The first and the last, counted from 1.
    Between(u64, u64),
}

impl FromStr for Frames {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            _ if text == "worst" => Ok(Self::Worst),
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self::Between(first, last)),
            _ => Err("it is not `worst`, a frame from 1 on, or a range such as 100-200"),
        }
    }
}

#[derive(Default)]
pub struct Profile {
    /// The first and the last frame, if it is not of the whole run.
    range: Option<(u64, u64)>,
    frames: u64,
    /// The cycles that all the frames together were allowed.
    budget: i64,
    /// The first frame's share of its budget, which has the start in it; and the number and share of the costliest other.
    first: f64,
    worst: Option<(u64, f64)>,
    stacks: BTreeMap<Vec<String>, i64>,
    /// By file and line, each with its text.
    lines: BTreeMap<(String, usize), (String, i64)>,
}

impl Profile {
    /// To be called after each step that flips.
    pub fn add_frame(&mut self, console: &Console) {
        let share = f64::from(console.system().cpu_load.0) / 65536.0;
        self.frames += 1;
        self.budget += console.system().machine.clock.budget();
        if console.flips() == 1 {
            self.first = share;
        } else if self.worst.is_none_or(|(_, worst)| share > worst) {
            self.worst = Some((console.flips(), share));
        }
    }

    /// A profile of some of the frames that this one has seen, from a second run of the session's timeline.
    pub fn narrowed(&self, frames: Frames, session: &Session) -> Result<Self, Box<Diagnostic>> {
        let (first, last) = match frames {
            Frames::Worst => self.worst.map_or((1, 1), |(frame, _)| (frame, frame)),
            Frames::Between(first, last) => (first, last),
        };
        let (mut copy, end, mut profile) = (session.silent_fork()?, session.position(), Self::default());
        copy.return_to(0)?;
        while copy.console().flips() + 1 < first && copy.position() < end {
            copy.run_on_to(copy.position() + 1);
        }
        let skipped = copy.console().flips();
        copy.console_mut().start_counting();
        while copy.console().flips() < last && copy.position() < end {
            copy.run_on_to(copy.position() + 1);
            if copy.console().flips() > skipped + profile.frames {
                profile.add_frame(copy.console());
            }
        }
        if profile.frames == 0 {
            let message =
                format!("cannot profile frame {first}: the run's last was frame {}", session.console().flips());
            return Err(Box::new(Diagnostic::new(message)));
        }
        profile.range = Some((skipped + 1, skipped + profile.frames));
        profile.finish(copy.console_mut());
        Ok(profile)
    }

    /// Takes in what the console has counted since [`Console::start_counting`].
    pub fn finish(&mut self, console: &mut Console) {
        self.budget = self.budget.max(console.system().machine.clock.budget());
        for (game, tally) in console.take_counts() {
            self.add(&game, &tally);
        }
    }

    fn add(&mut self, game: &Game, tally: &Tally) {
        let map = &game.program.map;
        let mut names = HashMap::new();
        let is_main_loop =
            |callee: Option<&Callee>| matches!(callee, Some(&Callee::Lua(line)) if line > 1 && !map.covers(line));
        for (mut stack, cycles) in tally.stacks() {
            // The game's callbacks stand by themselves, and not inside the console's loop.
            let root = match is_main_loop(stack.first()).then(|| stack.remove(0)) {
                Some(_) if matches!(stack.first(), Some(Callee::Lua(_))) => None,
                Some(_) => Some("(main loop)".to_owned()),
                None => Some("(top level)".to_owned()),
            };
            let named =
                stack.into_iter().map(|callee| names.entry(callee).or_insert_with(|| name(game, callee)).clone());
            *self.stacks.entry(root.into_iter().chain(named).collect()).or_default() += cycles;
        }
        for (line, cycles) in tally.lines().filter(|&(line, _)| map.covers(line)) {
            let Location { file, line, text, .. } = Location::in_source(&game.cart.code, map.span(line));
            self.lines.entry((file, line)).or_insert((text, 0)).1 += cycles;
        }
    }

    /// A line for each stack, such as `_update;move 1234`.
    pub fn folded(&self) -> String {
        self.stacks.iter().map(|(stack, cycles)| format!("{} {cycles}\n", stack.join(";"))).collect()
    }

    /// An SVG picture, with callers above what they call.
    pub fn flame_graph(&self) -> String {
        let mut options = flamegraph::Options::default();
        options.title = self.headline();
        options.count_name = "cycles".to_owned();
        options.direction = Direction::Inverted;
        options.deterministic = true;
        let mut svg = Vec::new();
        // Its only error is that no cycles were counted, and the picture then says so.
        let _ = flamegraph::from_lines(&mut options, self.folded().lines(), &mut svg);
        String::from_utf8_lossy(&svg).into_owned()
    }

    fn headline(&self) -> String {
        let percent = self.percent(self.stacks.values().sum());
        match self.range {
            Some((first, last)) if first == last => format!("frame {first} used {percent:.1}% of the CPU"),
            Some((first, last)) => format!("frames {first} to {last} used {percent:.1}% of the CPU on average"),
            None => format!("{} frames used {percent:.1}% of the CPU on average", self.frames),
        }
    }

    /// Cycles of the whole run, as a share of an average frame.
    fn percent(&self, cycles: i64) -> f64 {
        100.0 * cycles as f64 / self.budget as f64
    }

    pub fn summary(&self) -> String {
        /// The characters that are shown of a line of code.
        const LONGEST: usize = 60;
        let mut text = self.headline();
        if self.range.is_none() {
            let _ = write!(text, ". The first used {:.1}%", 100.0 * self.first);
        }
        if let Some((frame, share)) = self.worst.filter(|_| self.frames > 1) {
            let lead = if self.range.is_none() { ", and the worst after it" } else { ", and the worst" };
            let _ = write!(text, "{lead}, frame {frame}, {:.1}%", 100.0 * share);
        }

        let mut functions: BTreeMap<&str, [i64; 2]> = BTreeMap::new();
        for (stack, cycles) in &self.stacks {
            if let Some(innermost) = stack.last() {
                functions.entry(innermost).or_default()[0] += cycles;
            }
            for name in BTreeSet::from_iter(stack) {
                functions.entry(name).or_default()[1] += cycles;
            }
        }
        let mut functions: Vec<_> = functions.into_iter().collect();
        functions.sort_by_key(|&(_, [own, _])| -own);
        text += ".\n\n    own  with calls  function\n";
        for (name, [own, whole]) in functions.iter().take(ROWS) {
            let _ = writeln!(text, "{:6.1}%     {:6.1}%  {name}", self.percent(*own), self.percent(*whole));
        }
        if let Some(rest) = functions.get(ROWS..).filter(|rest| !rest.is_empty()) {
            let own = self.percent(rest.iter().map(|(_, [own, _])| own).sum());
            let _ = writeln!(text, "{own:6.1}%              {} others", rest.len());
        }

        let mut lines: Vec<_> = self.lines.iter().collect();
        lines.sort_by_key(|(_, (_, cycles))| -cycles);
        text += "\n  share  line, with the built-in functions that it calls\n";
        for ((file, line), (code, cycles)) in lines.into_iter().take(ROWS) {
            let code: String = code.trim().chars().take(LONGEST).collect();
            let _ = writeln!(text, "{:6.1}%  {file}:{line}  {code}", self.percent(*cycles));
        }
        text
    }
}

/// A function's name, with nothing in it that the folded format gives a meaning to.
fn name(game: &Game, callee: Callee) -> String {
    let map = &game.program.map;
    let name = match callee {
        Callee::BuiltIn(_) => callee.built_in_name().unwrap_or("(built-in)").to_owned(),
        Callee::Lua(line) if !map.covers(line) => "foreach".to_owned(),
        Callee::Lua(line) => map.function_name(line).map(p8scii::to_unicode).unwrap_or_else(|| {
            let place = game.cart.code.locate(map.span(line).start);
            format!("function at {}:{}", place.file, place.line)
        }),
    };
    name.replace(|letter: char| letter == ';' || letter.is_control(), " ")
}
