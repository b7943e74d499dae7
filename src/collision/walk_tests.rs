//! Moves on random maps with masks, against a model that knows only which pixels are solid.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::obstacle::depth;
use super::tests::{body, number};
use super::*;
use crate::spec::area::{Area, CELL, Point};
use crate::spec::fix::Fix;
use crate::spec::hitbox::{Hitbox, Hitboxes};
use crate::spec::memory::SCREEN_SIZE;

const SIDE: i32 = 64;
const WORLD: Area = Area::sized(Point::new(0, 0), SIDE, SIDE);

/// 8x8 cells, each masked by a sprite of its own, so that any picture can be a map.
pub struct World {
    sheet: [u8; SCREEN_SIZE],
    boxes: SheetBoxes,
}

pub struct OwnSprites;

impl TileMap for OwnSprites {
    fn cells(&self) -> Area {
        WORLD.cells()
    }

    fn tile(&self, cell: Point) -> (u8, u8) {
        ((cell.y * 16 + cell.x) as u8, 1)
    }
}

impl World {
    pub fn new(is_solid: impl Fn(Point) -> bool) -> Self {
        let (mut sheet, mut described) = ([0; SCREEN_SIZE], Hitboxes::default());
        for Point { x, y } in WORLD.points().filter(|&pixel| is_solid(pixel)) {
            sheet[(y * 64 + x / 2) as usize] |= 1 << (x % 2 * 4);
        }
        (0..=u8::MAX).for_each(|sprite| described[sprite].mask = Some(sprite));
        Self { boxes: SheetBoxes::new(described, Sheet(&sheet)), sheet }
    }

    pub fn touches(&self, area: Area) -> bool {
        area.within(WORLD).points().any(|pixel| Sheet(&self.sheet).is_set(pixel))
    }

    pub fn terrain(&self) -> Terrain<'_, OwnSprites> {
        Terrain { map: OwnSprites, boxes: &self.boxes, flags: 1 }
    }

    pub fn obstacles(&self, area: Area, is_one_way: bool) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        self.terrain().add_obstacles(area, u8::from(!is_one_way), &mut obstacles);
        obstacles
    }

    fn walk(&self, body: Body, delta: [Fix; 2], give: Give, is_one_way: bool) -> (Body, Point) {
        let obstacles = self.obstacles(give.reach(&body, delta), is_one_way);
        let outcome = walk(&body, delta, give, &obstacles, &mut Effort::default()).unwrap().outcome;
        let [x, y] = outcome.position;
        (Body { x, y, ..body }, outcome.normal)
    }

    /// The rules, from their words in the manual, for a box that starts clear.
    fn model(&self, body: Body, delta: [Fix; 2], give: Give) -> (Point, Point) {
        let steps = movement::pixel_steps(&body, delta);
        let units = [Point::new(delta[0].0.signum(), 0), Point::new(0, delta[1].0.signum())];
        let (up, down) = (Point::new(0, -1), Point::new(0, 1));
        let times = |unit: Point, count: i32| Point::new(unit.x * count, unit.y * count);
        let clears = |area: Area, side: Point, count: i32, unit: Point| {
            !self.touches(area.joined(area + times(side, count))) && !self.touches(area + times(side, count) + unit)
        };
        let climb = |area: Area, unit: Point| {
            (1..=give.step).find(|&count| unit.y == 0 && clears(area, up, count, unit)).map(|count| times(up, count))
        };
        let nudge = |area: Area, unit: Point| {
            let sides = if unit.y == 0 { [up, down] } else { [Point::new(-1, 0), Point::new(1, 0)] };
            let most = if unit == up { give.nudge.max(give.nudge_up) } else { give.nudge };
            let mut shifts = (1..=most).flat_map(|count| sides.map(|side| (side, count)));
            let found =
                shifts.find(|&(side, count)| !units.contains(&times(side, -1)) && clears(area, side, count, unit));
            found.map(|(side, count)| times(side, count))
        };

        let (mut area, mut normal) = (body.pixels(), [0, 0]);
        for axis in [0, 1] {
            let unit = units[axis];
            if self.touches(area + unit) && climb(area, unit).is_none() {
                match nudge(area, unit) {
                    Some(shift) if delta[1 - axis] == Fix::ZERO => area = area + shift,
                    Some(_) => {}
                    None => normal[axis] = -unit.x - unit.y,
                }
            }
        }
        if give.step > 0 && delta[1] == Fix::ZERO && self.touches(area + down) {
            normal[1] = -1;
        }
        for axis in movement::Staircase::new(steps) {
            let unit = units[axis];
            let shift = if self.touches(area + unit) {
                climb(area, unit).or(nudge(area, unit))
            } else {
                Some(Point::default())
            };
            match shift {
                _ if normal[axis] != 0 => continue,
                Some(shift) => area = area + shift + unit,
                None => normal[axis] = -unit.x - unit.y,
            }
            if normal == [0, -1] {
                let drop = (0..=give.step).find(|&count| self.touches(area + times(down, count + 1)));
                area = area + times(down, drop.unwrap_or(0));
            }
        }
        (area.corner(), Point::new(normal[0], normal[1]))
    }
}

/// Mostly empty, with blocks, slopes, ceilings and scattered pixels.
pub fn world() -> impl Strategy<Value = [u8; 64]> {
    prop::array::uniform(prop_oneof![5 => Just(0), 2 => 1..8_u8])
}

pub fn shaped(kinds: [u8; 64]) -> World {
    World::new(|pixel| {
        let (x, y) = (pixel.x % CELL, pixel.y % CELL);
        let shapes = [
            false,
            true,
            x + y >= 7,
            y >= x,
            x + y <= 7,
            y >= 7 - x / 2,
            x == 3,
            (pixel.x * 7 + pixel.y * 13) % 11 == 0,
        ];
        shapes[usize::from(kinds[(pixel.cell().y * 8 + pixel.cell().x) as usize])]
    })
}

pub fn inside() -> impl Strategy<Value = Body> {
    body(28).prop_map(|body| Body { x: body.x + Fix::from_int(28), y: body.y + Fix::from_int(28), ..body })
}

pub fn delta() -> impl Strategy<Value = [Fix; 2]> {
    prop::array::uniform(prop_oneof![Just(Fix::ZERO), number(1), number(6), number(60), number(900)])
}

pub fn give() -> impl Strategy<Value = Give> {
    prop::array::uniform(prop_oneof![Just(0), 1..5]).prop_map(|[step, nudge, nudge_up]| Give { step, nudge, nudge_up })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(12), ..ProptestConfig::default() })]

    #[test]
    fn a_mask_is_solid_at_just_its_pixels(kinds in world(), body in inside()) {
        let world = shaped(kinds);
        prop_assert_eq!(world.terrain().first_in(body.pixels()).is_some(), world.touches(body.pixels()));
    }

    #[test]
    fn a_move_skips_no_pixel_at_any_speed(kinds in world(), body in inside(), delta in delta(), give in give()) {
        let world = shaped(kinds);
        let mut starts = (0..).map(|up| Body { y: body.y - Fix::from_int(up), ..body });
        let body = starts.find(|body| !world.touches(body.pixels())).unwrap();
        let (end, normal) = world.walk(body, delta, give, false);
        prop_assert_eq!((end.pixels().corner(), normal), world.model(body, delta, give));
        prop_assert!(!world.touches(end.pixels()));
    }

    #[test]
    fn nothing_ends_deeper_in_a_solid_than_it_began(kinds in world(), body in inside(), delta in delta(), give in give()) {
        let world = shaped(kinds);
        let pieces = world.obstacles(WORLD, false);
        let deepest = |body: Body| pieces.iter().map(|piece| depth(body.pixels(), piece.pixels)).fold(0, i32::max);
        prop_assert!(deepest(world.walk(body, delta, give, false).0) <= deepest(body));
    }

    #[test]
    fn an_object_blocks_just_the_steps_that_go_deeper(body in body(8), other in body(8), axis in 0..2_usize, is_back: bool) {
        let (area, step) = (body.pixels(), obstacle::Step { axis, sign: if is_back { -1 } else { 1 } });
        let ways_out = |area: Area| [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(x, y)| (0..).find(|n| !(area + Point::new(x * n, y * n)).overlaps(other.pixels())));
        let is_deeper = ways_out(area + step.times(1)).into_iter().min() > ways_out(area).into_iter().min();
        prop_assert_eq!(Obstacle { pixels: other.pixels(), one_way: false, object: Some(0) }.blocks(area, step, &[]), is_deeper);
        let length = separation(area, other.pixels()).map_or(0, |way| (way.x + way.y).abs());
        prop_assert_eq!(Some(length), ways_out(area).into_iter().min().flatten());
    }

    #[test]
    fn a_box_that_is_partly_in_a_wall_never_gets_through(y in 16..40, width in 5..12, height in 1..12, sunk in 1..4, speed in 1..30) {
        let world = World::new(|pixel| pixel.cell().x == 4);
        let body = Body { x: Fix::from_int(32 - width + sunk), y: Fix::from_int(y), hitbox: Hitbox::from_pixels(0, 0, width - 1, height - 1), art: None };
        prop_assert_eq!(world.walk(body, [Fix::from_int(speed), Fix::ZERO], Give::default(), false), (body, Point::new(-1, 0)));
    }

    #[test]
    fn a_walker_on_slopes_within_its_step_is_never_airborne_and_never_stops(
        step in 1..4_i32,
        rises in prop::collection::vec(-3..=3, SIDE as usize),
        width in 1..9,
        speed in 1_i32 << 13..4 << 16,
        dy in prop_oneof![Just(Fix::ZERO), number(3).prop_map(Fix::abs)],
        is_one_way: bool,
        is_leftwards: bool,
    ) {
        let tops: Vec<i32> = rises.iter().scan(36_i32, |top, &rise: &i32| { *top = (*top + rise.clamp(-step, step)).clamp(12, 60); Some(*top) }).collect();
        // A one-way hill is its surface alone, since each tile's top would be a floor.
        let world = World::new(|pixel| if is_one_way { pixel.y == tops[pixel.x as usize] } else { pixel.y >= tops[pixel.x as usize] });
        let ground = |body: Body| body.pixels().columns().map(|x| tops[x as usize]).min();
        let (x, dx) = if is_leftwards { (SIDE - width, Fix(-speed)) } else { (0, Fix(speed)) };
        let mut body = Body { x: Fix::from_int(x), y: Fix::ZERO, hitbox: Hitbox::from_pixels(0, -6, width - 1, -1), art: None };
        body.y = Fix::from_int(ground(body).unwrap());
        while (0..=SIDE - width).contains(&(body.x + dx).int()) {
            let (next, normal) = world.walk(body, [dx, dy], Give { step, ..Give::default() }, is_one_way);
            prop_assert_eq!((next.x, Some(next.y.int()), normal), (body.x + dx, ground(next), Point::new(0, -1)));
            body = next;
        }
    }
}
