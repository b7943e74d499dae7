//! Breakpoints as the author gives them, and as a scan looks for them in one cart.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;
use std::sync::Arc;

use super::expression::{Datum, Expression, Trouble};
use super::frozen::Frozen;
use super::statements::Statements;
use super::watch::Dependencies;
use super::{DebugError, shown};
use crate::console::{Game, Typed};
use crate::lua::{Instruction, View};
use crate::spec::p8scii;

/// A cart, with the places where it can stop.
pub struct Code {
    pub game: Arc<Game>,
    pub statements: Statements,
}

impl Code {
    pub fn of(game: &Arc<Game>) -> Arc<Self> {
        Arc::new(Self { statements: Statements::of(game), game: game.clone() })
    }

    /// The first line from `line` on that has code, and on it the first point of each function.
    pub fn points_from(&self, file: &str, line: usize) -> Option<(usize, Vec<usize>)> {
        let mut lines: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut functions = HashSet::new();
        for (index, point) in self.statements.points().iter().enumerate() {
            let place = self.game.cart.code.locate(point.span.start);
            if place.file == file && place.line >= line && functions.insert((place.line, point.function_line)) {
                lines.entry(place.line).or_default().push(index);
            }
        }
        lines.pop_first()
    }
}

/// Code that the author has typed, which is known to be an expression.
#[derive(Clone, Debug)]
pub struct Formula {
    pub text: String,
    pub direct: Option<Expression>,
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, DebugError> {
        if Typed::compile(&p8scii::from_unicode(text.as_bytes()))?.is_statement || text.trim().is_empty() {
            return Err(DebugError::NoExpression(text.to_owned()));
        }
        Ok(Self { text: text.trim().to_owned(), direct: Expression::parse(text) })
    }

    fn read<'a, 'v: 'a>(&'a self, view: &View<'v>) -> Result<Datum<'a, 'v>, Trouble> {
        self.direct.as_ref().ok_or(Trouble::NeedsLua)?.evaluate(view, view.stack().next())
    }
}

/// Which hits of a breakpoint count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitCondition {
    Exactly(u64),
    From(u64),
    Before(u64),
    Every(u64),
}

impl HitCondition {
    fn holds(self, hits: u64) -> bool {
        match self {
            Self::Exactly(count) => hits == count,
            Self::From(count) => hits >= count,
            Self::Before(count) => hits < count,
            Self::Every(count) => hits.is_multiple_of(count),
        }
    }
}

impl FromStr for HitCondition {
    type Err = DebugError;

    fn from_str(text: &str) -> Result<Self, DebugError> {
        let (sign, digits) = text.split_at(text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0));
        match (sign.trim(), digits.trim().parse::<u32>().map(u64::from)) {
            ("" | "=" | "==", Ok(count)) => Ok(Self::Exactly(count)),
            (">=", Ok(count)) => Ok(Self::From(count)),
            (">", Ok(count)) => Ok(Self::From(count + 1)),
            ("<", Ok(count)) => Ok(Self::Before(count)),
            ("<=", Ok(count)) => Ok(Self::Before(count + 1)),
            ("%", Ok(count @ 1..)) => Ok(Self::Every(count)),
            _ => Err(DebugError::HitCondition(text.to_owned())),
        }
    }
}

/// When a breakpoint stops, and what it prints if it only logs.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    condition: Option<Formula>,
    hit_condition: Option<HitCondition>,
    /// Pieces of text, each with the expression that follows it.
    message: Option<Vec<(String, Option<Formula>)>>,
}

/// What a breakpoint does at one of its hits, hit counts aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Stops,
    Logs(String),
    /// Only a frozen copy of the cart can tell.
    Undecided,
}

impl Rules {
    /// In a message, each `{expression}` stands for its value. Empty text is as good as none.
    pub fn new(condition: &str, hit_condition: &str, message: &str) -> Result<Self, DebugError> {
        let given = |text: &str| !text.trim().is_empty();
        let pieces = message.split_inclusive('}').map(|piece| {
            match piece.strip_suffix('}').and_then(|piece| piece.split_once('{')) {
                Some((text, code)) => Ok((text.to_owned(), Some(Formula::parse(code)?))),
                None => Ok((piece.to_owned(), None)),
            }
        });
        Ok(Self {
            condition: given(condition).then(|| Formula::parse(condition)).transpose()?,
            hit_condition: given(hit_condition).then(|| hit_condition.parse()).transpose()?,
            message: given(message).then(|| pieces.collect::<Result<_, DebugError>>()).transpose()?,
        })
    }

    pub(super) fn counts(&self, hits: u64) -> bool {
        self.hit_condition.is_none_or(|condition| condition.holds(hits))
    }

    pub(super) fn only_logs(&self) -> bool {
        self.message.is_some()
    }

    /// Gives nothing if the condition is false.
    fn verdict<E>(
        &self,
        holds: impl FnOnce(&Formula) -> Result<bool, E>,
        mut text: impl FnMut(&Formula) -> Result<String, E>,
    ) -> Result<Option<Verdict>, E> {
        if !self.condition.as_ref().map_or(Ok(true), holds)? {
            return Ok(None);
        }
        let Some(pieces) = &self.message else { return Ok(Some(Verdict::Stops)) };
        let mut line = String::new();
        for (piece, formula) in pieces {
            line += piece;
            line += &formula.as_ref().map(&mut text).transpose()?.unwrap_or_default();
        }
        Ok(Some(Verdict::Logs(line)))
    }

    fn verdict_in_place(&self, view: &View) -> Option<Verdict> {
        let text = |formula: &Formula| {
            let value = formula.read(view)?.value()?;
            Ok::<_, Trouble>(value.as_text().map_or_else(|| shown(value), p8scii::to_unicode))
        };
        self.verdict(|formula| formula.read(view).map(Datum::is_true), text).unwrap_or(Some(Verdict::Undecided))
    }

    pub(super) fn verdict_in(&self, frozen: &mut Frozen) -> Result<Option<Verdict>, DebugError> {
        let holds = self.condition.as_ref().map_or(Ok(true), |formula| frozen.holds(formula))?;
        self.verdict(|_| Ok(holds), |formula| frozen.text_of(formula))
    }
}

#[derive(Clone, Debug)]
pub struct Breakpoint {
    /// As the cart's errors name it.
    pub file: String,
    /// From 1. If it has no code, the next line that has some is meant.
    pub line: usize,
    pub rules: Rules,
}

/// What a scan looks for, besides errors and printed lines.
#[derive(Default)]
pub struct Traps {
    code: Option<Arc<Code>>,
    /// For each stop point, the index of its breakpoint.
    armed: Vec<Option<usize>>,
    rules: Vec<Rules>,
    pub watched: Vec<Arc<Expression>>,
    pub dependencies: Dependencies,
}

impl Traps {
    pub fn watching(watched: Vec<Arc<Expression>>) -> Self {
        Self { dependencies: Dependencies::of(&watched), watched, ..Self::default() }
    }

    pub fn with_breakpoints<'a>(mut self, code: &Arc<Code>, all: impl Iterator<Item = &'a Breakpoint>) -> Self {
        self.armed = vec![None; code.statements.points().len()];
        for (index, breakpoint) in all.enumerate() {
            for point in code.points_from(&breakpoint.file, breakpoint.line).into_iter().flat_map(|(_, points)| points)
            {
                self.armed[point] = Some(index);
                self.code = Some(code.clone());
            }
            self.rules.push(breakpoint.rules.clone());
        }
        self
    }

    pub fn breakpoint_at(&self, instruction: &Instruction, view: &View) -> Option<(usize, Verdict)> {
        let index = self.armed[self.code.as_ref()?.statements.point_at(instruction)?]?;
        Some((index, self.rules[index].verdict_in_place(view)?))
    }
}
