//! Lists. These measure with `__len`, but read and write the items themselves. [tables/meta_and_library]

use mlua::ffi::lua_CFunction;

use super::binding::*;
use crate::lua::names::Name;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Lists", functions: &[
    Function::new("add(list,value,[index])", native!(add),
        "Appends `value`, or inserts it at `index`, and gives it back.").local(),
    Function::new("del(list,value)", native!(del),
        "Removes the first item that equals `value`, closes the gap, and gives the item.").local(),
    Function::new("deli(list,[index])", native!(deli),
        "Removes the item at `index`, or the last one, closes the gap, and gives the item.").local(),
    Function::new("count(list,[value])", native!(count), "Gives the length, or how many items equal `value`."),
    Function::new("all(list)", native!(all),
        "Walks a list or a string: `for item in all(list) do`. The loop may delete its current item."),
    Function::in_prelude("foreach(list,action)", "Calls `action` with each item."),
    Function::new("pack(...)", native!(pack), "Gives a list of its arguments, with their count as the field `n`."),
    Function::new("unpack(list,[first],[last])", native!(unpack), "Gives the items as separate values."),
]};

/// System cycles for each item that is passed or moved. [cpu/table_calls]
const PER_ITEM: i64 = 2;

fn add(call: &mut Call) -> Outcome {
    let (Some(list), value) = (call.value(0).as_table(), call.value(1)) else { return NOTHING };
    if call.count() < 2 {
        return NOTHING;
    }
    let end = call.length(list.into())? + 1;
    let mut index = end;
    if !call.value(2).is_nil() {
        index = call.value(2).to_number().ok_or_else(|| call.wrong_type(2, "add", Kind::Number))?.int();
        if !(1..=end).contains(&index) {
            return Err(call.bad_argument(2, "add", "position out of bounds"));
        }
        for from in (index..end).rev() {
            call.set_item(list, from + 1, list.item(from));
        }
        call.charge_system(PER_ITEM * i64::from((end - index).max(1)));
    }
    call.set_item(list, index, value);
    call.give(value)
}

fn remove<'c>(call: &mut Call<'c>, list: Table<'c>, index: i32, length: i32) -> Outcome {
    let removed = list.item(index);
    if !list.shift_down(index, length) {
        (index..length).for_each(|to| call.set_item(list, to, list.item(to + 1)));
    }
    call.set_item(list, length, Value::NIL);
    call.give(removed)
}

fn del(call: &mut Call) -> Outcome {
    let (Some(list), value) = (call.value(0).as_table(), call.value(1)) else { return NOTHING };
    let length = call.length(list.into())?;
    call.charge_system(PER_ITEM * i64::from(length.max(1)));
    for index in 1..length + 1 {
        if call.equal(list.item(index), value)? {
            return remove(call, list, index, length);
        }
    }
    NOTHING
}

fn deli(call: &mut Call) -> Outcome {
    let Some(list) = call.value(0).as_table() else { return NOTHING };
    let length = call.length(list.into())?;
    let index = call.int_or(1, length);
    if !(1..=length).contains(&index) {
        return NOTHING;
    }
    call.charge_system(PER_ITEM * i64::from((length - index).max(1)));
    remove(call, list, index, length)
}

fn count(call: &mut Call) -> Outcome {
    let Some(list) = call.value(0).as_table() else { return NOTHING };
    let length = call.length(list.into())?;
    if call.count() < 2 {
        call.charge_system(PER_ITEM);
        return call.give(length);
    }
    call.charge_system(PER_ITEM * i64::from(length.max(1)));
    let mut matches = 0;
    for index in 1..length + 1 {
        matches += i32::from(call.equal(list.item(index), call.value(1))?);
    }
    call.give(matches)
}

/// The upvalues of the iterator, which `vm/access.c` knows too.
const LIST: usize = 0;
const INDEX: usize = 1;
const PREVIOUS: usize = 2;

pub const ALL_STEP: lua_CFunction = native!(all_step);
pub const UNNAMED: &[Unnamed] = &[("all:step", ALL_STEP, 3)];

/// In PICO-8 this is Lua with a refund, which makes the first 16 items free. [cpu/iterators]
fn all(call: &mut Call) -> Outcome {
    let list = call.value(0);
    let length = match list.kind() {
        Kind::Nil => 0,
        Kind::Table | Kind::String => call.length(list)?,
        other => return Err(Raise::error(format!("attempt to get length of local 'c' (a {} value)", other.name()))),
    };
    if length == 0 {
        call.charge(if list.is_nil() { 6 } else { 10 });
        return call.give(Value::from_native(super::language::EMPTY_STEP));
    }
    call.charge(24 - 2 * i64::from(length.clamp(0, 16)));
    call.add_host_work(50);
    let iterator = call.closure(ALL_STEP, &[list, 1.into(), Value::NIL]);
    call.give(iterator)
}

/// Moves on only if the previous item is still in its place, and then skips holes. [tables/all, tables/all_mutation]
fn all_step(call: &mut Call) -> Outcome {
    let list = call.upvalue(LIST);
    let mut index = call.upvalue(INDEX).as_number().unwrap_or_default().int();
    let mut item = call.index(list, index.into())?;
    if call.equal(item, call.upvalue(PREVIOUS))? {
        index += 1;
        item = call.index(list, index.into())?;
    } else {
        call.charge(-5);
    }
    call.add_host_work(20);
    while item.is_nil() {
        call.charge(8);
        if index > call.length(list)? {
            break;
        }
        call.charge(13);
        index += 1;
        item = call.index(list, index.into())?;
    }
    call.set_upvalue(INDEX, index);
    call.set_upvalue(PREVIOUS, item);
    call.give(item)
}

fn pack(call: &mut Call) -> Outcome {
    let count = call.count();
    call.charge_system((4 * count as i64).max(2));
    let list = call.new_table(count, 1);
    for position in 0..count {
        call.set_item(list, position as i32 + 1, call.value(position));
    }
    let key = call.name(Name::Count);
    call.set(list, key, (count as i32).into());
    call.give(list)
}

fn unpack(call: &mut Call) -> Outcome {
    let list = call.table(0, "unpack")?;
    let bound = |call: &Call, index: usize| match call.value(index) {
        value if value.is_nil() => Ok(None),
        value => value
            .to_number()
            .map(|bound| Some(bound.int()))
            .ok_or_else(|| call.wrong_type(index, "unpack", Kind::Number)),
    };
    let first = bound(call, 1)?.unwrap_or(1);
    let last = bound(call, 2)?.map_or_else(|| call.length(list.into()), Ok)?;
    let count = (last - first + 1).max(0);
    call.charge_system(4 * i64::from(count));
    call.give_many(count as usize, |_, position| list.item(first + position as i32))
}
