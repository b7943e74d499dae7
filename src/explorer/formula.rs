//! The author's expressions: the goal, how far it is from being true, and the hints.

use super::runner::Runner;
use super::{ExploreError, mix};
use crate::compiler::{self, Node, Syntax, Tree};
use crate::console::{Game, did_you_mean};
use crate::debugger::{Datum, Expression, Trouble};
use crate::lua::{Query, TOO_LONG, Value, api};
use crate::spec::fix::Fix;
use crate::spec::p8scii;

/// The results of one expression that count.
const MOST_RESULTS: usize = 16;
/// The gap of a condition that is false, and has no numbers to tell by how much.
const UNKNOWN_GAP: u64 = 1 << 40;

/// Whether a gap comes from numbers, at least in part.
pub fn is_measured(gap: u64) -> bool {
    !gap.is_multiple_of(UNKNOWN_GAP)
}

/// A value, as far as it tells places apart.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// 0 for nil.
    pub digest: u64,
    number: Option<Fix>,
    is_true: bool,
}

impl Reading {
    /// A table counts for what it holds, so that `room` does for `room.x,room.y`.
    fn of(value: Value) -> Self {
        const MOST_ENTRIES: usize = 64;
        let digest = match value.as_table() {
            _ if value.is_nil() => 0,
            Some(table) => {
                let entry = |(key, item): (Value, Value)| mix(key.digest().into(), item.digest().into());
                table.entries().take(MOST_ENTRIES).map(entry).fold(1, u64::wrapping_add)
            }
            None => 1 << 32 | u64::from(value.digest()),
        };
        Self { digest, number: value.as_number(), is_true: value.is_true() }
    }
}

pub struct Formula {
    pub text: String,
    direct: Option<Expression>,
    query: Query,
}

impl Formula {
    /// Hands over each of its values. One that fails has none, as its tables may not have been made yet: that gives
    /// Lua's message.
    pub fn read(&self, runner: &mut Runner, mut take: impl FnMut(Value)) -> Result<(), Vec<u8>> {
        let console = runner.console();
        match self
            .direct
            .as_ref()
            .map(|direct| direct.evaluate(&console.view(), None).and_then(Datum::value).map(&mut take))
        {
            Some(Ok(())) => return Ok(()),
            Some(Err(Trouble::Fails)) => return Err(Vec::new()),
            Some(Err(Trouble::NeedsLua)) | None => {}
        }
        if let Err(message) = console.ask(&self.query) {
            if message == TOO_LONG.as_bytes() {
                runner.failure = Some(ExploreError::Endless(self.text.clone()));
            }
            return Err(message);
        }
        let view = console.view();
        (0..view.answer_count().min(MOST_RESULTS)).for_each(|index| take(view.answer(index)));
        Ok(())
    }

    fn first(&self, runner: &mut Runner) -> Reading {
        let mut first = None;
        let _ = self.read(runner, |value| _ = first.get_or_insert_with(|| Reading::of(value)));
        first.unwrap_or_default()
    }

    /// Adds its values, each with its position.
    pub fn read_all(&self, runner: &mut Runner, mut take: impl FnMut(usize, Reading)) {
        let mut positions = 0..;
        let _ = self.read(runner, |value| take(positions.next().unwrap_or_default(), Reading::of(value)));
    }

    /// Its values as they would be typed, or why it has none.
    pub fn show(&self, runner: &mut Runner) -> String {
        let console = runner.console();
        let shown = match console.ask(&self.query) {
            Ok(()) => {
                let view = console.view();
                let values = (0..view.answer_count().clamp(1, MOST_RESULTS)).map(|index| view.answer(index).brief());
                [&b"is "[..], &values.collect::<Vec<_>>().join(&b", "[..])].concat()
            }
            Err(message) => [b"fails: ", &message[..]].concat(),
        };
        /// A longer expression would bury its value.
        const LONGEST: usize = 40;
        let ellipsis = if self.text.chars().count() > LONGEST { "..." } else { "" };
        format!("{:.LONGEST$}{ellipsis} {}", self.text, p8scii::to_unicode(&shown))
    }
}

/// Makes formulas for one game.
pub struct Formulas<'a> {
    game: &'a Game,
    count: usize,
}

impl<'a> Formulas<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, count: 0 }
    }

    /// One for each expression of a list such as `hero.x\4,hero.y\4`.
    pub fn list(&mut self, text: &str) -> Result<Vec<Formula>, ExploreError> {
        let tree = parsed(text)?;
        expressions_in(&tree).map(|node| self.of(node)).collect()
    }

    pub fn goal(&mut self, text: &str) -> Result<Goal, ExploreError> {
        let tree = parsed(text)?;
        let [whole] = expressions_in(&tree).collect::<Vec<_>>()[..] else {
            return Err(ExploreError::Syntax(text.to_owned(), "a goal is one expression".to_owned()));
        };
        Ok(Goal { condition: self.condition(whole)? })
    }

    fn condition(&mut self, node: Node) -> Result<Condition, ExploreError> {
        Ok(match node.syntax() {
            Syntax::Parenthesized(inner) => self.condition(inner)?,
            Syntax::Binary { left, operator: operator @ ("and" | "or"), right } => {
                let parts = Box::new([self.condition(left)?, self.condition(right)?]);
                if operator == "and" { Condition::Both(parts) } else { Condition::Either(parts) }
            }
            Syntax::Binary { left, operator: "==" | "<" | "<=" | ">" | ">=", right } => {
                Condition::Comparison(self.of(node)?, Box::new([self.of(left)?, self.of(right)?]))
            }
            _ => Condition::Other(self.of(node)?),
        })
    }

    fn of(&mut self, node: Node) -> Result<Formula, ExploreError> {
        let text = p8scii::to_unicode(node.text());
        let program = compiler::compile(&[b"return ", node.text()].concat());
        let program = program.map_err(|error| ExploreError::Syntax(text.clone(), error.message))?;
        let mut names: Vec<_> = program.globals.into_keys().filter(|name| name != b"_ENV").collect();
        names.sort();
        names.iter().try_for_each(|name| self.require_known(name, &text))?;
        if self.count == Query::MOST {
            return Err(ExploreError::TooMany);
        }
        self.count += 1;
        Ok(Formula { text, direct: Expression::of(node), query: Query::new(self.count - 1, &program.lua, names) })
    }

    /// A slip in a name would otherwise cost the whole search. A game that loads other carts may have it in one of those.
    fn require_known(&self, name: &[u8], text: &str) -> Result<(), ExploreError> {
        let (code, globals) = (self.game.cart.code.text(), &self.game.program.globals);
        let words = || code.split(|&byte| !compiler::is_in_name(byte));
        let is_built_in = api::functions().any(|it| it.name().as_bytes() == name && !it.is_ours());
        let is_glyph = api::glyph_constants().any(|(glyph, _)| name == [glyph]);
        if is_built_in || is_glyph || globals.contains_key(&b"load"[..]) || words().any(|word| word == name) {
            return Ok(());
        }
        let help = did_you_mean(name, words().filter(|word| compiler::is_name(word)));
        Err(ExploreError::UnknownName { text: text.to_owned(), name: p8scii::to_unicode(name), help })
    }
}

fn parsed(text: &str) -> Result<Tree, ExploreError> {
    let tree = Tree::parse(&[b"return ", &p8scii::from_unicode(text.as_bytes())[..]].concat());
    let mistake = tree.errors.first().map(|error| error.message.clone());
    match mistake.or_else(|| expressions_in(&tree).next().is_none().then(|| "it is empty".to_owned())) {
        Some(mistake) => Err(ExploreError::Syntax(text.to_owned(), mistake)),
        None => Ok(tree),
    }
}

fn expressions_in(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    tree.root().first_child().into_iter().flat_map(Node::children)
}

pub struct Goal {
    condition: Condition,
}

enum Condition {
    Both(Box<[Self; 2]>),
    Either(Box<[Self; 2]>),
    /// The whole, and its two sides.
    Comparison(Formula, Box<[Formula; 2]>),
    Other(Formula),
}

impl Goal {
    /// 0 if it is true, and otherwise the larger the further its numbers are from that, in their raw bits. `take` gets
    /// each value that it depends on.
    pub fn gap(&self, runner: &mut Runner, mut take: impl FnMut(Reading)) -> u64 {
        self.condition.gap(runner, &mut take)
    }

    pub fn holds(&self, runner: &mut Runner) -> bool {
        self.gap(runner, |_| {}) == 0
    }

    /// The parts that tell how near it is, which are all but its literals.
    pub fn parts(&self) -> Vec<&Formula> {
        let is_literal = |part: &Formula| {
            matches!(
                part.direct,
                Some(Expression::Nil | Expression::Boolean(_) | Expression::Number(_) | Expression::Text(_))
            )
        };
        let (mut parts, mut rest) = (Vec::new(), vec![&self.condition]);
        while let Some(condition) = rest.pop() {
            match condition {
                Condition::Both(pair) | Condition::Either(pair) => rest.extend(pair.iter().rev()),
                Condition::Comparison(_, sides) => parts.extend(sides.iter().filter(|side| !is_literal(side))),
                Condition::Other(whole) => parts.push(whole),
            }
        }
        parts
    }
}

impl Condition {
    fn gap(&self, runner: &mut Runner, take: &mut dyn FnMut(Reading)) -> u64 {
        match self {
            Self::Both(parts) => parts[0].gap(runner, take) + parts[1].gap(runner, take),
            Self::Either(parts) => parts[0].gap(runner, take).min(parts[1].gap(runner, take)),
            Self::Comparison(whole, sides) => {
                let [left, right] = sides.each_ref().map(|side| side.first(runner));
                take(left);
                take(right);
                let distance = left.number.zip(right.number).map(|(left, right)| u64::from(left.0.abs_diff(right.0)));
                if whole.first(runner).is_true { 0 } else { distance.map_or(UNKNOWN_GAP, |distance| distance + 1) }
            }
            Self::Other(whole) => {
                let reading = whole.first(runner);
                take(reading);
                if reading.is_true { 0 } else { UNKNOWN_GAP }
            }
        }
    }
}
