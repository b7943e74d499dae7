//! The rule `push` of `hbmove`: objects that give way to the one that moves.

use std::collections::HashMap;

use super::cost;
use super::moving::place;
use super::objects::{Origin, field, mark, owner};
use super::rules::Rules;
use super::world::terrain;
use crate::collision::{Body, Crowd, LONGEST_CHAIN, Mark, Member, Mode, TooMuch, Walk};
use crate::lua::api::binding::*;
use crate::lua::names::Name;

/// Moves all that gives way, but not the mover. Gives its walk, and the object that blocked.
#[inline(never)]
pub fn walk<'c>(
    call: &mut Call<'c>,
    mover: Table<'c>,
    body: &Body,
    delta: [Fix; 2],
    rules: &Rules<'c>,
) -> Result<(Walk, Value<'c>), Raise> {
    let (objects, before) = read_members(call, mover, rules)?;
    let mut members = before.clone();
    let mut crowd =
        Crowd::new(&mut members, terrain(call.system(), rules.solid | rules.one_way), rules.solid, rules.give);
    let walk = crowd.walk(body, delta);
    let Crowd { effort, moves, cells, .. } = crowd;
    call.add_host_work(effort.spent());
    let walk = walk.map_err(|TooMuch| {
        let reason = format!("too many objects for so long a move, or over {LONGEST_CHAIN} in a row");
        Origin::argument("hbmove", 3).rule(Name::Push).error(call, &reason)
    })?;
    for (index, (Member { body, owner, .. }, before)) in members.into_iter().zip(before).enumerate() {
        if body != before.body && owner == index {
            place(call, objects[index], [body.x, body.y])?;
            mark(call, Mark::Pushed(body.pixels(), body.position() - before.body.position()));
        }
    }
    call.charge_system(cost::PUSH * i64::from(moves) + cost::CELL * i64::from(cells));
    let other = walk.outcome.object.map(|index| Value::from(objects[index])).into();
    Ok((walk, other))
}

/// The objects of `list` and then of `push`, with what each is to the move.
fn read_members<'c>(
    call: &mut Call<'c>,
    mover: Table<'c>,
    rules: &Rules<'c>,
) -> Result<(Vec<Table<'c>>, Vec<Member>), Raise> {
    let (mut objects, mut members, mut owners) = (Vec::new(), Vec::new(), HashMap::new());
    for (list, is_loose) in [(rules.list, false), (rules.push, true)] {
        let Some(list) = list else { continue };
        for index in 1..list.length + 1 {
            let found = list.get(call, index, Mode::Screen, mover.into())?;
            let Some((object, body)) = found.filter(|(_, body)| !body.pixels().is_empty()) else { continue };
            let table = Origin::argument("hbmove", 3).table(call, object)?;
            let owner = *owners.entry(owner(call, object).as_table().unwrap_or(table)).or_insert(members.len());
            objects.push(table);
            members.push(Member { body, one_way: field(call, object, Name::OneWay)?.is_true(), owner, is_loose });
            members[owner].is_loose |= is_loose;
        }
    }
    Ok((objects, members))
}
