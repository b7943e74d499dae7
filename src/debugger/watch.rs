//! Notices when the value of an expression changes.

use std::sync::Arc;

use super::expression::{Datum, Expression};
use crate::lua::{Deed, Instruction, Store, Value, View};
use crate::spec::p8scii;

/// What a value is compared by. The cart may have collected the value itself by then.
enum Identity {
    Literal(Expression),
    Object(Option<usize>),
}

impl Identity {
    fn of(value: Value) -> Self {
        Expression::literal(value).map_or_else(|| Self::Object(value.address()), Self::Literal)
    }

    fn is(&self, value: Value) -> bool {
        match self {
            Self::Literal(Expression::Text(text)) => value.as_text() == Some(text),
            Self::Literal(literal) => value.as_text().is_none() && Expression::literal(value).as_ref() == Some(literal),
            Self::Object(address) => value.address() == *address,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: String,
    pub new: String,
}

pub struct Watch {
    expression: Arc<Expression>,
    identity: Identity,
    shown: String,
}

impl Watch {
    pub fn new(expression: Arc<Expression>, view: &View) -> Self {
        let value = value_of(&expression, view);
        Self { identity: Identity::of(value), shown: p8scii::to_unicode(&value.brief()), expression }
    }

    /// The change since the previous look, if there is one.
    pub fn look(&mut self, view: &View) -> Option<Change> {
        if self.identity.is(value_of(&self.expression, view)) {
            return None;
        }
        let old = std::mem::replace(self, Self::new(self.expression.clone(), view)).shown;
        Some(Change { old, new: self.shown.clone() })
    }
}

/// A field of something that is not there yet is nil.
fn value_of<'v>(expression: &Expression, view: &View<'v>) -> Value<'v> {
    expression.evaluate(view, None).and_then(Datum::value).unwrap_or(Value::NIL)
}

/// All that the values of some expressions depend on. Most instructions cannot touch that, and need no look after them.
#[derive(Default)]
pub struct Dependencies {
    /// Of variables and fields.
    names: Vec<Vec<u8>>,
    /// They have a key that is no string, or a length.
    has_other_keys: bool,
    /// They have a key that is worked out, and may be any string.
    has_any_name: bool,
    has_memory: bool,
}

impl Dependencies {
    pub fn of(expressions: &[Arc<Expression>]) -> Self {
        let mut dependencies = Self { names: vec![b"_ENV".to_vec(), b"__index".to_vec()], ..Self::default() };
        expressions.iter().for_each(|expression| dependencies.add(expression));
        dependencies
    }

    fn add(&mut self, expression: &Expression) {
        match expression {
            Expression::Name(name) | Expression::Text(name) => self.names.push(name.clone()),
            Expression::Unary(operator, operand) => {
                self.has_other_keys |= *operator == "#";
                self.has_memory |= matches!(*operator, "@" | "%" | "$");
                self.add(operand);
            }
            Expression::Index(parts) | Expression::Binary(_, parts) => {
                self.has_other_keys |= !matches!(parts[1], Expression::Text(_));
                self.has_any_name |= !matches!(parts[1], Expression::Text(_) | Expression::Number(_));
                parts.iter().for_each(|part| self.add(part));
            }
            _ => {}
        }
    }

    /// To be asked just before the instruction runs.
    pub fn may_change_by(&self, instruction: &Instruction, view: &View) -> bool {
        match instruction.deed() {
            // The locals of the top level are its registers.
            _ if instruction.function_line() == 0 => true,
            Deed::Computes => false,
            Deed::Calls | Deed::TailCalls if self.has_memory => instruction.built_in().is_some(),
            Deed::Calls | Deed::TailCalls => instruction.calls_table_changer(),
            Deed::Stores | Deed::Returns | Deed::Ends | Deed::Loops => match view.next_store() {
                Store::Nothing => false,
                Store::ByName(name) => self.has_any_name || self.names.iter().any(|known| known == name),
                Store::ByOtherKey => self.has_other_keys,
                Store::Anything => true,
            },
        }
    }
}
