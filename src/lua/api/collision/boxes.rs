//! Reading, setting and drawing boxes.

use super::cost;
use super::objects::{Origin, owner};
use crate::collision::Mode;
use crate::lua::api::binding::*;
use crate::lua::api::drawing::{draw, take_pen};
use crate::lua::names::Name;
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
    let Some(body) = Origin::argument("hbdraw", 0).body(call, Mode::Screen)? else { return NOTHING };
    if call.value(1).is_true() {
        take_pen(call, 1);
    }
    let Hitbox { x1, y1, x2, y2 } = body.bounds(Mode::Screen);
    let corners = [Point::new(x1.int(), y1.int()), Point::new(x2.int(), y2.int())];
    draw(call, |ram, pixels| shapes::rectangle(ram, pixels, corners, Style::Outline))
}
