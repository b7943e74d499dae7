//! Expressions that are worked out by reading the cart's memory, with none of its code run.
//!
//! That can be done between any two instructions, and takes nanoseconds, where Lua would need a copy of the cart. It
//! covers names, fields, literals and the common operators. For anything else the answer is [`Trouble::NeedsLua`].

use crate::compiler::{self, Kind, Node, Syntax, Tree};
use crate::lua::{Frame, Value, View};
use crate::machine::bus;
use crate::spec::fix::Fix;
use crate::spec::p8scii;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Nil,
    Boolean(bool),
    Number(Fix),
    Text(Vec<u8>),
    Name(Vec<u8>),
    Index(Box<[Self; 2]>),
    Unary(&'static str, Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
    /// The rest cannot be typed. They name what a list of variables shows.
    Globals,
    /// A table's value at this place in the order of `pairs`, for a key that has no spelling.
    Entry(Box<Self>, usize),
    Metatable(Box<Self>),
    /// The first result of the latest code that Lua has run.
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Lua would raise an error, as for a field of nil.
    Fails,
    NeedsLua,
}

/// A value of the cart's, or a string of the expression's own.
#[derive(Clone, Copy)]
pub enum Datum<'a, 'v> {
    Value(Value<'v>),
    Text(&'a [u8]),
}

impl<'a, 'v: 'a> Datum<'a, 'v> {
    fn text(self) -> Option<&'a [u8]> {
        match self {
            Self::Value(value) => value.as_text(),
            Self::Text(text) => Some(text),
        }
    }

    pub fn value(self) -> Result<Value<'v>, Trouble> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Text(_) => Err(Trouble::NeedsLua),
        }
    }

    pub fn is_true(self) -> bool {
        self.value().map_or(true, Value::is_true)
    }

    fn number(self) -> Result<Fix, Trouble> {
        let value = self.value()?;
        value.as_number().ok_or(if value.is_nil() { Trouble::Fails } else { Trouble::NeedsLua })
    }

    fn stored(self, view: &mut View<'v>) -> Value<'v> {
        match self {
            Self::Value(value) => value,
            Self::Text(text) => view.new_string(text),
        }
    }
}

impl Expression {
    /// Deeper expressions, and longer chains of `__index`, are left to Lua.
    pub const DEEPEST: usize = 50;

    /// Gives nothing for code that is not one expression of these kinds.
    pub fn parse(code: &str) -> Option<Self> {
        let tree = Tree::parse(&[b"return ", &p8scii::from_unicode(code.as_bytes())[..]].concat());
        let statement = tree.root().first_child().filter(|_| tree.errors.is_empty())?;
        Self::of(statement.first_child().filter(|value| value.next_sibling().is_none())?)
    }

    pub fn of(node: Node) -> Option<Self> {
        Self::within(node, Self::DEEPEST)
    }

    fn within(node: Node, depth: usize) -> Option<Self> {
        let part = |node| Self::within(node, depth.checked_sub(1)?);
        Some(match node.syntax() {
            Syntax::Nil => Self::Nil,
            Syntax::Boolean(truth) => Self::Boolean(truth),
            Syntax::Number(number) => Self::Number(number),
            Syntax::String(text) => Self::Text(text.to_vec()),
            Syntax::Name(_) => Self::Name(node.name().to_vec()),
            Syntax::Index { table, key } => part(table)?.index(part(key)?),
            Syntax::Unary { operator, operand } => Self::Unary(operator, Box::new(part(operand)?)),
            Syntax::Binary { left, operator, right } => Self::Binary(operator, Box::new([part(left)?, part(right)?])),
            Syntax::Parenthesized(inner) => part(inner)?,
            _ if node.kind() == Kind::Key => Self::Text(node.text().to_vec()),
            _ => return None,
        })
    }

    /// The literal for a value that has one.
    pub fn literal(value: Value) -> Option<Self> {
        let text = || value.as_text().map(|text| Self::Text(text.to_vec()));
        let plain = value.as_number().map(Self::Number).or(value.as_boolean().map(Self::Boolean));
        plain.or(value.is_nil().then_some(Self::Nil)).or_else(text)
    }

    pub fn index(self, key: Self) -> Self {
        Self::Index(Box::new([self, key]))
    }

    /// This table's value for a key, which has this place in the order of `pairs`.
    pub fn entry(self, place: usize, key: Value) -> Self {
        match Self::literal(key) {
            Some(key) => self.index(key),
            None => Self::Entry(Box::new(self), place),
        }
    }

    /// How many tables a path goes through.
    pub fn depth(&self) -> usize {
        match self {
            Self::Index(parts) => 1 + parts[0].depth(),
            Self::Entry(owner, _) | Self::Metatable(owner) => 1 + owner.depth(),
            _ => 0,
        }
    }

    /// As it would be typed, if it is a name or a path of plain keys from one.
    pub fn spelling(&self) -> Option<String> {
        let name = |text: &[u8]| compiler::is_name(text).then(|| p8scii::to_unicode(text));
        match self {
            Self::Name(text) => name(text),
            Self::Index(parts) => match &**parts {
                [Self::Globals, Self::Text(key)] => name(key),
                [table, Self::Text(key)] => Some(format!("{}.{}", table.spelling()?, name(key)?)),
                [table, Self::Number(key)] if key.fraction() == 0 => {
                    Some(format!("{}[{}]", table.spelling()?, key.int()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// A name means what it does in `frame`, or else a local of the top level, or else a global.
    pub fn evaluate<'a, 'v: 'a>(&'a self, view: &View<'v>, frame: Option<Frame<'v>>) -> Result<Datum<'a, 'v>, Trouble> {
        let part = |part: &'a Self| part.evaluate(view, frame);
        let table = |table: &'a Self| part(table)?.value()?.as_table().ok_or(Trouble::Fails);
        Ok(Datum::Value(match self {
            Self::Nil => Value::NIL,
            &Self::Boolean(truth) => truth.into(),
            &Self::Number(number) => number.into(),
            Self::Text(text) => return Ok(Datum::Text(text)),
            Self::Name(name) => match variable(view, frame, name) {
                Some(value) => value,
                None => index(view, environment(view, frame), Datum::Text(name))?,
            },
            Self::Index(parts) => index(view, part(&parts[0])?.value()?, part(&parts[1])?)?,
            Self::Unary(operator, operand) => unary(view, operator, part(operand)?)?,
            Self::Binary(operator @ ("and" | "or"), parts) => {
                let left = part(&parts[0])?;
                return if left.is_true() == (*operator == "or") { Ok(left) } else { part(&parts[1]) };
            }
            Self::Binary(operator, parts) => binary(operator, part(&parts[0])?, part(&parts[1])?)?,
            Self::Globals => view.globals(),
            Self::Entry(owner, place) => table(owner)?.entries().nth(*place).ok_or(Trouble::Fails)?.1,
            Self::Metatable(owner) => table(owner)?.metatable().into(),
            Self::Answer => view.answer(0),
        }))
    }

    /// Stores in this name or field, with no metamethod.
    pub fn assign<'v>(&self, value: &Self, view: &mut View<'v>, frame: Option<Frame<'v>>) -> Result<(), Trouble> {
        let value = value.evaluate(view, frame)?.stored(view);
        let (table, key) = match self {
            Self::Name(name) => {
                if frame.into_iter().chain(view.top_level()).any(|frame| view.set_variable(frame, name, value)) {
                    return Ok(());
                }
                (environment(view, frame), Datum::Text(name))
            }
            Self::Index(parts) => (parts[0].evaluate(view, frame)?.value()?, parts[1].evaluate(view, frame)?),
            _ => return Err(Trouble::Fails),
        };
        let (table, key) = (table.as_table().ok_or(Trouble::Fails)?, key.stored(view));
        view.set_field(table, key, value);
        Ok(())
    }
}

fn variable<'v>(view: &View<'v>, frame: Option<Frame<'v>>, name: &[u8]) -> Option<Value<'v>> {
    frame.and_then(|frame| frame.variable(name)).or_else(|| view.top_level()?.variable(name))
}

fn environment<'v>(view: &View<'v>, frame: Option<Frame<'v>>) -> Value<'v> {
    variable(view, frame, b"_ENV").unwrap_or_else(|| view.globals())
}

fn index<'v>(view: &View<'v>, mut owner: Value<'v>, key: Datum<'_, 'v>) -> Result<Value<'v>, Trouble> {
    for _ in 0..Expression::DEEPEST {
        let table = owner.as_table().ok_or(if owner.is_nil() { Trouble::Fails } else { Trouble::NeedsLua })?;
        let value = match key {
            Datum::Value(key) if key.is_nil() => Value::NIL,
            Datum::Value(key) => table.get(key),
            Datum::Text(name) => view.field(table, name),
        };
        let metatable = table.metatable().filter(|_| value.is_nil());
        match metatable.map(|metatable| view.field(metatable, b"__index")).filter(|next| !next.is_nil()) {
            Some(next) => owner = next,
            None => return Ok(value),
        }
    }
    Err(Trouble::NeedsLua)
}

fn unary<'v>(view: &View<'v>, operator: &str, operand: Datum<'_, 'v>) -> Result<Value<'v>, Trouble> {
    let peek = |width| Ok(bus::peek(&view.system().machine.ram, operand.number()?.int() as u16, width).into());
    match operator {
        "not" => Ok((!operand.is_true()).into()),
        "-" => Ok((-operand.number()?).into()),
        "@" => peek(1),
        "%" => peek(2),
        "$" => peek(4),
        "#" => match operand.value()?.as_table() {
            Some(table) if table.metatable().is_none() => Ok(table.length().into()),
            _ if operand.value()?.is_nil() => Err(Trouble::Fails),
            _ => Ok((operand.text().ok_or(Trouble::NeedsLua)?.len() as i32).into()),
        },
        _ => Err(Trouble::NeedsLua),
    }
}

fn binary<'v>(operator: &str, left: Datum<'_, 'v>, right: Datum<'_, 'v>) -> Result<Value<'v>, Trouble> {
    let numbers = || Ok((left.number()?, right.number()?));
    match operator {
        "==" => are_equal(left, right).map(Value::from),
        "!=" | "~=" => are_equal(left, right).map(|is_equal| (!is_equal).into()),
        "<" => numbers().map(|(a, b)| (a.0 < b.0).into()),
        "<=" => numbers().map(|(a, b)| (a.0 <= b.0).into()),
        ">" => numbers().map(|(a, b)| (a.0 > b.0).into()),
        ">=" => numbers().map(|(a, b)| (a.0 >= b.0).into()),
        "+" => numbers().map(|(a, b)| (a + b).into()),
        "-" => numbers().map(|(a, b)| (a - b).into()),
        "*" => numbers().map(|(a, b)| (a * b).into()),
        "/" => numbers().map(|(a, b)| (a / b).into()),
        "\\" => numbers().map(|(a, b)| (a / b).floor().into()),
        "%" => numbers().map(|(a, b)| Fix(i64::from(a.0).checked_rem_euclid(b.0.into()).unwrap_or(0) as i32).into()),
        "&" => numbers().map(|(a, b)| Fix(a.0 & b.0).into()),
        _ => Err(Trouble::NeedsLua),
    }
}

fn are_equal<'v>(left: Datum<'_, 'v>, right: Datum<'_, 'v>) -> Result<bool, Trouble> {
    if left.text().or(right.text()).is_some() {
        return Ok(left.text() == right.text());
    }
    let (left, right) = (left.value()?, right.value()?);
    let may_have_eq =
        left.as_table().zip(right.as_table()).is_some_and(|(a, b)| a.metatable().or(b.metatable()).is_some());
    if may_have_eq && !left.is_same(right) { Err(Trouble::NeedsLua) } else { Ok(left.is_same(right)) }
}
