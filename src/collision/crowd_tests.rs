//! Pushing on random maps with masks, against a model that knows only which pixels are solid.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::movement::{Staircase, pixel_steps};
use super::walk_tests::{World, delta, give, inside, shaped, world};
use super::*;
use crate::spec::area::{Area, Point};
use crate::spec::fix::Fix;
use crate::spec::hitbox::Hitbox;

fn member(owner: usize, body: Body, is_loose: bool) -> Member {
    Member { body, one_way: false, owner, is_loose }
}

/// The first body that is clear of the map is the mover, and the others that fit are the crowd.
fn scene(world: &World, bodies: Vec<(Body, bool)>) -> Option<(Body, Vec<Member>)> {
    let mut placed: Vec<(Body, bool)> = Vec::new();
    for (body, is_loose) in bodies {
        if !world.touches(body.pixels()) && !placed.iter().any(|(other, _)| other.pixels().overlaps(body.pixels())) {
            placed.push((body, is_loose));
        }
    }
    let ((mover, _), others) = placed.split_first()?;
    Some((*mover, others.iter().enumerate().map(|(index, &(body, is_loose))| member(index, body, is_loose)).collect()))
}

fn bodies() -> impl Strategy<Value = Vec<(Body, bool)>> {
    prop::collection::vec((inside(), prop::bool::weighted(0.85)), 60)
}

/// Gives where the mover ends, its normals, and the member that blocked.
fn push(
    world: &World,
    mover: Body,
    members: &mut [Member],
    delta: [Fix; 2],
    give: Give,
) -> (Body, Point, Option<usize>) {
    let outcome = Crowd::new(members, world.terrain(), 1, give).walk(&mover, delta).unwrap().outcome;
    let [x, y] = outcome.position;
    (Body { x, y, ..mover }, outcome.normal, outcome.object)
}

/// The boxes that a step of the first would take along, or none if any of them cannot go.
fn row(world: &World, boxes: &[(Area, bool)], unit: Point) -> Option<Vec<usize>> {
    let (mut row, mut next) = (vec![0], 0);
    while let Some(&index) = row.get(next) {
        let (ahead, is_loose) = (boxes[index].0 + unit, boxes[index].1);
        if !is_loose || world.touches(ahead) {
            return None;
        }
        let met: Vec<_> = (0..boxes.len()).filter(|it| !row.contains(it) && boxes[*it].0.overlaps(ahead)).collect();
        row.extend(met);
        next += 1;
    }
    Some(row)
}

/// The rule from its words in the manual, with no slopes or nudges. Gives each box, the mover's first, and the normals.
fn model(world: &World, mover: Body, members: &[Member], delta: [Fix; 2]) -> (Vec<Area>, Point) {
    let mut boxes = vec![(mover.pixels(), true)];
    boxes.extend(members.iter().map(|member| (member.body.pixels(), member.is_loose)));
    let units = [Point::new(delta[0].0.signum(), 0), Point::new(0, delta[1].0.signum())];
    let mut is_stopped = units.map(|unit| row(world, &boxes, unit).is_none());
    for axis in Staircase::new(pixel_steps(&mover, delta)) {
        match row(world, &boxes, units[axis]).filter(|_| !is_stopped[axis]) {
            Some(row) => row.into_iter().for_each(|index| boxes[index].0 = boxes[index].0 + units[axis]),
            None => is_stopped[axis] = true,
        }
    }
    let normal = Point::new(-units[0].x * i32::from(is_stopped[0]), -units[1].y * i32::from(is_stopped[1]));
    (boxes.into_iter().map(|(area, _)| area).collect(), normal)
}

fn square(x: i32, y: i32) -> Body {
    Body { x: Fix::from_int(x), y: Fix::from_int(y), hitbox: Hitbox::from_pixels(0, 0, 7, 7), art: None }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(26), ..ProptestConfig::default() })]

    #[test]
    fn a_row_moves_as_one_or_not_at_all(kinds in world(), bodies in bodies(), delta in delta()) {
        let world = shaped(kinds);
        let (mover, mut members) = scene(&world, bodies).ok_or(TestCaseError::reject("no room"))?;
        let wanted = model(&world, mover, &members, delta);
        let (end, normal, _) = push(&world, mover, &mut members, delta, Give::default());
        let boxes = [end].into_iter().chain(members.iter().map(|member| member.body)).map(|body| body.pixels());
        prop_assert_eq!((boxes.collect(), normal), wanted);
    }

    #[test]
    fn nothing_is_crushed_by_any_rules(kinds in world(), bodies in bodies(), delta in delta(), give in give()) {
        let world = shaped(kinds);
        let (mover, before) = scene(&world, bodies).ok_or(TestCaseError::reject("no room"))?;
        let mut members = before.clone();
        let (end, ..) = push(&world, mover, &mut members, delta, give);
        let boxes: Vec<_> = members.iter().map(|member| member.body.pixels()).chain([end.pixels()]).collect();
        for (index, &area) in boxes.iter().enumerate() {
            prop_assert!(!world.touches(area) && !boxes[..index].iter().any(|other| other.overlaps(area)));
        }
        prop_assert!(members.iter().zip(before).all(|(now, before)| now.is_loose || now.body == before.body));
    }

    #[test]
    fn where_nothing_gives_way_it_is_a_plain_walk(kinds in world(), bodies in bodies(), delta in delta(), give in give()) {
        let world = shaped(kinds);
        let mut members: Vec<_> = (0..).zip(&bodies[1..9]).map(|(index, &(body, _))| member(index, body, false)).collect();
        let obstacle = |it: &Member| Obstacle { pixels: it.body.pixels(), one_way: false, object: Some(it.owner) };
        let (mover, mut obstacles): (_, Vec<_>) = (bodies[0].0, members.iter().map(obstacle).collect());
        obstacles.extend(world.obstacles(give.reach(&mover, delta), false));
        let plain = walk(&mover, delta, give, &obstacles, &mut Effort::default()).unwrap().outcome;
        let (end, normal, object) = push(&world, mover, &mut members, delta, give);
        prop_assert_eq!(([end.x, end.y], normal, object), (plain.position, plain.normal, plain.object));
    }

    #[test]
    fn a_row_goes_up_a_slope_flush_and_on_the_ground(run in 1..4_i32, count in 1..4_i32, speed in 1_i32 << 14..3 << 16) {
        let top = |x: i32| 60 - ((x - 32).max(0) / run).min(16);
        let world = World::new(|pixel| pixel.y >= top(pixel.x));
        let mut mover = square(0, 52);
        let mut members: Vec<_> = (0..count).map(|index| member(index as usize, square(8 + 8 * index, 52), true)).collect();
        while (mover.x + Fix(speed)).int() + 8 * count < 56 {
            let (next, normal, _) = push(&world, mover, &mut members, [Fix(speed), Fix::ONE], Give { step: 1, ..Give::default() });
            prop_assert_eq!((next.x, normal), (mover.x + Fix(speed), Point::new(0, -1)));
            mover = next;
            for (place, member) in (1..).zip(&members) {
                let area = member.body.pixels();
                prop_assert_eq!((area.left, area.bottom), (mover.x.int() + 8 * place, top(area.right - 1)));
            }
        }
    }
}
