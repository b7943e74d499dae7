//! A move among objects of which some give way: a hero among crates.
//!
//! Before each step, the mover finds where it would go if those were not there, and pushes each that is in that way by a
//! pixel. That push is a move of the same kind, so a row moves from its far end. If any of it is stuck, all of it is put
//! back. The step is then taken as among any other obstacles.

use super::body::Body;
use super::movement::{Staircase, pixel_steps};
use super::obstacle::{Obstacle, Step, X, Y, meet};
use super::push::LONGEST_CHAIN;
use super::tiles::{Terrain, TileMap};
use super::walk::{Effort, Give, Surroundings, TooMuch, Walk, Walker};
use crate::spec::area::Area;
use crate::spec::fix::Fix;

/// An object's box, which must not be empty.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub body: Body,
    pub one_way: bool,
    /// The first member of the same object. An object may be listed twice, with one box or with two.
    pub owner: usize,
    /// Whether it gives way. Only the owner's counts.
    pub is_loose: bool,
}

pub struct Crowd<'a, M> {
    members: &'a mut [Member],
    terrain: Terrain<'a, M>,
    solid: u8,
    give: Give,
    pub effort: Effort,
    /// The pixels by which objects were to be pushed, and the map cells that were looked at for those.
    pub moves: u32,
    pub cells: u32,
    /// The owners that are being pushed, from the nearest to the mover.
    row: Vec<usize>,
    /// Each owner that has been pushed, with where it was before.
    trail: Vec<(usize, [Fix; 2])>,
}

impl<'a, M: TileMap> Crowd<'a, M> {
    /// Tiles with no bit of `solid` are one-way.
    pub fn new(members: &'a mut [Member], terrain: Terrain<'a, M>, solid: u8, give: Give) -> Self {
        let (row, trail) = (Vec::new(), Vec::new());
        Self { members, terrain, solid, give, effort: Effort::default(), moves: 0, cells: 0, row, trail }
    }

    /// As [`super::walk`], for a box that is not empty. The object that blocks is named by its place among the members.
    pub fn walk(&mut self, body: &Body, delta: [Fix; 2]) -> Result<Walk, TooMuch> {
        let mut walker = Walker::new(body, delta, self.give);
        for axis in [X, Y] {
            let unmoved = self.trail.len();
            self.step(&mut walker, axis, Walker::test)?;
            // The mover may be short of its next pixel. What is pushed always takes the step, so its way can stay clear.
            if self.row.is_empty() {
                self.put_back(unmoved);
            }
        }
        let obstacles = self.obstacles(walker.area, true)?;
        walker.find_ground(&mut Surroundings::new(&obstacles, &mut self.effort))?;
        for axis in Staircase::new(pixel_steps(body, delta)) {
            self.step(&mut walker, axis, Walker::advance)?;
        }
        Ok(walker.finish(body, delta))
    }

    /// Clears the way along an axis, and has the walker `act`. Nothing stays pushed if that stops it.
    fn step(
        &mut self,
        walker: &mut Walker,
        axis: usize,
        act: fn(&mut Walker, usize, &mut Surroundings) -> Result<(), TooMuch>,
    ) -> Result<(), TooMuch> {
        let Some(step) = walker.next_step(axis) else { return Ok(()) };
        let (unmoved, fixed) = (self.trail.len(), self.obstacles(walker.area, false)?);
        if let Some(start) = walker.start_of(step, &mut Surroundings::new(&fixed, &mut self.effort))?
            && !self.push_all(start, step)?
        {
            self.put_back(unmoved);
        }
        let obstacles = self.obstacles(walker.area, true)?;
        act(walker, axis, &mut Surroundings::new(&obstacles, &mut self.effort))?;
        if walker.next_step(axis).is_none() {
            self.put_back(unmoved);
        }
        Ok(())
    }

    /// Pushes all that blocks a step from `area`, and tells whether it all moved.
    fn push_all(&mut self, area: Area, step: Step) -> Result<bool, TooMuch> {
        for index in 0..self.members.len() {
            if self.obstacle(index).is_some_and(|it| it.blocks(area, step, &[])) && !self.push(index, step)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn push(&mut self, index: usize, step: Step) -> Result<bool, TooMuch> {
        if self.row.len() == LONGEST_CHAIN {
            return Err(TooMuch);
        }
        let (Member { body, owner, .. }, delta) = (self.members[index], step.delta());
        self.moves += 1;
        self.cells += self.terrain.cells_under(self.give.reach(&body, delta)).pixels();
        self.trail.push((owner, [body.x, body.y]));
        self.row.push(owner);
        let outcome = self.walk(&body, delta)?.outcome;
        self.row.pop();
        self.place(owner, outcome.position);
        Ok([outcome.normal.x, outcome.normal.y][step.axis] == 0)
    }

    /// Undoes all but the first `kept` pushes.
    fn put_back(&mut self, kept: usize) {
        for (owner, position) in self.trail.split_off(kept).into_iter().rev() {
            self.place(owner, position);
        }
    }

    fn place(&mut self, owner: usize, position: [Fix; 2]) {
        for member in self.members.iter_mut().filter(|member| member.owner == owner) {
            [member.body.x, member.body.y] = position;
        }
    }

    /// The row that is being pushed is behind whatever it meets, and so is no obstacle.
    fn obstacle(&self, index: usize) -> Option<Obstacle> {
        let Member { body, one_way, owner, .. } = self.members[index];
        (!self.row.contains(&owner)).then(|| Obstacle { pixels: body.pixels(), one_way, object: Some(index) })
    }

    /// All that could matter to one step from `area`.
    fn obstacles(&mut self, area: Area, with_loose: bool) -> Result<Vec<Obstacle>, TooMuch> {
        let (around, mut obstacles) = (area.grown(self.give.margin(), self.give.margin()), Vec::new());
        for (index, member) in self.members.iter().enumerate() {
            if (with_loose || !self.members[member.owner].is_loose) && meet(member.body.pixels(), around) {
                obstacles.extend(self.obstacle(index));
            }
        }
        self.terrain.add_obstacles(around, self.solid, &mut obstacles);
        self.effort.spend(2 * self.members.len() + self.terrain.cells_under(around).pixels() as usize + 16)?;
        Ok(obstacles)
    }
}
