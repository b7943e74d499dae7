//! Moving objects: through the world, or whatever is in the way.

use std::collections::HashMap;

use super::objects::{List, Origin, field, mark, note_tested, owner};
use super::rules::Rules;
use super::world::{mark_tiles, terrain};
use super::{cost, pushing};
use crate::collision::{self, Actor, Body, Contact, Effort, LONGEST_CHAIN, Mark, Mode, Obstacle, Scene};
use crate::lua::api::binding::*;
use crate::lua::names::Name;

pub fn hbmove(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbmove", index);
    let has_table = call.value(3).as_table().is_some();
    argument(if has_table { 4 } else { 6 }).notice_rest(call);
    let (mover, body) = (call.table(0, "hbmove")?, argument(0).body(call, Mode::Screen)?);
    let delta = [argument(1).number(call)?, argument(2).number(call)?];
    let rules =
        if has_table { Rules::from_table(call, argument(3)) } else { Rules::from_arguments(call, argument(3)) }?;
    call.charge_system(cost::CALL);
    let Some(mut body) = body else {
        move_freely(call, mover, delta)?;
        let results = [0.into(), 0.into(), Value::NIL, Value::NIL];
        return call.give_many(3 + usize::from(has_table), |_, position| results[position]);
    };

    let reach = if has_table { rules.give.reach(&body, delta) } else { collision::swept(&body, delta) };
    let mut obstacles = Vec::with_capacity(16);
    let pushes = rules.push.is_some() && !body.pixels().is_empty();
    // What is pushed may meet objects that are beyond the mover's reach.
    let objects = List::within(call, rules.list.filter(|_| !pushes), mover.into(), reach)?;
    for (index, &(object, pixels)) in objects.iter().enumerate() {
        obstacles.push(Obstacle { pixels, one_way: field(call, object, Name::OneWay)?.is_true(), object: Some(index) });
    }
    let terrain = terrain(call.system(), rules.solid | rules.one_way);
    terrain.add_obstacles(reach, rules.solid, &mut obstacles);
    let cells = terrain.cells_under(reach).pixels();
    call.charge_system(cost::CELL * i64::from(cells));

    let is_inside = || obstacles.iter().any(|obstacle| !obstacle.one_way && obstacle.pixels.overlaps(body.pixels()));
    let blocker = |index: Option<usize>| Value::from(index.map(|index| objects[index].0));
    let (outcome, contacts, other) = if pushes {
        let (walk, other) = pushing::walk(call, mover, &body, delta, &rules)?;
        (walk.outcome, walk.contacts(&obstacles), other)
    } else if has_table || is_inside() {
        let mut effort = Effort::default();
        let walk = collision::walk(&body, delta, rules.give, &obstacles, &mut effort);
        call.add_host_work(effort.spent());
        let walk = walk.map_err(|_| argument(1).error(call, "too long a move among so many obstacles"))?;
        (walk.outcome, if has_table { walk.contacts(&obstacles) } else { Vec::new() }, blocker(walk.outcome.object))
    } else {
        let outcome = collision::slide(&body, delta, &obstacles);
        (outcome, Vec::new(), blocker(outcome.object))
    };
    place(call, mover, outcome.position)?;
    [body.x, body.y] = outcome.position;
    note_tested(call, Some(&body));
    mark_tiles(call, rules.solid | rules.one_way, reach);
    contacts.iter().for_each(|contact| mark(call, Mark::Contact(contact.cell)));
    mark(call, Mark::Blocked(body.pixels(), outcome.normal));
    let [nx, ny] = [outcome.normal.x, outcome.normal.y].map(Value::from);
    if !has_table {
        return call.give_all([nx, ny, other]);
    }
    let cells = cell_list(call, &contacts);
    call.give_all([nx, ny, other, cells])
}

fn cell_list<'c>(call: &mut Call<'c>, contacts: &[Contact]) -> Value<'c> {
    if contacts.is_empty() {
        return Value::NIL;
    }
    let list = call.new_table(contacts.len(), 0);
    for (index, Contact { cell, normal }) in (1..).zip(contacts) {
        call.charge_system(cost::CONTACT);
        let table = call.new_table(0, 4);
        for (name, value) in
            [(Name::X, cell.x), (Name::Y, cell.y), (Name::NormalX, normal.x), (Name::NormalY, normal.y)]
        {
            let key = call.name(name);
            call.set(table, key, value.into());
        }
        call.set_item(list, index, table.into());
    }
    list.into()
}

/// An object that has no box meets nothing.
fn move_freely<'c>(call: &mut Call<'c>, mover: Table<'c>, [dx, dy]: [Fix; 2]) -> Result<(), Raise> {
    let mut read = |name| Ok::<_, Raise>(field(call, mover.into(), name)?.to_number().unwrap_or_default());
    let position = [read(Name::X)? + dx, read(Name::Y)? + dy];
    place(call, mover, position)
}

#[inline]
pub fn place<'c>(call: &mut Call<'c>, object: Table<'c>, [x, y]: [Fix; 2]) -> Result<(), Raise> {
    [(Name::X, x), (Name::Y, y)].into_iter().try_for_each(|(name, value)| {
        let key = call.name(name);
        call.assign(object, key, value.into())
    })
}

pub fn hbpush(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbpush", index);
    argument(5).notice_rest(call);
    let (pusher, body) = (call.table(0, "hbpush")?, argument(0).body(call, Mode::Screen)?);
    let delta = [argument(1).number(call)?, argument(2).number(call)?];
    let (list, rules) = (List::new(call, argument(3))?, Rules::from_table(call, argument(4))?);
    call.charge_system(cost::CALL);
    let Some(body) = body else {
        move_freely(call, pusher, delta)?;
        let none = call.new_table(0, 0);
        return call.give(none);
    };

    let mut cast = Cast::default();
    cast.actor(call, pusher, body)?;
    for (list, is_solid) in [(Some(list), false), (rules.push, false), (rules.list, true), (rules.push, true)] {
        let Some(list) = list else { continue };
        for index in 1..list.length + 1 {
            let Some((object, body)) = list.get(call, index, Mode::Screen, Value::NIL)? else { continue };
            let actor = cast.actor(call, argument(3).table(call, object)?, body)?;
            *if is_solid { &mut actor.is_solid } else { &mut actor.is_loose } = true;
        }
    }

    let before: Vec<Body> = cast.actors.iter().map(|actor| actor.body).collect();
    let Rules { solid, one_way, give, .. } = rules;
    let terrain = terrain(call.system(), solid | one_way);
    let mut scene =
        Scene { actors: &mut cast.actors, terrain, solid, give, effort: Effort::default(), moves: 0, cells: 0 };
    let pushed = scene.push(delta);
    let Scene { effort, moves, cells, .. } = scene;
    call.add_host_work(effort.spent());
    if pushed.is_err() {
        let reason = format!("too many objects for so long a move, or over {LONGEST_CHAIN} in a row or stack");
        return Err(argument(3).error(call, &reason));
    }
    for ((&object, actor), before) in cast.objects.iter().zip(&cast.actors).zip(before) {
        if actor.body != before {
            place(call, object, [actor.body.x, actor.body.y])?;
        }
    }
    call.charge_system(cost::PUSH * i64::from(moves) + cost::CELL * i64::from(cells));
    note_tested(call, Some(&cast.actors[0].body));
    let crushed = call.new_table(0, 0);
    let victims = cast.objects.iter().zip(&cast.actors).filter(|(_, actor)| actor.is_crushed);
    for (index, (&object, actor)) in (1..).zip(victims) {
        mark(call, Mark::Hit(actor.body.pixels()));
        call.set_item(crushed, index, object.into());
    }
    call.give(crushed)
}

/// The objects of a push, each once, however many lists it is in.
#[derive(Default)]
struct Cast<'c> {
    objects: Vec<Table<'c>>,
    actors: Vec<Actor>,
    places: HashMap<Table<'c>, usize>,
}

impl<'c> Cast<'c> {
    fn actor(&mut self, call: &mut Call<'c>, object: Table<'c>, body: Body) -> Result<&mut Actor, Raise> {
        let owner = owner(call, object.into()).as_table().unwrap_or(object);
        let place = *self.places.entry(owner).or_insert(self.actors.len());
        if place == self.actors.len() {
            let one_way = field(call, object.into(), Name::OneWay)?.is_true();
            self.objects.push(object);
            self.actors.push(Actor { body, one_way, is_loose: false, is_solid: false, is_crushed: false });
        }
        Ok(&mut self.actors[place])
    }
}
