//! One object against another, or against a list.

use std::ops::ControlFlow;

use super::cost;
use super::objects::{List, Origin, hit, mark, note_tested, simple_body};
use crate::collision::{self, Mark, Mode};
use crate::lua::api::binding::*;

pub fn collided(call: &mut Call) -> Outcome {
    call.charge_system(cost::CALL);
    // Carts call this in their innermost loops, so the usual call skips all that it does not need.
    if call.count() == 2
        && call.outbox().trace.is_none()
        && let (Some(a), Some(b)) = (call.value(0).as_table(), call.value(1).as_table())
        && let Some(a) = simple_body(call, a)
        && let Some(b) = simple_body(call, b)
    {
        return call.give(a.overlaps(&b, Mode::Plain));
    }
    collided_in_any_way(call)
}

#[inline(never)]
fn collided_in_any_way(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("collided", index);
    argument(3).notice_rest(call);
    let mode = argument(2).mode(call)?;
    let (a, b) = (argument(0).body(call, mode)?, argument(1).body(call, mode)?);
    note_tested(call, a.as_ref());
    note_tested(call, b.as_ref());
    let verdict = matches!((&a, &b), (Some(a), Some(b)) if hit(call, a, b, mode));
    call.give(verdict)
}

pub fn hbsep(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbsep", index);
    argument(2).notice_rest(call);
    call.charge_system(cost::CALL);
    let (a, b) = (argument(0).body(call, Mode::Screen)?, argument(1).body(call, Mode::Screen)?);
    note_tested(call, a.as_ref());
    note_tested(call, b.as_ref());
    let Some([a, b]) = a.zip(b).map(|(a, b)| [a.pixels(), b.pixels()]) else { return call.give(Value::NIL) };
    let Some(way_out) = collision::separation(a, b) else { return call.give(Value::NIL) };
    mark(call, Mark::Hit(a));
    mark(call, Mark::Hit(b));
    call.give_all([way_out.x, way_out.y])
}

pub fn hbfirst(call: &mut Call) -> Outcome {
    match each_hit(call, "hbfirst", |_, object, index| ControlFlow::Break([object, index.into()]))? {
        Some(found) => call.give_all(found),
        None => call.give(Value::NIL),
    }
}

pub fn hball(call: &mut Call) -> Outcome {
    let (found, mut count) = (call.new_table(0, 0), 0);
    each_hit::<()>(call, "hball", |call, object, _| {
        count += 1;
        call.set_item(found, count, object);
        ControlFlow::Continue(())
    })?;
    call.give(found)
}

/// Takes the arguments `a,list,[mode]`, and visits each object that `a` hits until `visit` breaks off.
#[inline]
fn each_hit<'c, T>(
    call: &mut Call<'c>,
    function: &'static str,
    mut visit: impl FnMut(&mut Call<'c>, Value<'c>, i32) -> ControlFlow<T>,
) -> Result<Option<T>, Raise> {
    let argument = |index| Origin::argument(function, index);
    argument(3).notice_rest(call);
    call.charge_system(cost::CALL);
    let mode = argument(2).mode(call)?;
    let (a, list) = (argument(0).body(call, mode)?, List::new(call, argument(1))?);
    note_tested(call, a.as_ref());
    let Some(a) = a else { return Ok(None) };
    for index in 1..list.length + 1 {
        if let Some((object, b)) = list.get(call, index, mode, call.value(0))?
            && hit(call, &a, &b, mode)
            && let ControlFlow::Break(result) = visit(call, object, index)
        {
            return Ok(Some(result));
        }
    }
    Ok(None)
}
