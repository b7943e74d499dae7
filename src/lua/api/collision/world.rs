//! Objects against the map: touching it, and casting rays.

use super::cost;
use super::objects::{List, Origin, mark, note_tested};
use crate::collision::{self, Mark, Mode, Terrain, TileMap};
use crate::lua::System;
use crate::lua::api::binding::*;
use crate::machine::video::map::Map;
use crate::machine::video::sheet;
use crate::spec::area::{Area, CELL, Point};
use crate::spec::line::Line;
use crate::spec::memory::Ram;

pub const DEFAULT_SOLID: u8 = 1;

/// The map as it is in memory now.
pub struct LiveMap<'a>(&'a Ram, Map);

impl TileMap for LiveMap<'_> {
    fn cells(&self) -> Area {
        self.1.cells()
    }

    fn tile(&self, cell: Point) -> (u8, u8) {
        let sprite = self.1.tile(self.0, cell);
        (sprite, sheet::flags(self.0, sprite))
    }
}

pub fn terrain(system: &System, flags: u8) -> Terrain<'_, LiveMap<'_>> {
    Terrain { map: LiveMap(&system.machine.ram, Map::of(&system.machine.ram)), boxes: &system.boxes, flags }
}

/// A bit mask of sprite flags. With a default, it may be nil.
#[inline]
pub fn flags(call: &Call, value: Value, origin: Origin, default: Option<u8>) -> Result<u8, Raise> {
    if let Some(default) = default.filter(|_| !value.is_true()) {
        return Ok(default);
    }
    let mask = origin.to_number(call, value)?.int();
    if mask != 0 && mask as u8 == 0 {
        return Err(origin.error(call, &format!("a bit mask of 8 flags expected, got {mask}")));
    }
    Ok(mask as u8)
}

pub fn hbmap(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbmap", index);
    argument(2).notice_rest(call);
    let (body, flags) = (argument(0).body(call, Mode::Screen)?, flags(call, call.value(1), argument(1), None)?);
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
    mark_tiles(call, flags, pixels);
    let Some(tile) = tile else { return call.give(Value::NIL) };
    mark(call, Mark::Hit(pixels));
    mark(call, Mark::Hit(tile.pixels));
    call.give_all([tile.cell.x, tile.cell.y])
}

pub fn hbray(call: &mut Call) -> Outcome {
    let argument = |index| Origin::argument("hbray", index);
    argument(6).notice_rest(call);
    let end = |index| {
        Ok::<_, Raise>(Point::new(argument(index).number(call)?.int(), argument(index + 1).number(call)?.int()))
    };
    let (from, to, flags) = (end(0)?, end(2)?, flags(call, call.value(4), argument(4), Some(DEFAULT_SOLID))?);
    let list = List::optional(call, call.value(5), argument(5))?;
    let objects = List::within(call, list, Value::NIL, Area::between(from, to))?;
    let boxes = objects.iter().map(|&(_, pixels)| pixels).enumerate();
    let (hit, walked) = collision::cast(Line::new(from, to), &terrain(call.system(), flags), boxes);
    call.charge_system(cost::CALL + cost::CELL * i64::from(walked));
    mark(call, Mark::Ray(from, hit.map_or(to, |hit| hit.pixel)));
    let Some(hit) = hit else { return call.give(Value::NIL) };
    mark(call, Mark::Hit(Area::sized(hit.pixel, 1, 1).grown(1, 1)));
    let object = Value::from(hit.object.map(|index| objects[index].0));
    call.give_all([hit.pixel.x.into(), hit.pixel.y.into(), object])
}

/// Shows the whole of each flagged tile in the cells under `area` on the overlay.
#[inline]
pub fn mark_tiles(call: &mut Call, flags: u8, area: Area) {
    if call.outbox().trace.is_some() {
        let (cells, mut pieces) = (area.cells(), Vec::new());
        let whole_cells = Area::sized(cells.corner().cell_corner(), cells.width() * CELL, cells.height() * CELL);
        terrain(call.system(), flags).add_obstacles(whole_cells, flags, &mut pieces);
        pieces.into_iter().for_each(|piece| mark(call, Mark::Tile(piece.pixels)));
    }
}
