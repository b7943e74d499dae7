//! `hbpairs`. It finds the pairs whose boxes overlap all at once, and the loop then goes through those that are still
//! in their lists and still collide. The loop's state is all Lua values, so one that is left early leaks nothing.

use super::cost;
use super::objects::{List, Origin, body, hit, is_one_object, item};
use crate::collision::{Mode, overlapping_pairs};
use crate::lua::api::binding::*;
use crate::lua::runtime::Wait;
use crate::spec::hitbox::Hitbox;

/// Every pair in a heap of 724 objects. Going through so many takes a cart half a second.
const MOST_PAIRS: usize = 1 << 18;

/// The iterator's upvalues: each list, and a copy of it as the loop began; then the mode, and the pairs.
const LISTS: [usize; 2] = [0, 1];
const COPIES: [usize; 2] = [2, 3];
const MODE: usize = 4;
/// A string of 16-bit indices, two for each pair.
const PAIRS: usize = 5;
/// How many of them have been looked at, as a number's raw bits.
const DONE: usize = 6;

pub const STEP: Unnamed = ("hbpairs:step", native!(next_pair), DONE as u32 + 1);

const fn argument(index: usize) -> Origin {
    Origin::argument("hbpairs", index)
}

pub fn hbpairs(call: &mut Call) -> Outcome {
    call.charge_system(cost::CALL);
    let mode_index = if call.value(1).as_text().is_some() { 1 } else { 2 };
    argument(mode_index + 1).notice_rest(call);
    let (mode, first) = (argument(mode_index).mode(call)?, List::new(call, argument(0))?);
    let second = if mode_index == 2 { List::optional(call, call.value(1), argument(1))? } else { None };
    let firsts = Snapshot::take(call, first, mode)?;
    let others = second.map(|list| Snapshot::take(call, list, mode)).transpose()?;
    let seconds = others.as_ref().unwrap_or(&firsts);

    let (pairs, looked_at) = overlapping_pairs(&firsts.boxes, others.as_ref().map(|it| &it.boxes[..]), MOST_PAIRS);
    call.add_host_work(2 * looked_at);
    let pairs = pairs.ok_or_else(|| argument(0).error(call, &format!("more than {MOST_PAIRS} pairs collide")))?;
    let mut pairs: Vec<u32> = pairs.into_iter().map(|[a, b]| a << 16 | b).collect();
    pairs.sort_unstable();
    let pairs: Vec<[u8; 4]> = pairs.into_iter().map(u32::to_be_bytes).collect();
    let (lists, copies) = ([first.table, second.unwrap_or(first).table], [firsts.copy, seconds.copy]);
    let [a, b, a_copy, b_copy] = [lists[0], lists[1], copies[0], copies[1]].map(Value::from);
    let upvalues = [a, b, a_copy, b_copy, (mode as u8).into(), call.string(pairs.as_flattened()), Fix::ZERO.into()];
    let iterator = call.closure(STEP.1, &upvalues);
    call.give(iterator)
}

/// The objects of a list that have a box.
struct Snapshot<'c> {
    copy: Table<'c>,
    /// With their indices.
    boxes: Vec<(u32, Hitbox)>,
}

impl<'c> Snapshot<'c> {
    fn take(call: &mut Call<'c>, list: List<'c>, mode: Mode) -> Result<Self, Raise> {
        let length = list.length as usize;
        let mut snapshot = Self { copy: call.new_table(length, 0), boxes: Vec::with_capacity(length) };
        for index in 1..list.length + 1 {
            if let Some((object, body)) = list.get(call, index, mode, Value::NIL)? {
                call.set_item(snapshot.copy, index, object);
                snapshot.boxes.push((index as u32, body.bounds(mode)));
            }
        }
        Ok(snapshot)
    }
}

fn next_pair(call: &mut Call) -> Outcome {
    /// The first pair that is left was charged for before a wait.
    const HAS_PAID: u8 = 1;
    let (pairs, _) = call.upvalue(PAIRS).as_text().unwrap_or_default().as_chunks::<4>();
    let mode = call.upvalue(MODE).as_number().and_then(|mode| Mode::ALL.get(mode.int() as usize).copied());
    let (mode, first) = (mode.unwrap_or(Mode::Plain), call.upvalue(DONE).as_number().unwrap_or_default().0 as usize);
    for (done, &[a_high, a_low, b_high, b_low]) in pairs.iter().enumerate().skip(first) {
        if done > first || call.stage() != HAS_PAID {
            call.charge_system(cost::PAIR);
        }
        if call.is_spent() {
            call.set_upvalue(DONE, Fix(done as i32));
            return Err(call.next_stage_after(Wait::Overrun, HAS_PAID, &[]));
        }
        let [i, j] = [[a_high, a_low], [b_high, b_low]].map(|bytes| i32::from(u16::from_be_bytes(bytes)));
        let Some(a) = still_listed(call, 0, i)? else { continue };
        let Some(b) = still_listed(call, 1, j)?.filter(|&b| !is_one_object(call, a, b)) else { continue };
        let second_argument = usize::from(!call.upvalue(COPIES[0]).is_same(call.upvalue(COPIES[1])));
        let bodies =
            body(call, a, mode, argument(0).item(i))?.zip(body(call, b, mode, argument(second_argument).item(j))?);
        if bodies.is_some_and(|(a, b)| hit(call, &a, &b, mode)) {
            call.set_upvalue(DONE, Fix(done as i32 + 1));
            return call.give_all([a, b]);
        }
    }
    call.set_upvalue(DONE, Fix(pairs.len() as i32));
    call.give(Value::NIL)
}

/// The object that was at `index` as the loop began, unless it has left its list.
fn still_listed<'c>(call: &mut Call<'c>, side: usize, index: i32) -> Result<Option<Value<'c>>, Raise> {
    let (list, Some(copy)) = (call.upvalue(LISTS[side]), call.upvalue(COPIES[side]).as_table()) else {
        return Ok(None);
    };
    let object = call.observed(copy.item(index))?;
    if object.is_nil() || item(call, list, index)?.is_same(object) {
        return Ok((!object.is_nil()).then_some(object));
    }
    // Deleting moves things down the list, so it is most likely just below where it was.
    let length = call.length(list)?;
    for place in (1..index.min(length + 1)).rev().chain(index + 1..length + 1) {
        call.add_host_work(1);
        if item(call, list, place)?.is_same(object) {
            return Ok(Some(object));
        }
    }
    call.set_item(copy, index, Value::NIL);
    Ok(None)
}
