//! Reading, setting and drawing boxes.

use super::cost;
use super::objects::{Origin, field, owner};
use super::rules::Rules;
use crate::collision::{Body, Mode};
use crate::lua::api::binding::*;
use crate::lua::api::drawing::{draw, take_pen};
use crate::lua::names::Name;
use crate::machine::video::lines;
use crate::machine::video::shapes::{self, Style};
use crate::spec::area::Point;
use crate::spec::hitbox::{Hitbox, MAX_NAME_LENGTH, MAX_NAMES_PER_SPRITE};

fn name<'c>(call: &Call<'c>, index: usize, function: &str) -> Result<Option<&'c [u8]>, Raise> {
    let value = call.value(index);
    value.is_true().then(|| value.as_text().ok_or_else(|| call.wrong_type(index, function, Kind::String))).transpose()
}

/// A table that is its own metatable, and passes every field but `hb` on to the object.
pub fn hbof(call: &mut Call) -> Outcome {
    Origin::argument("hbof", 2).notice_rest(call);
    call.charge_system(cost::CALL);
    let object = call.table(0, "hbof")?.into();
    name(call, 1, "hbof")?.ok_or_else(|| call.wrong_type(1, "hbof", Kind::String))?;
    let (view, owner) = (call.new_table(0, 4), owner(call, object));
    for (name, value) in
        [(Name::Hitbox, call.value(1)), (Name::Owner, owner), (Name::Index, owner), (Name::NewIndex, owner)]
    {
        let key = call.name(name);
        call.set(view, key, value);
    }
    view.set_metatable(Some(view));
    call.give(view)
}

pub fn hbget(call: &mut Call) -> Outcome {
    let origin = Origin::argument("hbget", 0);
    origin.next().next().notice_rest(call);
    call.charge_system(cost::CALL);
    let hitbox = match call.value(0).to_number() {
        Some(sprite) => {
            let name = name(call, 1, "hbget")?;
            u8::try_from(sprite.int()).ok().and_then(|sprite| call.system().boxes.get(sprite, name))
        }
        None => {
            if call.value(1).is_true() {
                origin.next().notice_ignored(call, " after an object: write hbget(hbof(a,name))");
            }
            origin.body(call, Mode::Plain)?.map(|body| body.bounds(Mode::Plain))
        }
    };
    match hitbox {
        Some(Hitbox { x1, y1, x2, y2 }) => call.give_all([x1, y1, x2, y2]),
        None => call.give(Value::NIL),
    }
}

pub fn hbset(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbset", index);
    argument(6).notice_rest(call);
    call.charge_system(cost::CALL);
    let number = argument(0).number(call)?.int();
    let sprite = u8::try_from(number)
        .map_err(|_| argument(0).error(call, &format!("a sprite from 0 to 255 expected, got {number}")))?;
    let edge = |index| argument(index).number(call);
    let hitbox = Hitbox { x1: edge(1)?, y1: edge(2)?, x2: edge(3)?, y2: edge(4)? };
    for (index, axis, low, high) in [(3, 'x', hitbox.x1, hitbox.x2), (4, 'y', hitbox.y1, hitbox.y2)] {
        if high < low {
            return Err(argument(index)
                .error(call, &format!("{axis}2 is less than {axis}1: a box is its four edges, not a size")));
        }
    }
    let name = name(call, 5, "hbset")?;
    let others = &call.system().boxes.described()[sprite];
    let is_full = others.all_named().len() >= MAX_NAMES_PER_SPRITE;
    if name.is_some_and(|name| name.len() > MAX_NAME_LENGTH || is_full && others.named(name).is_none()) {
        let limits = format!("a sprite may have {MAX_NAMES_PER_SPRITE} names of up to {MAX_NAME_LENGTH} characters");
        return Err(argument(5).error(call, &limits));
    }
    call.system().boxes.set(sprite, name, hitbox);
    NOTHING
}

pub fn hbdraw(call: &mut Call) -> Outcome {
    Origin::argument("hbdraw", 2).notice_rest(call);
    call.charge_system(cost::CALL);
    let origin = Origin::argument("hbdraw", 0);
    if are_rules(call, call.value(0))? {
        return draw_rules(call, origin);
    }
    match origin.body(call, Mode::Screen)? {
        Some(body) => outline(call, &body, false),
        None => NOTHING,
    }
}

/// Rules have objects to draw, and no place of their own.
fn are_rules<'c>(call: &mut Call<'c>, value: Value<'c>) -> Result<bool, Raise> {
    if value.as_table().is_none() || field(call, value, Name::X)?.is_true() {
        return Ok(false);
    }
    Ok(field(call, value, Name::List)?.is_true() || field(call, value, Name::Push)?.is_true())
}

fn draw_rules(call: &mut Call, origin: Origin) -> Outcome {
    let (rules, mut bodies) = (Rules::from_table(call, origin)?, Vec::new());
    for (list, gives_way) in [(rules.list, false), (rules.push, true)] {
        let Some(list) = list else { continue };
        for index in 1..list.length + 1 {
            bodies.extend(list.get(call, index, Mode::Screen, Value::NIL)?.map(|(_, body)| (body, gives_way)));
        }
    }
    for (body, gives_way) in bodies {
        outline(call, &body, gives_way)?;
    }
    NOTHING
}

/// In the colour of the call's second argument, if it has one.
fn outline(call: &mut Call, body: &Body, is_crossed: bool) -> Outcome {
    if call.value(1).is_true() {
        take_pen(call, 1);
    }
    let Hitbox { x1, y1, x2, y2 } = body.bounds(Mode::Screen);
    let corner = |x: Fix, y: Fix| Point::new(x.int(), y.int());
    draw(call, |ram, pixels| shapes::rectangle(ram, pixels, [corner(x1, y1), corner(x2, y2)], Style::Outline))?;
    if is_crossed {
        draw(call, |ram, pixels| lines::line(ram, pixels, corner(x1, y1), corner(x2, y2)))?;
        draw(call, |ram, pixels| lines::line(ram, pixels, corner(x1, y2), corner(x2, y1)))?;
    }
    NOTHING
}
