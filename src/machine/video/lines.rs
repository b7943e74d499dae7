//! Lines, plain and textured.

use borsh::{BorshDeserialize, BorshSerialize};

use super::canvas::{Canvas, banks, banks_mut, read_pixel, wrap, write_pixel};
use super::ink::{Ink, SpriteInk};
use super::map::{Map, TileFilter};
use super::mapping::{screen_address, sheet_address};
use super::registers::{self, LINE_BROKEN, LINE_END, TLINE_OFFSET, TLINE_WRAP};
use super::shapes::fill_cost;
use super::{Area, Cycles, Pixels, Point, REJECTED, cost, state};
use crate::spec::fix::Fix;
use crate::spec::line::Line;
use crate::spec::memory::{Ram, SCREEN_SIZE};

/// Pixels of a slanted line for every two cycles.
const LINE_RATE: u32 = 2;
const CYCLES_PER_TEXEL: Cycles = 4;

/// Makes the next [`line_to`] only set the end point. [shapes/line_continuation]
pub fn forget_end(ram: &mut Ram) {
    ram[LINE_BROKEN] = 1;
}

/// Goes on from the end of the last line.
pub fn line_to(ram: &mut Ram, pixels: Pixels, to: Point) -> Cycles {
    if ram[LINE_BROKEN] != 0 {
        remember_end(ram, to);
        return 0;
    }
    line(ram, pixels, registers::read_point(ram, LINE_END), to)
}

pub fn line(ram: &mut Ram, pixels: Pixels, from: Point, to: Point) -> Cycles {
    remember_end(ram, to);
    let (from, to, ink) = (state::on_screen(ram, from), state::on_screen(ram, to), Ink::pen(ram));
    let bounds = Area::between(from, to);
    let mut canvas = Canvas::new(ram, pixels);
    if from.x == to.x || from.y == to.y {
        return fill_cost(canvas.fill(bounds, ink));
    }
    if !bounds.overlaps(canvas.clip) {
        return REJECTED;
    }
    let line = Line::new(from, to);
    let visible = line.distances_drawn(canvas.clip);
    canvas.plot_visible(line.pixels(visible.clone()), ink);
    cost(visible.len() as u32, LINE_RATE)
}

fn remember_end(ram: &mut Ram, end: Point) {
    registers::write_point(ram, LINE_END, end);
    ram[LINE_BROKEN] = 0;
}

/// How many bits of a [`Texture`]'s coordinates are fractions of a pixel. [map/tline_layers_precision]
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Precision(pub i32);

impl Default for Precision {
    /// A whole number is a tile.
    fn default() -> Self {
        Self(13)
    }
}

/// Where `tline` reads the map.
#[derive(Clone, Copy)]
pub struct Texture {
    pub start: [Fix; 2],
    pub step: [Fix; 2],
    pub precision: Precision,
    pub layers: i32,
}

/// The map position advances over clipped pixels too. [map/tline_clipping, map/tline_wrap]
pub fn textured_line(ram: &mut Ram, pixels: Pixels, from: Point, to: Point, texture: Texture) -> Cycles {
    let (from, to, clip) = (state::on_screen(ram, from), state::on_screen(ram, to), state::visible(ram));
    if !Area::between(from, to).overlaps(clip) {
        return REJECTED;
    }
    let line = Line::new(from, to);
    let visible = line.distances_drawn(clip);
    let spent = visible.len() as Cycles * CYCLES_PER_TEXEL;
    if pixels == Pixels::Counted {
        return spent;
    }
    let (map, filter, ink) = (Map::of(ram), TileFilter::new(ram, texture.layers), SpriteInk::of_textured_line(ram));
    let (sheet, screen) = (sheet_address(ram) / SCREEN_SIZE, screen_address(ram) / SCREEN_SIZE);
    let masks = registers::read::<2>(ram, TLINE_WRAP).map(|tiles| i32::from(tiles.wrapping_sub(1)) << 3 | 7);
    let offsets = registers::read::<2>(ram, TLINE_OFFSET).map(|tiles| i32::from(tiles) << 3);
    for distance in visible {
        let [x, y] = [0, 1].map(|axis| {
            let position = texture.start[axis].0.wrapping_add(texture.step[axis].0.wrapping_mul(distance));
            (position.wrapping_shr(texture.precision.0 as u32) & masks[axis]) + offsets[axis]
        });
        let tile = map.tile(ram, Point::new(x, y).cell());
        if filter.shows(ram, tile) {
            let pixel = line.pixel(distance);
            let texel = Point::of_sprite(tile) + Point::new(x & 7, y & 7);
            let colour = read_pixel(&banks(ram)[sheet][wrap(texel.y)], texel.x);
            write_pixel(&mut banks_mut(ram)[screen][wrap(pixel.y)], pixel.x, ink.at(pixel, colour));
        }
    }
    spent
}
