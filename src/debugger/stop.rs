//! A cart that has stopped: its threads, its frames and its variables, as an editor shows them.

use std::sync::Arc;

use super::breakpoints::{Code, Formula};
use super::expression::{Datum, Expression};
use super::frozen::{self, FrameKey, Frozen, ThreadKey};
use super::scan::Phase;
use super::{DebugError, shown};
use crate::console::{Console, Location};
use crate::lua::{Value, api};
use crate::session::{Moment, Session};
use crate::spec::p8scii;

/// The copies that are kept for the tables that evaluations have given. Older ones can no longer be opened.
const MOST_COPIES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The first statement of the run.
    Entry,
    Step,
    Pause,
    /// With its index among those that were set, and what was wrong with its condition, if anything was.
    Breakpoint(usize, Option<String>),
    /// With its index among the watched values, and what has happened to that.
    Change(usize, String),
    Error(String),
}

#[derive(Clone, Debug)]
pub struct Thread {
    pub name: String,
    key: ThreadKey,
}

#[derive(Clone, Debug)]
pub struct StackFrame {
    pub function: String,
    pub location: Location,
    pub(super) key: FrameKey,
}

/// Something that holds variables.
#[derive(Clone, Debug)]
pub struct Holder {
    /// The evaluation whose copy of the cart it is in, counted from 1, or 0 for the cart as it stopped.
    copy: usize,
    pub(super) frame: Option<FrameKey>,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Locals,
    Upvalues,
    Table(Expression),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub value: String,
    /// As `type` gives it.
    pub kind: &'static str,
    /// An expression for it.
    pub path: Option<String>,
    /// For a table.
    pub holder: Option<Holder>,
}

pub struct Stop {
    pub reason: Reason,
    pub(super) phase: Phase,
    pub(super) frozen: Frozen,
    pub(super) code: Arc<Code>,
    /// The place of the statement that has just changed a watched value, which is shown in place of the next one.
    pub(super) writer: Option<Location>,
    pub(super) copies: Vec<Option<Frozen>>,
}

impl Stop {
    pub fn moment(&self) -> Moment {
        self.frozen.moment()
    }

    /// The number of the frame that is under way, from 1.
    pub fn frame_number(&self) -> u64 {
        self.frozen.frame_number()
    }

    /// Its picture is the screen as far as it is drawn.
    pub fn console(&self) -> &Console {
        self.frozen.console()
    }

    /// The main thread first, and the index of the one that has stopped.
    pub fn threads(&mut self) -> (Vec<Thread>, usize) {
        let threads = self.frozen.threads().into_iter().map(|(key, name)| Thread { name, key }).collect();
        (threads, self.frozen.view().running_threads().len() - 1)
    }

    /// Innermost first.
    pub fn frames(&mut self, thread: &Thread) -> Vec<StackFrame> {
        let innermost = self.frozen.innermost_frame();
        let frames = self.frozen.frames(&thread.key, &self.code).into_iter();
        let frames = frames.map(|(key, function, location)| StackFrame {
            function,
            location: self.writer.clone().filter(|_| key == innermost).unwrap_or(location),
            key,
        });
        frames.collect()
    }

    /// Each with its title.
    pub fn scopes(&mut self, frame: &StackFrame) -> Vec<(&'static str, Holder)> {
        let holder = |frame: Option<&FrameKey>, contents| Holder { copy: 0, frame: frame.cloned(), contents };
        let view = self.frozen.view();
        let is_top_level = frame.key.find(&view).is_some_and(|frame| frame.level().function_line == 0);
        let mut scopes = vec![("Locals", holder(Some(&frame.key), Contents::Locals))];
        if !is_top_level {
            scopes.push(("Upvalues", holder(Some(&frame.key), Contents::Upvalues)));
            scopes.push(("Top-level locals", holder(None, Contents::Locals)));
        }
        scopes.push(("Globals", holder(None, Contents::Table(Expression::Globals))));
        scopes
    }

    pub fn variables(&mut self, holder: &Holder) -> Result<Vec<Variable>, DebugError> {
        Ok(self.members(holder)?.into_iter().map(|(variable, _)| variable).collect())
    }

    /// The expression for one of a holder's variables, if that is in the cart itself.
    pub(super) fn member(&mut self, holder: &Holder, name: &str) -> Result<Expression, DebugError> {
        let found = self.members(holder)?.into_iter().find(|(variable, _)| variable.name == name);
        let (_, path) = found.ok_or_else(|| DebugError::NoVariable(name.to_owned()))?;
        if holder.copy == 0 { Ok(path) } else { Err(DebugError::InCopy) }
    }

    fn members(&mut self, holder: &Holder) -> Result<Vec<(Variable, Expression)>, DebugError> {
        let frozen = match holder.copy.checked_sub(1) {
            Some(copy) => self.copies.get_mut(copy).and_then(Option::as_mut).ok_or(DebugError::Forgotten)?,
            None => &mut self.frozen,
        };
        let view = frozen.view();
        let frame = holder.frame.as_ref().and_then(|frame| frame.find(&view));
        let member = |name: String, path: Expression, value: Value| (holder.variable(name, &path, value), path);
        let variables = match &holder.contents {
            Contents::Locals => frame.or(view.top_level()).map(|frame| frame.locals()),
            Contents::Upvalues => frame.map(|frame| frame.upvalues()),
            Contents::Table(path) => {
                let table = path.evaluate(&view, frame).and_then(Datum::value).ok().and_then(Value::as_table);
                let table = table.ok_or(DebugError::Forgotten)?;
                let is_shown = |key: Value, value| {
                    *path != Expression::Globals || key.as_text().is_none_or(|name| !is_preset(name, value))
                };
                let mut entries: Vec<_> = table.entries().enumerate().filter(|(_, it)| is_shown(it.0, it.1)).collect();
                // The list comes first, in its order, and then the rest by name.
                entries.sort_by_key(|(_, (key, _))| {
                    (key.as_number().is_none(), key.as_number().map(|it| it.0), key.as_text())
                });
                let entries = entries
                    .into_iter()
                    .map(|(place, (key, value))| member(key_name(key), path.clone().entry(place, key), value));
                let metatable = table.metatable().map(|metatable| {
                    member("(metatable)".to_owned(), Expression::Metatable(Box::new(path.clone())), metatable.into())
                });
                return Ok(entries.chain(metatable).collect());
            }
        };
        let is_shown = |name: &[u8], value: Value| !is_preset(name, value) && !value.is_same(view.globals());
        let variables = variables.into_iter().flatten().filter(|(name, value)| is_shown(name, *value));
        Ok(variables.map(|(name, value)| member(p8scii::to_unicode(&name), Expression::Name(name), value)).collect())
    }

    /// Works out an expression in a frame, or at the top level. Whatever it calls runs in a copy, and changes nothing.
    pub(super) fn evaluate(
        &mut self,
        session: &Session,
        formula: &Formula,
        frame: Option<&FrameKey>,
    ) -> Result<Variable, DebugError> {
        let mut holder = Holder { copy: 0, frame: frame.cloned(), contents: Contents::Locals };
        if let Some(direct) = &formula.direct {
            let view = self.frozen.view();
            if let Ok(value) = direct.evaluate(&view, frame.and_then(|it| it.find(&view))).and_then(Datum::value) {
                return Ok(holder.variable(formula.text.clone(), direct, value));
            }
        }
        let mut copy = Frozen::at(session, self.moment())?;
        let lines = copy.run(&formula.text, frame)?;
        (holder.copy, holder.frame) = (self.copies.len() + 1, None);
        let mut variable = holder.variable(formula.text.clone(), &Expression::Answer, copy.view().answer(0));
        if variable.holder.is_some() {
            self.copies.push(Some(copy));
            self.copies.iter_mut().rev().skip(MOST_COPIES).for_each(|old| *old = None);
        } else if !lines.is_empty() {
            // All of its values, and what it printed.
            variable.value = lines.join("\n");
        }
        Ok(variable)
    }

    /// An expression that means the same variable at any moment and in any function.
    pub(super) fn lasting_path(&mut self, path: &Expression, frame: Option<&FrameKey>) -> Option<String> {
        let view = self.frozen.view();
        let frame = frame.and_then(|frame| frame.find(&view));
        let value_in = |path: &Expression, frame| path.evaluate(&view, frame).and_then(Datum::value).ok();
        match path {
            Expression::Name(name) => {
                let is_local = frame.is_some_and(|frame| frame.hides(view.top_level(), name));
                path.spelling().filter(|_| !is_local)
            }
            Expression::Index(parts) => {
                let table = value_in(&parts[0], frame)?;
                let is_lasting = value_in(&parts[0], None).is_some_and(|other| other.is_same(table));
                let search = || frozen::reachable(&view, None).into_iter().find(|(_, other)| other.is_same(table));
                let owner = if is_lasting { parts[0].clone() } else { search()?.0 };
                // A key that is a variable is taken as it is now.
                let key = value_in(&parts[1], frame).and_then(Expression::literal).unwrap_or_else(|| parts[1].clone());
                owner.index(key).spelling()
            }
            _ => None,
        }
    }
}

impl Holder {
    fn variable(&self, name: String, path: &Expression, value: Value) -> Variable {
        let is_open = value.as_table().is_some() && path.depth() < Expression::DEEPEST;
        let holder = is_open.then(|| Self { contents: Contents::Table(path.clone()), ..self.clone() });
        Variable { name, value: shown(value), kind: value.kind().name(), path: path.spelling(), holder }
    }
}

fn key_name(key: Value) -> String {
    match key.as_text().filter(|text| crate::compiler::is_name(text)) {
        Some(name) => p8scii::to_unicode(name),
        None => format!("[{}]", shown(key)),
    }
}

/// Whether a variable is one that every cart has, as it was at the start.
fn is_preset(name: &[u8], value: Value) -> bool {
    let is_glyph =
        || api::glyph_constants().any(|(glyph, number)| name == [glyph] && value.as_number() == Some(number));
    value.built_in_name().is_some() && api::functions().any(|function| function.name().as_bytes() == name)
        || name == b"foreach"
        || is_glyph()
}
