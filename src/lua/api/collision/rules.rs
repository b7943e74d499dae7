//! What a move goes by: a table of rules, or the three arguments that it can stand for.

use super::objects::{List, Origin, field};
use super::world::{DEFAULT_SOLID, flags};
use crate::collision::{Give, MOST_GIVE};
use crate::lua::api::binding::*;
use crate::lua::names::Name;
use crate::spec::suggestion::did_you_mean;

/// All but `push`, whose name is made only for a cart that may use it: see [`Name::FROM_THE_START`].
const KEYS: [Name; 6] = [Name::Solid, Name::OneWay, Name::List, Name::Step, Name::Nudge, Name::NudgeUp];

pub struct Rules<'c> {
    pub solid: u8,
    pub one_way: u8,
    pub list: Option<List<'c>>,
    pub push: Option<List<'c>>,
    pub give: Give,
}

impl<'c> Rules<'c> {
    /// `solid,oneway,list`, from `first` on.
    #[inline]
    pub fn from_arguments(call: &mut Call<'c>, first: Origin) -> Result<Self, Raise> {
        let (second, third) = (first.next(), first.next().next());
        let solid = flags(call, first.value(call), first, Some(DEFAULT_SOLID))?;
        let one_way = flags(call, second.value(call), second, Some(0))?;
        let list = List::optional(call, third.value(call), third)?;
        Ok(Self { solid, one_way, list, push: None, give: Give::default() })
    }

    /// Nil stands for a table with nothing in it.
    pub fn from_table(call: &mut Call<'c>, origin: Origin) -> Result<Self, Raise> {
        let (table, mut values, mut push) = (origin.value(call), [Value::NIL; KEYS.len()], Value::NIL);
        if table.is_true() {
            let mut known = [Value::NIL; KEYS.len()];
            known.iter_mut().zip(KEYS).for_each(|(known, name)| *known = call.name(name));
            let own = origin.table(call, table)?;
            for (key, value) in own.entries() {
                match known.iter().position(|known| known.is_same(key)) {
                    Some(rule) => values[rule] = value,
                    None if key.as_text() == Some(Name::Push.text().as_bytes()) => push = value,
                    // A table of rules may be a class.
                    None if key.as_text().is_some_and(|key| key.starts_with(b"__")) => {}
                    None => return Err(unknown_key(call, key, origin)),
                }
            }
            if own.metatable().is_some() {
                for (value, name) in values.iter_mut().zip(KEYS) {
                    *value = field(call, table, name)?;
                }
                push = field(call, table, Name::Push)?;
            }
        }
        let [solid, one_way, list, step, nudge, nudge_up] = values;
        let give = Give {
            step: pixels(call, step, origin.rule(Name::Step))?,
            nudge: pixels(call, nudge, origin.rule(Name::Nudge))?,
            nudge_up: pixels(call, nudge_up, origin.rule(Name::NudgeUp))?,
        };
        let solid = flags(call, solid, origin.rule(Name::Solid), Some(DEFAULT_SOLID))?;
        let one_way = flags(call, one_way, origin.rule(Name::OneWay), Some(0))?;
        let list = List::optional(call, list, origin.rule(Name::List))?;
        Ok(Self { solid, one_way, list, push: List::optional(call, push, origin.rule(Name::Push))?, give })
    }
}

#[inline(always)]
fn pixels(call: &Call, value: Value, origin: Origin) -> Result<i32, Raise> {
    match if value.is_true() { origin.to_number(call, value)?.int() } else { 0 } {
        pixels @ 0..=MOST_GIVE => Ok(pixels),
        pixels => Err(origin.error(call, &format!("0 to {MOST_GIVE} pixels expected, got {pixels}"))),
    }
}

#[cold]
fn unknown_key(call: &Call, key: Value, origin: Origin) -> Raise {
    let Some(key) = key.as_text() else {
        return origin.error(call, "a table of rules expected, got a list: write {list=objects}");
    };
    let names: Vec<_> = KEYS.into_iter().chain([Name::Push]).map(Name::text).collect();
    let help = did_you_mean(key, names.iter().map(|name| name.as_bytes()))
        .unwrap_or_else(|| format!("there are {}", names.join(", ")));
    origin.error(call, &format!("'{}' is not a rule; {help}", key.escape_ascii()))
}
