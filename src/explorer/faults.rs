//! What can go wrong in a frame, and which of those things are one and the same.

use rustc_hash::FxHashMap;

use super::mix;
use super::route::{Point, Route};
use super::runner::Runner;
use crate::console::{Console, Diagnostic};
use crate::lua::{Callee, Level};

/// Of each kind.
const MOST_FAULTS: usize = 64;
const MOST_LATE_FRAMES: usize = 12;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Error,
    Hang,
    /// An error that only ended a coroutine. PICO-8 says nothing of those.
    CoroutineError,
    /// A frame over its budget.
    Late,
}

/// A fault, as one frame showed it.
pub struct Symptom {
    pub kind: Kind,
    /// The same wherever the same fault shows.
    pub key: u64,
    diagnostic: Box<Diagnostic>,
}

impl Symptom {
    /// Errors are told apart by their places, as a message may name any value.
    pub fn of_error(kind: Kind, diagnostic: Box<Diagnostic>) -> Self {
        let text = diagnostic.location.as_ref().map_or_else(|| diagnostic.message.clone(), ToString::to_string);
        Self { kind, key: mix(kind as u64, crc32fast::hash(text.as_bytes()).into()), diagnostic }
    }

    /// `levels` have been running for all of so many seconds.
    pub fn of_hang(console: &Console, levels: Vec<Level>, seconds: u32) -> Self {
        let key = Self::key_of_hang(console, &levels);
        let message = format!("the game hangs: no frame has ended for {seconds} seconds");
        Self { kind: Kind::Hang, key, diagnostic: Box::new(console.explain(&message, levels)) }
    }

    /// Hangs are told apart by the innermost function that has been running all the while.
    pub fn key_of_hang(console: &Console, levels: &[Level]) -> u64 {
        let function = levels.iter().find(|level| console.game().program.map.covers(level.line));
        mix(Kind::Hang as u64, function.map_or(0, |level| level.function_line as u64))
    }

    /// `levels` are where the cycles ran out. That says only roughly what took them, which [`Finding::confirm`] finds out.
    pub fn of_late_frame(console: &Console, levels: &[Level]) -> Self {
        let outermost = levels.iter().rev().filter(|level| console.game().program.map.covers(level.line)).take(2);
        let key = outermost.fold(Kind::Late as u64, |key, level| mix(key, level.function_line as u64));
        Self { kind: Kind::Late, key, diagnostic: Box::default() }
    }
}

/// Each distinct fault, with the shortest way to it.
#[derive(Default)]
pub struct Faults(pub Vec<(Symptom, Point)>);

impl Faults {
    pub fn hangs(&self) -> Vec<u64> {
        self.0.iter().filter(|(symptom, _)| symptom.kind == Kind::Hang).map(|(symptom, _)| symptom.key).collect()
    }

    pub fn add(&mut self, symptom: Symptom, point: Point) {
        let most = if symptom.kind == Kind::Late { MOST_LATE_FRAMES } else { MOST_FAULTS };
        let has_room = self.0.iter().filter(|(known, _)| known.kind == symptom.kind).count() < most;
        match self.0.iter_mut().find(|(known, _)| known.key == symptom.key) {
            Some((_, shortest)) if point.frame < shortest.frame => *shortest = point,
            None if has_room => self.0.push((symptom, point)),
            _ => {}
        }
    }
}

/// A fault that has been seen again in a run like any other.
pub struct Finding {
    pub kind: Kind,
    pub diagnostic: Box<Diagnostic>,
    /// It shows in the last frame.
    pub route: Route,
}

impl Finding {
    /// Plays a route from the start, and tells what its last frame shows, if that is the fault with this key.
    pub(super) fn confirm(mut runner: Runner, route: Route, key: u64) -> Option<Self> {
        let (&last, earlier) = route.0.split_last()?;
        if earlier.iter().any(|&buttons| runner.play(buttons).is_last) {
            return None;
        }
        let before = runner.bookmark(None);
        let Symptom { kind, mut diagnostic, .. } = runner.play(last).symptom.filter(|symptom| symptom.key == key)?;
        if kind == Kind::Late {
            runner.return_to(&before).ok()?;
            runner.console().start_counting();
            runner.play(last);
            diagnostic = Box::new(blame(runner.console()));
        }
        Some(Self { kind, diagnostic, route })
    }
}

/// Names the function that spent most in the frame that has just been counted, with the built-in ones that it called.
fn blame(console: &mut Console) -> Diagnostic {
    let (mut spent, percent) = (FxHashMap::default(), console.cpu_percent());
    let game = console.game().clone();
    for (stack, cycles) in console.take_counts().last().into_iter().flat_map(|(_, tally)| tally.stacks()) {
        let own = |callee: &Callee| match *callee {
            Callee::Lua(line) => Some(line).filter(|&line| game.program.map.covers(line)),
            Callee::BuiltIn(_) => None,
        };
        if let Some(line) = stack.iter().rev().find_map(own) {
            *spent.entry(line).or_insert(0) += cycles;
        }
    }
    let costliest = spent.into_iter().max_by_key(|&(line, cycles)| (cycles, line));
    let levels = costliest.map(|(line, _)| Level { line, function_line: line }).into_iter().collect();
    let share = if percent > 100 { format!("takes {percent}% of") } else { "is over".to_owned() };
    let mut diagnostic = console.explain(&format!("a frame {share} its budget"), levels);
    if let Some((name, _)) = diagnostic.traceback.pop() {
        diagnostic.message += &format!(", and {name} takes the most");
    }
    diagnostic
}
