//! Objects against the map: touching it, moving through it and casting rays.

use super::cost;
use super::objects::{List, Origin, field, item, mark, note_tested};
use crate::collision::{self, Mark, Mode, Obstacle, Terrain, TileMap};
use crate::lua::System;
use crate::lua::api::binding::*;
use crate::lua::names::Name;
use crate::machine::video::map::Map;
use crate::machine::video::sheet;
use crate::spec::area::{Area, Point};
use crate::spec::line::Line;
use crate::spec::memory::Ram;

const DEFAULT_SOLID: u8 = 1;

/// The map as it is in memory now.
struct LiveMap<'a>(&'a Ram, Map);

impl TileMap for LiveMap<'_> {
    fn cells(&self) -> Area {
        self.1.cells()
    }

    fn tile(&self, cell: Point) -> (u8, u8) {
        let sprite = self.1.tile(self.0, cell);
        (sprite, sheet::flags(self.0, sprite))
    }
}

fn terrain(system: &System, flags: u8) -> Terrain<'_, LiveMap<'_>> {
    Terrain { map: LiveMap(&system.machine.ram, Map::of(&system.machine.ram)), boxes: &system.boxes, flags }
}

/// A bit mask of sprite flags. With a default, it may be nil.
fn flags(call: &Call, origin: Origin, default: Option<u8>) -> Result<u8, Raise> {
    if let Some(default) = default.filter(|_| !origin.value(call).is_true()) {
        return Ok(default);
    }
    let mask = origin.number(call)?.int();
    if mask != 0 && mask as u8 == 0 {
        return Err(origin.error(call, &format!("a bit mask of 8 flags expected, got {mask}")));
    }
    Ok(mask as u8)
}

pub fn hbmap(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbmap", index);
    let (body, flags) = (argument(0).body(call, Mode::Screen)?, flags(call, argument(1), None)?);
    if flags == 0 {
        return Err(argument(1)
            .error(call, "flags are a bit mask, so 0 matches no tile: flag 0 is 1, flag 1 is 2, flag 2 is 4"));
    }
    call.charge_system(cost::CALL);
    note_tested(call, body.as_ref());
    let Some(pixels) = body.map(|body| body.pixels()) else { return call.give(Value::NIL) };
    let terrain = terrain(call.system(), flags);
    let (cells, tile) = (terrain.cells_under(pixels).pixels(), terrain.first_in(pixels));
    call.charge_system(cost::CELL * i64::from(cells));
    let Some(tile) = tile else { return call.give(Value::NIL) };
    mark(call, Mark::Hit(pixels));
    mark(call, Mark::Hit(tile.pixels));
    call.give_all([tile.cell.x, tile.cell.y])
}

pub fn hbmove(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbmove", index);
    let (mover, body) = (call.table(0, "hbmove")?, argument(0).body(call, Mode::Screen)?);
    let delta = [argument(1).number(call)?, argument(2).number(call)?];
    let (solid, one_way) = (flags(call, argument(3), Some(DEFAULT_SOLID))?, flags(call, argument(4), Some(0))?);
    let list = List::optional(call, argument(5))?;
    call.charge_system(cost::CALL);
    let Some(mut body) = body else { return move_freely(call, mover, delta) };

    let swept = collision::swept(&body, delta);
    let mut obstacles = Vec::new();
    for (object, index, pixels) in listed(call, list, mover.into(), swept)? {
        obstacles.push(Obstacle { pixels, one_way: field(call, object, Name::OneWay)?.is_true(), object: Some(index) });
    }
    let terrain = terrain(call.system(), solid | one_way);
    terrain.add_obstacles(swept, solid, &mut obstacles);
    let cells = terrain.cells_under(swept).pixels();
    call.charge_system(cost::CELL * i64::from(cells));

    let outcome = collision::slide(&body, delta, &obstacles);
    [body.x, body.y] = outcome.position;
    place(call, mover, outcome.position)?;
    note_tested(call, Some(&body));
    obstacles.iter().for_each(|obstacle| mark(call, Mark::Tested(obstacle.pixels)));
    mark(call, Mark::Blocked(body.pixels(), outcome.normal));
    let other = object_at(call, list, outcome.object)?;
    call.give_all([outcome.normal.x.into(), outcome.normal.y.into(), other])
}

/// Nothing blocks an object that has no box.
fn move_freely<'c>(call: &mut Call<'c>, mover: Table<'c>, [dx, dy]: [Fix; 2]) -> Outcome {
    let mut read = |name| Ok::<_, Raise>(field(call, mover.into(), name)?.to_number().unwrap_or_default());
    let position = [read(Name::X)? + dx, read(Name::Y)? + dy];
    place(call, mover, position)?;
    call.give_all([0.into(), 0.into(), Value::NIL])
}

fn place<'c>(call: &mut Call<'c>, object: Table<'c>, [x, y]: [Fix; 2]) -> Result<(), Raise> {
    [(Name::X, x), (Name::Y, y)].into_iter().try_for_each(|(name, value)| {
        let key = call.name(name);
        call.assign(object, key, value.into())
    })
}

pub fn hbray(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbray", index);
    let end = |index| {
        Ok::<_, Raise>(Point::new(argument(index).number(call)?.int(), argument(index + 1).number(call)?.int()))
    };
    let (from, to, flags) = (end(0)?, end(2)?, flags(call, argument(4), Some(DEFAULT_SOLID))?);
    let list = List::optional(call, argument(5))?;
    let objects = listed(call, list, Value::NIL, Area::between(from, to))?;
    let objects = objects.into_iter().map(|(_, index, pixels)| (index, pixels));
    let (hit, walked) = collision::cast(Line::new(from, to), &terrain(call.system(), flags), objects);
    call.charge_system(cost::CALL + cost::CELL * i64::from(walked));
    mark(call, Mark::Ray(from, hit.map_or(to, |hit| hit.pixel)));
    let Some(hit) = hit else { return call.give(Value::NIL) };
    mark(call, Mark::Hit(Area::sized(hit.pixel, 1, 1).grown(1, 1)));
    let object = object_at(call, list, hit.object)?;
    call.give_all([hit.pixel.x.into(), hit.pixel.y.into(), object])
}

/// The objects of a list that touch `area`, each with its index and the pixels of its box.
fn listed<'c>(
    call: &mut Call<'c>,
    list: Option<List<'c>>,
    skip: Value<'c>,
    area: Area,
) -> Result<Vec<(Value<'c>, usize, Area)>, Raise> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for index in 1..list.length + 1 {
        let object =
            list.get(call, index, Mode::Screen, skip)?.map(|(object, body)| (object, index as usize, body.pixels()));
        found.extend(object.filter(|(.., pixels)| pixels.overlaps(area)));
    }
    Ok(found)
}

fn object_at<'c>(call: &mut Call<'c>, list: Option<List<'c>>, index: Option<usize>) -> Result<Value<'c>, Raise> {
    list.zip(index).map_or(Ok(Value::NIL), |(list, index)| item(call, list.table.into(), index as i32))
}
