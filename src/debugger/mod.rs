//! Stops a run anywhere, goes back in it as well as on, and answers questions about it.
//!
//! ```
//! use bonk8::debugger::{Breakpoint, Debugger, Motion, Progress, Rules};
//! use bonk8::{Input, Options, Session};
//!
//! let code = b"x=0\nfunction _update60()\n x+=1\nend";
//! let mut debugger = Debugger::new(Session::load("count.lua", code, Options::default())?);
//! let rules = Rules::new("x%10==9", "", "")?;
//! debugger.set_breakpoints(vec![Breakpoint { file: "count.lua".into(), line: 3, rules }]);
//! let mut x_after = |motion: Option<Motion>| {
//!     motion.into_iter().try_for_each(|motion| debugger.resume(motion))?;
//!     while debugger.advance(&Input::default())? == Progress::Going {}
//!     debugger.evaluate("x", None).map(|x| x.value)
//! };
//! assert_eq!(x_after(None)?, "9");
//! assert_eq!(x_after(Some(Motion::Continue))?, "19");
//! assert_eq!(x_after(Some(Motion::ReverseContinue))?, "9");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breakpoints;
#[cfg(target_os = "wasi")]
mod driving;
mod expression;
mod frozen;
mod motion;
mod pixels;
mod questions;
mod scan;
mod statements;
mod stepping;
mod stop;
#[cfg(test)]
mod tests;
mod watch;

use std::sync::Arc;

pub use breakpoints::{Breakpoint, Rules};
use breakpoints::{Code, Formula, Traps};
pub(crate) use expression::{Datum, Expression, Trouble};
use frozen::{FrameKey, Frozen};
pub use motion::{Motion, Progress};
use motion::{Position, Travel};
pub(crate) use questions::number_in;
pub use questions::{Answer, Clue, Condition, Inquiry, Question};
pub(crate) use statements::Statements;
pub use stop::{Holder, Reason, StackFrame, Stop, Thread, Variable};

use crate::compiler::{Node, Syntax, Tree};
use crate::console::{CodeError, Diagnostic, Game, StateError};
use crate::lua::{Edit, Value, View};
pub use crate::session::Moment;
use crate::session::Session;
use crate::spec::p8scii;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DebugError {
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error("cannot go to that moment: {0}")]
    State(#[from] StateError),
    #[error("cannot copy the game: {0}")]
    Copy(#[from] Box<Diagnostic>),
    #[error("the game is running: pause it first")]
    Running,
    #[error("`{0}` is not an expression")]
    NoExpression(String),
    #[error("`{0}` is not a hit count, such as 5, >=5, <5 or %5")]
    HitCondition(String),
    #[error("there is no variable `{0}` there")]
    NoVariable(String),
    #[error("`{0}` cannot be followed: name a global, a local of the top level, a field or an address such as @0x5f00")]
    Unwatchable(String),
    #[error("only one assignment, to a variable or a field, can change the game here")]
    NoAssignment,
    #[error("a variable can be given nil, a boolean, a number, a string or the value of another")]
    NewObject,
    #[error("that table is the result of a call, and no part of the game")]
    InCopy,
    #[error("that table is no longer at hand: evaluate it again")]
    Forgotten,
    #[error("a pixel is two numbers from 0 to 127, as in `drew 64,70`")]
    NoPixel,
    #[error("it was not true within {0} minutes of play")]
    GaveUp(u64),
    #[error("it was not true when the game ended")]
    NeverTrue,
}

/// A session with a debugger attached. What the game writes is dropped, but for its printed lines.
pub struct Debugger {
    session: Session,
    /// Whether it stops at each error, even one that only ends a coroutine.
    pub stops_on_errors: bool,
    /// Each with its count of hits.
    breakpoints: Vec<(Breakpoint, u64)>,
    /// Each as it was typed, too.
    watched: Vec<(String, Arc<Expression>)>,
    /// Of the carts that have run.
    codes: Vec<Arc<Code>>,
    traps: Option<(Arc<Code>, Arc<Traps>)>,
    /// Counts only while there is no stop.
    travel: Travel,
    stop: Option<Stop>,
    /// Where each of the latest steps forward began.
    trail: Vec<Position>,
    output: Vec<String>,
}

impl Debugger {
    /// The cart is running, from where the session is.
    pub fn new(session: Session) -> Self {
        Self {
            session,
            stops_on_errors: true,
            breakpoints: Vec::new(),
            watched: Vec::new(),
            codes: Vec::new(),
            traps: None,
            travel: Travel::Forward { skipped: None, stepper: None, reason: Reason::Step },
            stop: None,
            trail: Vec::new(),
            output: Vec::new(),
        }
    }

    /// While the cart is stopped, this may be at any step.
    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn stop(&mut self) -> Option<&mut Stop> {
        self.stop.as_mut()
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some()
    }

    fn stopped(&mut self) -> Result<&mut Stop, DebugError> {
        self.stop.as_mut().ok_or(DebugError::Running)
    }

    /// The lines of `printh` and of log points since the previous call.
    pub fn take_output(&mut self) -> Vec<String> {
        std::mem::take(&mut self.output)
    }

    fn code_of(&mut self, game: &Arc<Game>) -> Arc<Code> {
        let is_it = |code: &&Arc<Code>| Arc::ptr_eq(&code.game, game) || code.game.cart.code == game.cart.code;
        if let Some(code) = self.codes.iter().find(is_it) {
            return code.clone();
        }
        self.codes.push(Code::of(game));
        self.codes[self.codes.len() - 1].clone()
    }

    /// The files of the running cart's code, as its errors name them.
    pub fn files(&self) -> Vec<String> {
        self.session.console().game().cart.code.origins().map(|(_, file, _)| file.to_owned()).collect()
    }

    /// The line that a breakpoint here would stop at in the running cart.
    pub fn line_with_code(&mut self, file: &str, line: usize) -> Option<usize> {
        self.code_of(&self.session.console().game().clone()).points_from(file, line).map(|(line, _)| line)
    }

    /// Replaces all breakpoints. One that is on the same line as before keeps its count of hits.
    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        let hits = |new: &Breakpoint| {
            let old = self.breakpoints.iter().find(|(old, _)| (&old.file, old.line) == (&new.file, new.line));
            old.map_or(0, |&(_, hits)| hits)
        };
        self.breakpoints =
            breakpoints.into_iter().map(|new| (hits(&new), new)).map(|(hits, new)| (new, hits)).collect();
        self.traps = None;
    }

    /// Stops wherever one of these globals, top-level locals, fields or addresses changes, and no others.
    pub fn set_watched(&mut self, paths: &[&str]) -> Result<(), DebugError> {
        let watched = paths.iter().map(|&path| Ok((path.to_owned(), Arc::new(watchable(path)?))));
        self.watched = watched.collect::<Result<_, DebugError>>()?;
        self.traps = None;
        Ok(())
    }

    /// What to give [`Self::set_watched`] for a variable of a holder, or with none for an expression in a frame. A local
    /// of a function has no such name, as it lasts only for one call.
    pub fn path_to_watch(
        &mut self,
        name: &str,
        holder: Option<&Holder>,
        frame: Option<&StackFrame>,
    ) -> Result<String, DebugError> {
        let (path, frame) = match holder {
            Some(holder) => (self.stopped()?.member(holder, name)?, holder.frame.as_ref()),
            None => (watchable(name)?, frame.map(|frame| &frame.key)),
        };
        match (&mut self.stop, frame, holder) {
            (Some(stop), Some(_), _) | (Some(stop), _, Some(_)) if !matches!(path, Expression::Unary(..)) => {
                stop.lasting_path(&path, frame).ok_or_else(|| DebugError::Unwatchable(name.to_owned()))
            }
            _ => Ok(name.to_owned()),
        }
    }

    /// Works out an expression in a frame, or at the top level. Whatever it calls runs in a copy, and changes nothing.
    pub fn evaluate(&mut self, code: &str, frame: Option<&StackFrame>) -> Result<Variable, DebugError> {
        let stop = self.stop.as_mut().ok_or(DebugError::Running)?;
        stop.evaluate(&self.session, &Formula::parse(code)?, frame.map(|frame| &frame.key))
    }

    /// Answers a question about the run up to the stop, which stays where it is.
    pub fn ask(&mut self, question: &Question) -> Result<Answer, DebugError> {
        let moment = self.stopped()?.moment();
        Inquiry::default().ask_at(question, &self.session, Some(moment))
    }

    /// Gives one of a holder's variables the value of an expression, as [`Self::assign`] does.
    pub fn set_variable(&mut self, holder: &Holder, name: &str, value: &str) -> Result<Variable, DebugError> {
        let target = self.stopped()?.member(holder, name)?;
        let source = self.storable(&Formula::parse(value)?, holder.frame.as_ref())?;
        self.store(target, source, holder.frame.clone())?;
        let variable = self.stopped()?.variables(holder)?.into_iter().find(|variable| variable.name == name);
        // A field that is nil is no longer there.
        variable.map_or_else(|| self.evaluate("nil", None), Ok)
    }

    /// Carries out a statement such as `hero.life=3` or `x+=1`. From then on it is part of this moment, however often that
    /// is gone through, and what had come after is forgotten.
    pub fn assign(&mut self, statement: &str, frame: Option<&StackFrame>) -> Result<(), DebugError> {
        let tree = Tree::parse(&p8scii::from_unicode(statement.as_bytes()));
        let only = tree.root().first_child().filter(|first| first.next_sibling().is_none() && tree.errors.is_empty());
        let text = |node: Node| p8scii::to_unicode(node.text());
        let (target, value) = match only.map(|statement| statement.syntax()) {
            Some(Syntax::Assign { targets, values }) => {
                match (&targets.collect::<Vec<_>>()[..], &values.collect::<Vec<_>>()[..]) {
                    (&[target], &[value]) => (target, text(value)),
                    _ => return Err(DebugError::NoAssignment),
                }
            }
            Some(Syntax::Compound { target, operator, value }) => {
                (target, format!("{} {operator} ({})", text(target), text(value)))
            }
            _ => return Err(DebugError::NoAssignment),
        };
        let frame = frame.map(|frame| frame.key.clone());
        let source = self.storable(&Formula::parse(&value)?, frame.as_ref())?;
        self.store(Expression::of(target).ok_or(DebugError::NoAssignment)?, source, frame)
    }

    /// A formula's value, as an expression that needs no Lua.
    fn storable(&mut self, formula: &Formula, frame: Option<&FrameKey>) -> Result<Expression, DebugError> {
        let view = self.stopped()?.frozen.view();
        let scope = frame.and_then(|frame| frame.find(&view));
        if let Some(direct) = formula.direct.as_ref().filter(|direct| direct.evaluate(&view, scope).is_ok()) {
            return Ok(direct.clone());
        }
        let moment = self.stopped()?.moment();
        let literal = Frozen::at(&self.session, moment)?.with_value(formula, frame, Expression::literal)?;
        literal.ok_or(DebugError::NewObject)
    }

    fn store(&mut self, target: Expression, value: Expression, frame: Option<FrameKey>) -> Result<(), DebugError> {
        let stop = self.stopped()?;
        let (moment, phase, reason) = (stop.moment(), stop.phase, stop.reason.clone());
        let apply =
            move |view: &mut View| target.assign(&value, view, frame.as_ref().and_then(|frame| frame.find(view)));
        apply(&mut Frozen::at(&self.session, moment)?.view()).map_err(|_| DebugError::NoAssignment)?;
        let apply = Arc::new(move |view: &mut View| _ = apply(view));
        self.session.edit(moment.step, Edit { instruction: moment.instruction, apply })?;
        self.stop_at((moment.step, (moment.instruction, phase)), reason, None)
    }
}

fn watchable(path: &str) -> Result<Expression, DebugError> {
    let is_place = |path: &Expression| {
        matches!(path, Expression::Name(_) | Expression::Index(_) | Expression::Unary("@" | "%" | "$" | "#", _))
    };
    Expression::parse(path).filter(is_place).ok_or_else(|| DebugError::Unwatchable(path.to_owned()))
}

/// A value on a short line.
fn shown(value: Value) -> String {
    p8scii::to_unicode(&value.brief())
}
