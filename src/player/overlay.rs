//! The hitbox overlay: all that the cart tested in a frame, in lines that are thin however large the picture is shown.

use std::collections::HashSet;

use crate::collision::Mark;
use crate::console::Console;
use crate::machine::video::{self, Picture, state};
use crate::spec::area::{Area, CELL, Point, SIDE};
use crate::spec::line::Line;

const CLEAR: u8 = 0;
const TESTED: u8 = 11;
const TILE: u8 = 7;
const HIT: u8 = 8;
const CONTACT: u8 = 10;
const PUSHED: u8 = 9;
const RAY: u8 = 12;
/// In the console's pixels.
const ARROW_LENGTH: i32 = 4;

/// The console's picture, with whatever it has traced. See [`Console::set_tracing`].
pub fn draw(console: &Console) -> Picture {
    let mut picture = *console.picture();
    draw_over(&mut picture, console, 1);
    picture
}

/// `picture`, `scale` times as large, with whatever the console has traced.
pub fn draw_enlarged(picture: &Picture, console: &Console, scale: usize) -> Vec<u8> {
    let mut enlarged = Vec::with_capacity(picture.len() * scale * scale);
    for row in picture.chunks(SIDE as usize) {
        let start = enlarged.len();
        enlarged.extend(row.iter().flat_map(|&colour| std::iter::repeat_n(colour, scale)));
        (1..scale).for_each(|_| enlarged.extend_from_within(start..start + row.len() * scale));
    }
    draw_over(&mut enlarged, console, scale as i32);
    enlarged
}

fn draw_over(picture: &mut [u8], console: &Console, scale: i32) {
    let Some(trace) = console.trace() else { return };
    let camera = trace.camera().unwrap_or_else(|| state::camera(console.ram()));
    // A layer of its own escapes the cart's palettes and clip rectangle, but not its screen mode.
    let mut layer = Layer { pixels: vec![CLEAR; picture.len()], scale, camera };
    layer.draw_tiles(trace.marks());
    let mut marks = trace.marks().to_vec();
    marks.sort_by_key(|mark| matches!(mark, Mark::Hit(_) | Mark::Blocked(..) | Mark::Pushed(..)));
    marks.into_iter().for_each(|mark| layer.draw(mark));
    video::apply_screen_mode(console.ram(), &mut layer.pixels);
    picture
        .iter_mut()
        .zip(layer.pixels)
        .for_each(|(pixel, colour)| *pixel = if colour == CLEAR { *pixel } else { colour });
}

struct Layer {
    pixels: Vec<u8>,
    scale: i32,
    camera: Point,
}

impl Layer {
    /// Where an area of the world is in the layer.
    fn shown(&self, area: Area) -> Area {
        let corner = (area.corner() - self.camera).wrapped();
        Area::sized(
            Point::new(corner.x * self.scale, corner.y * self.scale),
            area.width() * self.scale,
            area.height() * self.scale,
        )
    }

    fn whole(&self) -> Area {
        Area::sized(Point::default(), SIDE * self.scale, SIDE * self.scale)
    }

    fn fill(&mut self, area: Area, colour: u8) {
        for point in area.within(self.whole()).points() {
            self.pixels[(point.y * SIDE * self.scale + point.x) as usize] = colour;
        }
    }

    fn line(&mut self, from: Point, to: Point, colour: u8) {
        let line = Line::new(from, to);
        line.distances_within(self.whole())
            .for_each(|distance| self.fill(Area::sized(line.pixel(distance), 1, 1), colour));
    }

    fn outline(&mut self, area: Area, colour: u8) {
        if !area.is_empty() {
            SIDES.into_iter().for_each(|side| self.fill(edge(self.shown(area), side), colour));
        }
    }

    /// Draws round each tile's shape, and not between the pieces that it is made of.
    fn draw_tiles(&mut self, marks: &[Mark]) {
        let (mut solid, mut contacts) = (HashSet::new(), HashSet::new());
        for &mark in marks {
            match mark {
                Mark::Tile(piece) if self.shown(piece).overlaps(self.whole()) => solid.extend(piece.points()),
                Mark::Contact(cell) => _ = contacts.insert(cell),
                _ => {}
            }
        }
        for &pixel in &solid {
            let colour = if contacts.contains(&pixel.cell()) { CONTACT } else { TILE };
            let cell = Area::sized(pixel.cell().cell_corner(), CELL, CELL);
            for side in
                SIDES.into_iter().filter(|&side| !cell.contains(pixel + side) || !solid.contains(&(pixel + side)))
            {
                self.fill(edge(self.shown(Area::sized(pixel, 1, 1)), side), colour);
            }
        }
    }

    fn draw(&mut self, mark: Mark) {
        match mark {
            Mark::Tested(area) => self.outline(area, TESTED),
            Mark::Hit(area) => self.outline(area, HIT),
            Mark::Blocked(area, normal) => {
                for normal in [Point::new(normal.x, 0), Point::new(0, normal.y)] {
                    if normal != Point::default() {
                        self.draw_contact(self.shown(area), normal);
                    }
                }
            }
            Mark::Pushed(area, way) => {
                self.outline(area, PUSHED);
                self.draw_arrow(middle(self.shown(area)), Point::new(way.x.signum(), way.y.signum()), PUSHED);
            }
            Mark::Ray(from, to) => {
                let [from, to] = [from, to].map(|end| middle(self.shown(Area::sized(end, 1, 1))));
                self.line(from, to, RAY);
            }
            Mark::Tile(_) | Mark::Contact(_) => {}
        }
    }

    /// The side that was stopped and an arrow along the normal.
    fn draw_contact(&mut self, shown: Area, normal: Point) {
        let side = edge(shown, Point::default() - normal);
        self.fill(side.joined(side - normal), CONTACT);
        self.draw_arrow(middle(side), normal, CONTACT);
    }

    /// There is no room for one at the console's own size.
    fn draw_arrow(&mut self, from: Point, direction: Point, colour: u8) {
        if self.scale > 1 {
            let along = |length: i32| Point::new(direction.x * length, direction.y * length);
            let (tip, back) = (from + along(ARROW_LENGTH * self.scale), along(self.scale));
            let (base, across) = (tip - back, Point::new(-back.y, back.x));
            for end in [from, base + across, base - across] {
                self.line(end, tip, colour);
            }
        }
    }
}

const SIDES: [Point; 4] = [Point::new(-1, 0), Point::new(1, 0), Point::new(0, -1), Point::new(0, 1)];

/// The outermost row or column of an area in that direction.
fn edge(area: Area, side: Point) -> Area {
    match (side.x, side.y) {
        (-1, _) => area.column(area.left),
        (1, _) => area.column(area.right - 1),
        (_, -1) => area.row(area.top),
        _ => area.row(area.bottom - 1),
    }
}

fn middle(area: Area) -> Point {
    Point::new((area.left + area.right).div_euclid(2), (area.top + area.bottom).div_euclid(2))
}
