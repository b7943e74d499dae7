//! A solid that moves whatever happens, and what it carries, pushes and crushes.

use super::body::Body;
use super::movement::{Staircase, pixel_steps};
use super::obstacle::{Obstacle, Step};
use super::tiles::{Terrain, TileMap};
use super::walk::{Effort, Give, TooMuch, walk};
use crate::spec::fix::Fix;

/// The longest row or stack of objects that move one another.
pub const LONGEST_CHAIN: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Actor {
    pub body: Body,
    pub one_way: bool,
    /// Whether it can be carried and pushed.
    pub is_loose: bool,
    /// Whether it blocks the others.
    pub is_solid: bool,
    pub is_crushed: bool,
}

impl Actor {
    fn obstacle(&self, index: usize) -> Obstacle {
        Obstacle { pixels: self.body.pixels(), one_way: self.one_way, object: Some(index) }
    }
}

/// The first actor is the pusher. The others move among `terrain` and the solid ones, with `give`.
pub struct Scene<'a, M> {
    pub actors: &'a mut [Actor],
    pub terrain: Terrain<'a, M>,
    pub solid: u8,
    pub give: Give,
    pub effort: Effort,
    /// The pixels by which objects were to be moved, and the map cells that were looked at for those.
    pub moves: u32,
    pub cells: u32,
}

const PUSHER: usize = 0;

impl<M: TileMap> Scene<'_, M> {
    pub fn push(&mut self, delta: [Fix; 2]) -> Result<(), TooMuch> {
        let start = self.actors[PUSHER].body;
        let mut has_had_turn = vec![false; self.actors.len()];
        for axis in Staircase::new(pixel_steps(&start, delta)).take_while(|_| !start.pixels().is_empty()) {
            has_had_turn.fill(false);
            self.shove(PUSHER, Step { axis, sign: delta[axis].0.signum() }, true, &mut has_had_turn, 0)?;
        }
        self.actors[PUSHER].body = Body { x: start.x + delta[0], y: start.y + delta[1], ..start };
        Ok(())
    }

    /// Moves what is in an actor's way, then the actor, and then what stands on it. One that is forced, and cannot
    /// move, is crushed; one that is only carried stays behind.
    fn shove(
        &mut self,
        index: usize,
        step: Step,
        is_forced: bool,
        has_had_turn: &mut [bool],
        chain: usize,
    ) -> Result<(), TooMuch> {
        self.effort.spend(if chain > LONGEST_CHAIN { Effort::LIMIT + 1 } else { 4 * self.actors.len() })?;
        has_had_turn[index] = true;
        let (actor, mut riders) = (self.actors[index], Vec::new());
        let meets = |other: &Actor, step: Step| {
            other.is_loose
                && !other.body.pixels().is_empty()
                && actor.obstacle(index).blocks(other.body.pixels(), step, &[])
        };
        for other in 0..self.actors.len() {
            let pushes = index == PUSHER || step == Step::UP || actor.is_solid || self.actors[other].is_solid;
            if !has_had_turn[other] && pushes && meets(&self.actors[other], step.reversed()) {
                self.shove(other, step, is_forced, has_had_turn, chain + 1)?;
            } else if meets(&self.actors[other], Step::DOWN) {
                riders.push(other);
            }
        }
        if !self.advance(index, step)? {
            self.actors[index].is_crushed |= is_forced;
            return Ok(());
        }
        for rider in riders {
            if !has_had_turn[rider] {
                self.shove(rider, step, false, has_had_turn, chain + 1)?;
            }
        }
        Ok(())
    }

    /// Tells whether it got on.
    fn advance(&mut self, index: usize, step: Step) -> Result<bool, TooMuch> {
        let (body, delta) = (self.actors[index].body, step.delta());
        if index == PUSHER {
            self.actors[index].body = Body { x: body.x + delta[0], y: body.y + delta[1], ..body };
            return Ok(true);
        }
        let reach = self.give.reach(&body, delta);
        let solids = self.actors.iter().enumerate().filter(|&(other, actor)| other != index && actor.is_solid);
        let mut obstacles =
            solids.map(|(other, actor)| actor.obstacle(other)).filter(|it| it.pixels.overlaps(reach)).collect();
        self.terrain.add_obstacles(reach, self.solid, &mut obstacles);
        let cells = self.terrain.cells_under(reach).pixels();
        self.effort.spend(cells as usize + obstacles.len() + 32)?;
        self.moves += 1;
        self.cells += cells;
        let outcome = walk(&body, delta, self.give, &obstacles, &mut self.effort)?.outcome;
        let [x, y] = outcome.position;
        self.actors[index].body = Body { x, y, ..body };
        Ok([outcome.normal.x, outcome.normal.y][step.axis] == 0)
    }
}
