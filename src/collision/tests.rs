//! Each query against a slow model that works a pixel at a time.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::spec::area::{Area, Flip, Point};
use crate::spec::fix::Fix;
use crate::spec::hitbox::{Cells, Hitbox, Hitboxes};
use crate::spec::line::Line;
use crate::spec::memory::SCREEN_SIZE;

const BLANK: Sheet = Sheet(&[0; SCREEN_SIZE]);
const SOLID: u8 = 1;

pub fn number(limit: i32) -> impl Strategy<Value = Fix> {
    prop_oneof![(-limit..=limit).prop_map(Fix::from_int), (-limit << 16..=limit << 16).prop_map(Fix)]
}

pub fn hitbox() -> impl Strategy<Value = Hitbox> {
    (-3..6, -3..6, 0..12, 0..12).prop_map(|(x, y, width, height)| Hitbox::from_pixels(x, y, x + width, y + height))
}

pub fn body(limit: i32) -> impl Strategy<Value = Body> {
    (number(limit), number(limit), hitbox()).prop_map(|(x, y, hitbox)| Body { x, y, hitbox, art: None })
}

fn drawn_body() -> impl Strategy<Value = Body> {
    (body(8), any::<(u8, bool, bool)>(), 1..3, 1..3).prop_map(|(body, (sprite, x, y), width, height)| Body {
        art: Some(Art { sprite, size: Point::new(width, height).cell_corner(), flip: Flip { x, y } }),
        ..body
    })
}

pub fn obstacles(limit: i32) -> impl Strategy<Value = Vec<Obstacle>> {
    prop::collection::vec((body(limit), prop::bool::weighted(0.3)), 0..24).prop_map(|bodies| {
        let obstacle = |(index, (body, one_way)): (usize, (Body, bool))| Obstacle {
            pixels: body.pixels(),
            one_way,
            object: Some(index),
        };
        bodies.into_iter().enumerate().map(obstacle).collect()
    })
}

/// A sheet with one pixel in eight set.
fn sparse_sheet(seed: u32) -> [u8; SCREEN_SIZE] {
    std::array::from_fn(|index| {
        [0x03, 0x80, 0, 0, 0, 0, 0, 0][crc32fast::hash(&(seed ^ index as u32).to_le_bytes()) as usize % 251 % 8]
    })
}

/// The pixels that `spr` would draw for a body, and that are inside its box.
fn pixel_set(body: &Body, sheet: Sheet) -> HashSet<(i32, i32)> {
    let Some(Art { sprite, size, flip }) = body.art else {
        return body.pixels().points().map(|p| (p.x, p.y)).collect();
    };
    let set =
        Area::sized(Point::default(), size.x, size.y).points().filter(|&p| sheet.is_set(Point::of_sprite(sprite) + p));
    let placed = set
        .map(|p| Point::new(if flip.x { size.x - 1 - p.x } else { p.x }, if flip.y { size.y - 1 - p.y } else { p.y }));
    placed.map(|p| p + body.position()).filter(|&p| body.pixels().contains(p)).map(|p| (p.x, p.y)).collect()
}

/// Takes one step at a time, whichever keeps it nearer the line, unless that step enters something new.
fn walk_plainly(body: &Body, delta: [Fix; 2], obstacles: &[Obstacle]) -> ([Fix; 2], Point) {
    let start = [body.x, body.y];
    let steps = [0, 1].map(|axis| {
        (((i64::from(start[axis].0) + i64::from(delta[axis].0)) >> 16) - i64::from(start[axis].int())).abs()
    });
    let unit = [Point::new(delta[0].0.signum(), 0), Point::new(0, delta[1].0.signum())];
    let is_blocked = |area: Area, step: Point| {
        let enters = |pixels: Area| pixels.overlaps(area + step) && !pixels.overlaps(area);
        obstacles.iter().any(|obstacle| enters(obstacle.pixels) && (!obstacle.one_way || step.y == 1))
    };
    let mut area = body.pixels();
    let mut stopped = unit.map(|step| is_blocked(area, step));
    let mut taken = [0, 0];
    while taken != steps {
        let axis = usize::from((2 * taken[0] + 1) * steps[1] > (2 * taken[1] + 1) * steps[0]);
        taken[axis] += 1;
        stopped[axis] |= is_blocked(area, unit[axis]);
        if !stopped[axis] {
            area = area + unit[axis];
        }
    }
    let end = body.position() + area.corner() - body.pixels().corner();
    let position =
        [0, 1].map(|axis| if stopped[axis] { Fix::from_int([end.x, end.y][axis]) } else { start[axis] + delta[axis] });
    (position, Point::new(-unit[0].x * i32::from(stopped[0]), -unit[1].y * i32::from(stopped[1])))
}

fn wall(pixels: Area) -> Obstacle {
    Obstacle { pixels, one_way: false, object: None }
}

/// 8x8 cells, each a sprite whose flags are its own number.
impl TileMap for [u8; 64] {
    fn cells(&self) -> Area {
        Area::sized(Point::default(), 8, 8)
    }

    fn tile(&self, cell: Point) -> (u8, u8) {
        let sprite = self[(cell.y * 8 + cell.x) as usize];
        (sprite, sprite)
    }
}

fn map() -> impl Strategy<Value = [u8; 64]> {
    prop::array::uniform(prop_oneof![8 => Just(0), 1 => 1..4_u8])
}

/// Tile 3 is a half block.
fn tile_boxes() -> SheetBoxes {
    let mut described = Hitboxes::default();
    described[3].body = Some(Hitbox::from_pixels(1, 4, 6, 20));
    SheetBoxes::new(described, BLANK)
}

fn is_solid_pixel(map: [u8; 64], pixel: Point) -> bool {
    let (x, y) = (pixel.x % 8, pixel.y % 8);
    map.cells().contains(pixel.cell())
        && match map.tile(pixel.cell()).0 {
            1 => true,
            3 => (1..=6).contains(&x) && y >= 4,
            _ => false,
        }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn every_mode_is_symmetric(a in drawn_body(), b in drawn_body(), seed: u32) {
        let sheet = sparse_sheet(seed);
        for mode in [Mode::Plain, Mode::Screen, Mode::Pixel] {
            prop_assert_eq!(a.hits(&b, mode, Sheet(&sheet)), b.hits(&a, mode, Sheet(&sheet)));
        }
    }

    #[test]
    fn screen_mode_wants_a_common_pixel_of_the_boxes(a in body(10), b in body(10)) {
        prop_assert_eq!(a.hits(&b, Mode::Screen, BLANK), !pixel_set(&a, BLANK).is_disjoint(&pixel_set(&b, BLANK)));
    }

    #[test]
    fn pixel_mode_wants_a_common_pixel_of_the_sprites(a in drawn_body(), b in prop_oneof![drawn_body(), body(8)], seed: u32) {
        let sheet = sparse_sheet(seed);
        let sheet = Sheet(&sheet);
        prop_assert_eq!(a.hits(&b, Mode::Pixel, sheet), !pixel_set(&a, sheet).is_disjoint(&pixel_set(&b, sheet)));
    }

    #[test]
    fn a_flipped_box_covers_the_mirrored_pixels_and_flips_back(hitbox in hitbox(), x: bool, y: bool, width in 1..4_u8) {
        let mut described = Hitboxes::default();
        described[1].size = Cells { width, height: 2 };
        let (boxes, flip) = (SheetBoxes::new(described, BLANK), Flip { x, y });
        let flipped = boxes.flipped(1, hitbox, flip);
        let mirror = |p: Point| Point::new(if x { i32::from(width) * 8 - 1 - p.x } else { p.x }, if y { 15 - p.y } else { p.y });
        prop_assert!(body::pixels_of(hitbox).points().all(|p| body::pixels_of(flipped).contains(mirror(p))));
        prop_assert_eq!(boxes.flipped(1, flipped, flip), hitbox);
    }

    #[test]
    fn the_grid_finds_what_a_loop_finds(
        small in prop::collection::vec(body(100), 0..200),
        wild in prop::collection::vec(any::<[i32; 4]>(), 0..24),
    ) {
        let wild = wild.into_iter().map(|edges| edges.map(Fix)).map(|[x1, y1, x2, y2]| Hitbox { x1, y1, x2, y2 });
        let boxes: Vec<Hitbox> = small.iter().map(|body| body.bounds(Mode::Plain)).chain(wild).collect();
        let firsts: Vec<(u32, Hitbox)> = (0..).zip(boxes).collect();
        let every_third: Vec<_> = firsts.iter().copied().step_by(3).collect();
        for seconds in [None, Some(&every_third[..])] {
            let mut found = overlapping_pairs(&firsts, seconds, usize::MAX).0.unwrap();
            found.sort_unstable();
            let all = firsts.iter().flat_map(|a| seconds.unwrap_or(&firsts).iter().map(move |b| (a, b)));
            let overlapping = all.filter(|(a, b)| (seconds.is_some() || a.0 < b.0) && body::overlap(a.1, b.1));
            let expected: Vec<_> = overlapping.map(|(a, b)| [a.0, b.0]).collect();
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn a_move_ends_where_a_walk_does(
        body in body(25),
        delta in prop::array::uniform(prop_oneof![number(1), number(6), number(60), number(5000)]),
        obstacles in obstacles(30),
    ) {
        let near: Vec<_> = obstacles.iter().copied().filter(|obstacle| obstacle.pixels.overlaps(swept(&body, delta))).collect();
        let outcome = slide(&body, delta, &near);
        prop_assert_eq!((outcome.position, outcome.normal), walk_plainly(&body, delta, &obstacles));
        let clear: Vec<_> = near.into_iter().filter(|it| it.one_way || !it.pixels.overlaps(body.pixels())).collect();
        let walked = walk(&body, delta, Give::default(), &clear, &mut Effort::default()).unwrap();
        prop_assert_eq!(walked.outcome, outcome);
        prop_assert_eq!(outcome.object.is_some(), outcome.normal != Point::default());
    }

    #[test]
    fn no_speed_gets_out_of_a_box_of_thin_walls(body in body(20), offset in -32700..32700, delta: [i32; 2]) {
        let body = Body { x: body.x + Fix::from_int(offset), y: body.y - Fix::from_int(offset), ..body };
        let room = Area::sized(Point::new(offset - 40, -offset - 40), 80, 80);
        let around = room.grown(1, 1);
        let walls = [around.row(around.top), around.row(room.bottom), around.column(around.left), around.column(room.right)];
        let [x, y] = slide(&body, delta.map(Fix), &walls.map(wall)).position;
        let end = Body { x, y, ..body }.pixels();
        prop_assert_eq!(end.within(room), end);
    }

    #[test]
    fn a_box_slides_over_seams(x in number(50), dx in number(3000), dy in 1..50 << 16) {
        let body = Body { x, y: Fix::from_int(-8), hitbox: Hitbox::from_pixels(1, 0, 6, 7), art: None };
        let floor: Vec<_> = (-400..400).map(|cell| wall(Area::sized(Point::new(cell * 8, 0), 8, 8))).collect();
        let outcome = slide(&body, [dx, Fix(dy)], &floor);
        prop_assert_eq!((outcome.position, outcome.normal), ([x + dx, body.y], Point::new(0, -1)));
    }

    #[test]
    fn a_free_move_adds_exactly(start: [i32; 2], delta: [i32; 2], hitbox in hitbox()) {
        let ([x, y], delta) = (start.map(Fix), delta.map(Fix));
        let outcome = slide(&Body { x, y, hitbox, art: None }, delta, &[]);
        prop_assert_eq!((outcome.position, outcome.normal), ([x + delta[0], y + delta[1]], Point::default()));
    }

    #[test]
    fn the_first_tile_is_the_first_by_rows_with_a_pixel_in_the_box(map in map(), body in body(64)) {
        let terrain = Terrain { map, boxes: &tile_boxes(), flags: SOLID };
        let touched = body.pixels().points().filter(|&pixel| is_solid_pixel(map, pixel)).map(Point::cell);
        prop_assert_eq!(terrain.first_in(body.pixels()).map(|tile| tile.cell), touched.min_by_key(|cell| (cell.y, cell.x)));
    }

    #[test]
    fn a_ray_stops_at_its_first_pixel_that_is_inside_something(
        map in map(),
        ends in prop::array::uniform4(-40..100),
        objects in obstacles(70),
    ) {
        let (from, to) = (Point::new(ends[0], ends[1]), Point::new(ends[2], ends[3]));
        let line = Line::new(from, to);
        let expected = (0..=(to.x - from.x).abs().max((to.y - from.y).abs())).map(|distance| line.pixel(distance)).find_map(|pixel| {
            let object = objects.iter().position(|object| object.pixels.contains(pixel));
            (object.is_some() || is_solid_pixel(map, pixel)).then_some((pixel, object))
        });
        let terrain = Terrain { map, boxes: &tile_boxes(), flags: SOLID };
        let (hit, _) = cast(line, &terrain, objects.iter().map(|object| object.pixels).enumerate());
        prop_assert_eq!(hit.map(|hit| (hit.pixel, hit.object)), expected);
    }
}

#[test]
fn a_sprite_with_no_metadata_has_the_bounds_of_its_pixels() {
    let mut sheet = [0; SCREEN_SIZE];
    (sheet[2 * 64 + 4], sheet[5 * 64 + 9]) = (0x70, 0x01);
    let mut described = Hitboxes::default();
    assert_eq!(SheetBoxes::new(described.clone(), Sheet(&sheet)).get(1, None), Some(Hitbox::from_pixels(1, 2, 1, 2)));
    described[1].size.width = 2;
    let boxes = SheetBoxes::new(described, Sheet(&sheet));
    assert_eq!(boxes.get(1, None), Some(Hitbox::from_pixels(1, 2, 10, 5)));
    assert_eq!(boxes.get(0, None), None);
}
