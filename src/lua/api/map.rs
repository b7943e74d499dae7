//! The map.

use mlua::ffi::lua_CFunction;

use super::binding::*;
use super::drawing::{draw, point, ram};
use crate::machine::video::lines::{self, Precision, Texture};
use crate::machine::video::map::{self, Map};
use crate::machine::video::state;
use crate::spec::area::Area;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Map", functions: &[
    Function::new("map([cell_x],[cell_y],[x],[y],[w],[h],[layers])", MAP,
        "Draws `w` by `h` cells of the map, all of it by default, at `x,y`. Tile 0 is left out, and with `layers` so \
         are tiles that have none of those flags."),
    Function::new("mapdraw([cell_x],[cell_y],[x],[y],[w],[h],[layers])", MAP, "The old name of `map`."),
    Function::new("mget(x,y)", native!(mget), "Gives the tile in a cell, or 0 outside the map.").local(),
    Function::new("mset(x,y,tile)", native!(mset), "Puts a tile in a cell.").local(),
    Function::new("tline(x0,y0,x1,y1,mx,my,[mdx],[mdy],[layers])", native!(tline),
        "Draws a line in the map's pixels, reading from `mx,my`, in cells, and moving by `mdx,mdy` for each pixel. \
         `tline(bits)` sets how many bits of those are fractions of a pixel: 13 at first, and 16 to work in pixels.").local(),
]};

/// Two names for one function, which are equal in every build.
const MAP: lua_CFunction = native!(map);

/// Here, unlike elsewhere, a nil size is one that was left out. [map/map_defaults]
fn map(call: &mut Call) -> Outcome {
    let whole = Map::of(ram(call)).cells();
    let size = |index, default| if call.value(index).is_nil() { default } else { call.int(index) };
    let cells = Area::sized(point(call, 0), size(4, whole.width()), size(5, whole.height()));
    let (corner, layers) = (point(call, 2), call.int(6));
    let system = call.system();
    if let Some(trace) = &mut system.outbox.trace {
        trace.note_map(state::camera(&system.machine.ram) + cells.corner().cell_corner() - corner);
    }
    #[cfg(feature = "cli")]
    system.outbox.exploration.note_map(cells, corner);
    // Empty cells are free.
    call.add_host_work(500);
    draw(call, |ram, pixels| map::draw(ram, pixels, cells, corner, layers))
}

fn mget(call: &mut Call) -> Outcome {
    let cell = point(call, 0);
    let tile = map::tile(ram(call), cell);
    call.give(tile)
}

fn mset(call: &mut Call) -> Outcome {
    let (cell, tile) = (point(call, 0), call.int(2) as u8);
    map::set_tile(ram(call), cell, tile);
    NOTHING
}

/// [map/tline_basic, map/tline_layers_precision]
fn tline(call: &mut Call) -> Outcome {
    const ONE_PIXEL: Fix = Fix(0x2000);
    let precision = call.machine().video.tline_precision;
    if call.count() < 2 {
        if let Some(bits) = call.given(0).map(Fix::int) {
            call.machine().video.tline_precision = if bits == 0 { Precision::default() } else { Precision(bits) };
        }
        return call.give(precision.0);
    }
    let (from, to, start) = (point(call, 0), point(call, 2), [call.number(4), call.number(5)]);
    let step = [call.given(6).unwrap_or(ONE_PIXEL), call.number(7)];
    let texture = Texture { start, step, precision, layers: call.int(8) };
    draw(call, |ram, pixels| lines::textured_line(ram, pixels, from, to, texture))
}
