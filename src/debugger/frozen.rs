//! A copy of a run that is halted at a moment, to be looked at.
//!
//! The run itself is never halted inside a step, so debugging cannot change it.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::breakpoints::{Code, Formula};
use super::expression::{Datum, Expression, Trouble};
use super::{DebugError, shown, statements};
use crate::console::{Console, Game, Input, Location, Typed};
use crate::lua::{Coroutine, Deed, Flow, Frame, Instruction, Level, Observer, Value, View};
use crate::session::{Moment, Session};
use crate::spec::p8scii;

/// The entries of tables that are read in a search for coroutines, or for the path to a table.
const MOST_SEARCHED: usize = 200_000;

struct Halter {
    at: u64,
    found: Option<Instruction>,
}

impl Observer for Halter {
    fn before_instruction(&mut self, instruction: &Instruction, _: &mut View) -> Flow {
        self.found = self.found.or((instruction.number == self.at).then_some(*instruction));
        if self.found.is_some() { Flow::Halt } else { Flow::Run }
    }
}

/// Finds one thread in any copy of a moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ThreadKey {
    /// By its place among the running ones, of which the main thread is the first.
    Running(usize),
    /// By where it is kept, as seen from the innermost frame.
    Waiting(Expression),
}

/// Finds one frame in any copy of a moment: by its thread, and the frames that are inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameKey(pub ThreadKey, pub usize);

impl ThreadKey {
    fn find<'v>(&self, view: &View<'v>) -> Option<Coroutine<'v>> {
        match self {
            Self::Running(index) => view.running_threads().get(*index).copied(),
            Self::Waiting(path) => path.evaluate(view, view.stack().next()).and_then(Datum::value).ok()?.as_coroutine(),
        }
    }
}

impl FrameKey {
    pub fn find<'v>(&self, view: &View<'v>) -> Option<Frame<'v>> {
        view.frames(self.0.find(view)?).nth(self.1)
    }
}

pub struct Frozen {
    session: Session,
    moment: Moment,
    /// There is none if the step has fewer.
    instruction: Option<Instruction>,
    /// Typed code has run in it, and may have changed it.
    is_spoilt: bool,
}

impl Frozen {
    pub fn at(session: &Session, moment: Moment) -> Result<Self, DebugError> {
        let mut frozen = Self { session: session.silent_fork()?, moment, instruction: None, is_spoilt: false };
        frozen.move_to(moment)?;
        Ok(frozen)
    }

    pub fn move_to(&mut self, moment: Moment) -> Result<(), DebugError> {
        self.session.return_to(moment.step - 1)?;
        self.instruction =
            self.session.observe(Halter { at: moment.instruction, found: None }, &Input::default()).found;
        (self.moment, self.is_spoilt) = (moment, false);
        Ok(())
    }

    pub fn moment(&self) -> Moment {
        self.moment
    }

    pub fn instruction(&self) -> Option<&Instruction> {
        self.instruction.as_ref()
    }

    /// Its picture is the screen as far as it is drawn.
    pub fn console(&self) -> &Console {
        self.session.console()
    }

    pub fn game(&self) -> Arc<Game> {
        self.console().game().clone()
    }

    /// The number of the frame that is under way.
    pub fn frame_number(&self) -> u64 {
        self.console().flips() + 1
    }

    pub fn view(&mut self) -> View<'_> {
        self.session.console_mut().view()
    }

    /// The author's functions that are under way, innermost first, through all coroutines.
    pub fn stack(&mut self, code: &Code) -> Vec<(String, Location)> {
        let threads = (0..self.view().running_threads().len()).rev();
        let frames = threads.flat_map(|thread| self.frames(&ThreadKey::Running(thread), code));
        frames.map(|(_, name, location)| (name, location)).collect()
    }

    /// The author's functions in one thread, innermost first.
    pub fn frames(&mut self, thread: &ThreadKey, code: &Code) -> Vec<(FrameKey, String, Location)> {
        /// An endless recursion has tens of thousands.
        const MOST: usize = 200;
        let (instruction, view) = (self.instruction, self.view());
        let is_running = *thread == ThreadKey::Running(view.running_threads().len() - 1);
        let levels = thread.find(&view).into_iter().flat_map(|thread| view.frames(thread)).map(Frame::level);
        let described = levels.enumerate().filter_map(|(depth, level)| {
            let (name, location) = describe(code, level, instruction.as_ref().filter(|_| is_running && depth == 0))?;
            Some((FrameKey(thread.clone(), depth), name, location))
        });
        described.take(MOST).collect()
    }

    /// The main thread, the coroutines that are running, and those that wait in a variable or a table. Each has a name.
    pub fn threads(&mut self) -> Vec<(ThreadKey, String)> {
        let view = self.view();
        let running = view.running_threads();
        let mut threads: Vec<_> =
            (0..running.len()).map(|index| (ThreadKey::Running(index), "coroutine".into())).collect();
        threads[0].1 = "main".to_owned();
        for (path, value) in reachable(&view, view.stack().next()) {
            let Some(thread) = value.as_coroutine() else { continue };
            let name = path.spelling().unwrap_or_else(|| "coroutine".to_owned());
            match running.iter().position(|&other| other == thread) {
                Some(index) => threads[index].1 = name,
                None if view.frames(thread).next().is_some() => threads.push((ThreadKey::Waiting(path), name)),
                None => {}
            }
        }
        threads
    }

    /// Runs code among the variables of a frame, and leaves its first result as [`Expression::Answer`]. Gives what it
    /// printed, and then its values.
    pub fn run(&mut self, code: &str, frame: Option<&FrameKey>) -> Result<Vec<String>, DebugError> {
        let code = Typed::compile(&p8scii::from_unicode(code.as_bytes()))?;
        if std::mem::replace(&mut self.is_spoilt, true) {
            self.move_to(self.moment)?;
            self.is_spoilt = true;
        }
        let console = self.session.console_mut();
        console.focus_on(|view| frame?.find(view));
        Ok(console.look(&code)?)
    }

    pub fn innermost_frame(&mut self) -> FrameKey {
        FrameKey(ThreadKey::Running(self.view().running_threads().len() - 1), 0)
    }

    /// Looks at the value of a formula in a frame, or at the top level.
    pub fn with_value<T>(
        &mut self,
        formula: &Formula,
        frame: Option<&FrameKey>,
        look: impl Fn(Value) -> T,
    ) -> Result<T, DebugError> {
        if let Some(direct) = formula.direct.as_ref().filter(|_| !self.is_spoilt) {
            let view = self.view();
            match direct.evaluate(&view, frame.and_then(|frame| frame.find(&view))).and_then(Datum::value) {
                Ok(value) => return Ok(look(value)),
                // Lua has the words for what is wrong.
                Err(Trouble::Fails | Trouble::NeedsLua) => {}
            }
        }
        self.run(&formula.text, frame)?;
        Ok(look(self.view().answer(0)))
    }

    /// In the innermost frame.
    pub fn holds(&mut self, formula: &Formula) -> Result<bool, DebugError> {
        let frame = self.innermost_frame();
        self.with_value(formula, Some(&frame), |value| value.is_true())
    }

    /// In the innermost frame, and without quotes round a string.
    pub fn text_of(&mut self, formula: &Formula) -> Result<String, DebugError> {
        let frame = self.innermost_frame();
        self.with_value(formula, Some(&frame), |value| value.as_text().map_or_else(|| shown(value), p8scii::to_unicode))
    }
}

/// A function's name and its place. For the instruction that is about to run, that is its whole statement if it begins
/// one or stores what one has worked out.
pub fn describe(code: &Code, level: Level, instruction: Option<&Instruction>) -> Option<(String, Location)> {
    let Code { game, statements } = code;
    let (name, token) = game.describe(&[level]).next().filter(|_| statements::is_authors(game, level.line))?;
    let statement = instruction.and_then(|instruction| match statements.point_at(instruction) {
        Some(point) => Some(statements.points()[point].span.clone()),
        None => {
            statements.round(game.program.map.span(level.line).start).filter(|_| instruction.deed() == Deed::Stores)
        }
    });
    Some((name, statement.map_or(token, |span| Location::in_source(&game.cart.code, span))))
}

/// Each table and coroutine that a frame's variables, the top level's and the globals lead to, with the shortest path.
pub fn reachable<'v>(view: &View<'v>, frame: Option<Frame<'v>>) -> Vec<(Expression, Value<'v>)> {
    let variables =
        view.top_level().into_iter().chain(frame).flat_map(|it| it.locals().into_iter().chain(it.upvalues()));
    let variables = variables.filter(|(name, _)| name != b"_ENV").map(|(name, value)| (Expression::Name(name), value));
    let mut queue: VecDeque<_> = [(Expression::Globals, view.globals())].into_iter().chain(variables).collect();
    let (mut found, mut seen, mut searched) = (Vec::new(), HashSet::new(), 0);
    let can_hold = |value: Value| value.as_table().is_some() || value.as_coroutine().is_some();
    while let Some((path, value)) = queue.pop_front() {
        if !can_hold(value) || !seen.insert(value.address()) {
            continue;
        }
        // A long chain of tables would give paths that are too deep to evaluate.
        let table = value.as_table().filter(|_| path.depth() < Expression::DEEPEST);
        for (place, (key, item)) in table.into_iter().flat_map(|table| table.entries()).enumerate() {
            searched += 1;
            if searched < MOST_SEARCHED && can_hold(item) {
                queue.push_back((path.clone().entry(place, key), item));
            }
        }
        found.push((path, value));
    }
    found
}
