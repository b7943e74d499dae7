//! Lua's operators for built-in functions, metamethods included. Each is one question, in the sense of `rerun`.

use super::call::{Call, Raise};
use super::names::Name;
use super::value::{Kind, Table, Value};

/// Lua follows a chain of `__index` or `__newindex` tables this far.
const LONGEST_CHAIN: usize = 100;

fn cannot(action: &str, value: Value) -> Raise {
    Raise::error(format!("attempt to {action} a {} value", value.kind().name()))
}

impl<'c> Call<'c> {
    /// A field of the value's metatable, or nil.
    #[inline]
    pub fn metamethod(&mut self, value: Value<'c>, name: Name) -> Value<'c> {
        value.as_table().and_then(Table::metatable).map(|metatable| metatable.get(self.name(name))).into()
    }

    /// The first `N` results of the value's metamethod, if it has that one.
    #[inline]
    pub fn ask_metamethod<const N: usize>(
        &mut self,
        value: Value<'c>,
        name: Name,
    ) -> Result<Option<[Value<'c>; N]>, Raise> {
        let handler = self.metamethod(value, name);
        let handler = self.observed(handler)?;
        if handler.is_nil() { Ok(None) } else { self.invoke(handler, &[value]).map(Some) }
    }

    /// `object[key]` as Lua reads it, through `__index`.
    #[inline]
    pub fn index(&mut self, object: Value<'c>, key: Value<'c>) -> Result<Value<'c>, Raise> {
        if let Some(table) = object.as_table().filter(|_| !self.is_rerun()) {
            let value = table.get(key);
            if !value.is_nil() || table.metatable().is_none() {
                return Ok(value);
            }
        }
        self.index_slowly(object, key)
    }

    fn index_slowly(&mut self, object: Value<'c>, key: Value<'c>) -> Result<Value<'c>, Raise> {
        self.answer(|call| {
            let mut holder = object;
            for _ in 0..LONGEST_CHAIN {
                let Some(table) = holder.as_table() else {
                    return call.character(holder, key).ok_or_else(|| cannot("index", holder));
                };
                let (value, parent) = (table.get(key), call.metamethod(holder, Name::Index));
                if !value.is_nil() || parent.is_nil() {
                    return Ok(value);
                }
                // A function that goes on to write this field would by then have changed too much to start again.
                let guard = call.metamethod(holder, Name::NewIndex);
                if !guard.is_nil() && !guard.is_same(parent) {
                    call.require_journal()?;
                }
                if parent.kind() == Kind::Function {
                    return call.call_now(parent, &[holder, key]).map(|[value]| value);
                }
                holder = parent;
            }
            Err(Raise::error("loop in gettable"))
        })
    }

    /// `table[key]=value` as Lua writes it, through `__newindex`. The function must have read that field before.
    pub fn assign(&mut self, table: Table<'c>, key: Value<'c>, value: Value<'c>) -> Result<(), Raise> {
        let written = self.answer(|call| {
            let mut holder = Value::from(table);
            for _ in 0..LONGEST_CHAIN {
                let table = holder.as_table().ok_or_else(|| cannot("index", holder))?;
                let guard = call.metamethod(holder, Name::NewIndex);
                if guard.is_nil() || !table.get(key).is_nil() {
                    call.set(table, key, value);
                    return Ok(Value::NIL);
                }
                if guard.kind() == Kind::Function {
                    return call.call_now(guard, &[holder, key, value]).map(|[ignored]| ignored);
                }
                holder = guard;
            }
            Err(Raise::error("loop in settable"))
        });
        written.map(drop)
    }

    /// `#object`, through `__len`.
    #[inline]
    pub fn length(&mut self, object: Value<'c>) -> Result<i32, Raise> {
        match object.as_table() {
            Some(table) if table.metatable().is_none() && !self.is_rerun() => Ok(table.length()),
            _ => self.length_slowly(object),
        }
    }

    fn length_slowly(&mut self, object: Value<'c>) -> Result<i32, Raise> {
        let length = self.answer(|call| match call.metamethod(object, Name::Length) {
            handler if !handler.is_nil() => call.call_now(handler, &[object, object]).map(|[length]| length),
            _ => {
                let length = object.as_table().map(Table::length).or(object.as_text().map(|text| text.len() as i32));
                length.map(Value::from).ok_or_else(|| cannot("get length of", object))
            }
        })?;
        length.to_number().map(|length| length.int()).ok_or_else(|| Raise::error("object length is not a number"))
    }

    /// `a==b`, through `__eq`.
    #[inline]
    pub fn equal(&mut self, a: Value<'c>, b: Value<'c>) -> Result<bool, Raise> {
        let has_metatable = |value: Value| value.as_table().and_then(Table::metatable).is_some();
        if self.is_rerun() || has_metatable(a) && has_metatable(b) { self.equal_slowly(a, b) } else { Ok(a.is_same(b)) }
    }

    fn equal_slowly(&mut self, a: Value<'c>, b: Value<'c>) -> Result<bool, Raise> {
        let verdict = self.answer(|call| {
            let handler = call.metamethod(a, Name::Eq);
            if a.is_same(b) || handler.is_nil() || !handler.is_same(call.metamethod(b, Name::Eq)) {
                return Ok(a.is_same(b).into());
            }
            call.call_now(handler, &[a, b]).map(|[verdict]| verdict)
        });
        verdict.map(Value::is_true)
    }
}
