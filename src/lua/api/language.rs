//! What PICO-8 keeps of Lua's base library.

use mlua::ffi::lua_CFunction;

use super::binding::*;
use crate::lua::names::Name;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Tables and values", functions: &[
    Function::new("pairs(table)", native!(|call| iterate(call, "pairs", Name::Pairs, NEXT, Value::NIL)),
        "Walks every key and value, in no useful order: `for key,value in pairs(table) do`."),
    Function::new("ipairs(list)", native!(|call| iterate(call, "ipairs", Name::Ipairs, INEXT, 0.into())),
        "Walks each index and item, up to the first nil."),
    Function::new("next(table,[key])", NEXT, "Gives the key and value after `key`, or the first."),
    Function::new("inext(list,[index])", INEXT, "Gives the index and item after `index`, or the first."),
    Function::new("select(index,...)", native!(select),
        "Gives the values from `index` on, or their count if `index` is `\"#\"`."),
    Function::new("type(value)", native!(type_of), "Gives the name of the value's type, such as `\"number\"`."),
    Function::new("assert(condition,[message])", native!(assert),
        "Fails with `message` unless `condition` is true. Gives its arguments back."),
    Function::new("setmetatable(table,metatable)", native!(setmetatable), "Sets the metatable, and gives `table`."),
    Function::new("getmetatable(table)", native!(getmetatable), "Gives the metatable."),
    Function::new("rawget(table,key)", native!(rawget), "Reads a field without `__index`."),
    Function::new("rawset(table,key,value)", native!(rawset), "Writes a field without `__newindex`."),
    Function::new("rawequal(a,b)", native!(rawequal), "Compares without `__eq`."),
    Function::new("rawlen(table)", native!(rawlen), "Measures without `__len`."),
]};

pub const NEXT: lua_CFunction = native!(next);
pub const INEXT: lua_CFunction = native!(inext);

/// What a loop over nil calls. In PICO-8 it is an empty Lua function, whose return costs 2 cycles.
pub const EMPTY_STEP: lua_CFunction = native!(|call| {
    call.charge(2);
    NOTHING
});

pub const UNNAMED: &[Unnamed] = &[("nil:step", EMPTY_STEP, 0)];

/// In PICO-8 this is a Lua wrapper that lets nil through. [cpu/iterators]
fn iterate<'c>(call: &mut Call<'c>, name: &str, handler: Name, step: lua_CFunction, start: Value<'c>) -> Outcome {
    let subject = call.value(0);
    if subject.is_nil() {
        call.charge(6);
        return call.give(Value::from_native(EMPTY_STEP));
    }
    call.charge(9);
    match call.ask_metamethod::<3>(subject, handler)? {
        Some(results) => call.give_all(results),
        None => call.give_all([Value::from_native(step), call.table(0, name)?.into(), start]),
    }
}

fn next(call: &mut Call) -> Outcome {
    let [key, value] =
        call.table(0, "next")?.next(call.value(1)).ok_or_else(|| Raise::error("invalid key to 'next'"))?;
    if key.is_nil() { call.give(key) } else { call.give_all([key, value]) }
}

fn inext(call: &mut Call) -> Outcome {
    let index = call.value(1).as_number().unwrap_or_default().int() + 1;
    let item = call.table(0, "inext")?.item(index);
    if item.is_nil() { call.give(item) } else { call.give_all([index.into(), item]) }
}

fn select(call: &mut Call) -> Outcome {
    let count = call.count() as i32 - 1;
    call.add_host_work(call.count());
    if call.value(0).as_text().is_some_and(|text| text.starts_with(b"#")) {
        return call.give(count);
    }
    let index = call.value(0).to_number().ok_or_else(|| call.wrong_type(0, "select", Kind::Number))?.int();
    match if index < 0 { count + 1 + index } else { index } {
        ..=0 => Err(call.bad_argument(0, "select", "index out of range")),
        first => call.give_arguments(first as usize),
    }
}

fn type_of(call: &mut Call) -> Outcome {
    if call.count() == 0 {
        return NOTHING;
    }
    let name = call.kind_name(call.value(0).kind());
    call.give(name)
}

fn assert(call: &mut Call) -> Outcome {
    if call.value(0).is_true() {
        call.add_host_work(call.count());
        return call.give_arguments(0);
    }
    Err(match call.text(1) {
        Some(message) => Raise::error(message),
        None if call.value(1).is_nil() => Raise::error("assertion failed!"),
        None => call.wrong_type(1, "assert", Kind::String),
    })
}

/// Fails unless `count` arguments were given.
pub fn require(call: &Call, count: usize, function: &str) -> Result<(), Raise> {
    if call.count() < count { Err(call.bad_argument(call.count(), function, "value expected")) } else { Ok(()) }
}

fn setmetatable(call: &mut Call) -> Outcome {
    let (table, metatable) = (call.table(0, "setmetatable")?, call.value(1));
    if call.count() < 2 || !matches!(metatable.kind(), Kind::Nil | Kind::Table) {
        return Err(call.bad_argument(1, "setmetatable", "nil or table expected"));
    }
    if !call.metamethod(table.into(), Name::Metatable).is_nil() {
        return Err(Raise::error("cannot change a protected metatable"));
    }
    table.set_metatable(metatable.as_table());
    call.give(table)
}

fn getmetatable(call: &mut Call) -> Outcome {
    require(call, 1, "getmetatable")?;
    let stand_in = call.metamethod(call.value(0), Name::Metatable);
    if stand_in.is_nil() { call.give(call.value(0).as_table().and_then(Table::metatable)) } else { call.give(stand_in) }
}

fn rawget(call: &mut Call) -> Outcome {
    let table = call.table(0, "rawget")?;
    require(call, 2, "rawget")?;
    call.give(table.get(call.value(1)))
}

fn rawset(call: &mut Call) -> Outcome {
    let table = call.table(0, "rawset")?;
    require(call, 3, "rawset")?;
    if call.value(1).is_nil() {
        return Err(Raise::error("table index is nil"));
    }
    call.set(table, call.value(1), call.value(2));
    call.give(table)
}

fn rawequal(call: &mut Call) -> Outcome {
    require(call, 2, "rawequal")?;
    call.give(call.value(0).is_same(call.value(1)))
}

fn rawlen(call: &mut Call) -> Outcome {
    let value = call.value(0);
    let length = value.as_table().map(Table::length).or(value.as_text().map(|text| text.len() as i32));
    call.give(length.ok_or_else(|| call.bad_argument(0, "rawlen", "table or string expected"))?)
}
