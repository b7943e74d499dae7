//! Notices when the value of an expression changes.

use std::sync::Arc;

use super::expression::{Datum, Expression};
use crate::lua::{Deed, Instruction, Value, View};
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

/// Whether an instruction can change a global, a local of the top level, a table or memory. One that returns can, as
/// the built-in function that called it goes on then.
pub fn may_change_values(instruction: &Instruction) -> bool {
    match instruction.deed() {
        _ if instruction.function_line() == 0 => true,
        Deed::Computes => false,
        Deed::Calls | Deed::TailCalls => instruction.built_in().is_some(),
        Deed::Stores | Deed::Returns | Deed::Ends | Deed::Loops => true,
    }
}
