//! A record of the boxes that a cart tested in one frame, for the overlay.

use crate::spec::area::{Area, Point};

/// More than can be told apart on the screen. It bounds the memory of a frame that never ends.
const LIMIT: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Tested(Area),
    Hit(Area),
    /// A piece of a tile that was near a move.
    Tile(Area),
    /// A cell that blocked one.
    Contact(Point),
    /// A box that was stopped, with the contact normals.
    Blocked(Area, Point),
    /// A box that gave way, and how far it went.
    Pushed(Area, Point),
    Ray(Point, Point),
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    marks: Vec<Mark>,
    /// The positions of the objects that were tested.
    positions: Vec<Point>,
    /// Where each sprite was drawn, and the camera at the time.
    sprites: Vec<(Point, Point)>,
    /// Where the corner of the last map drawn was, as a camera.
    map_camera: Option<Point>,
}

impl Trace {
    pub fn mark(&mut self, mark: Mark) {
        push(&mut self.marks, mark);
    }

    pub fn note_object(&mut self, position: Point) {
        push(&mut self.positions, position);
    }

    pub fn note_sprite(&mut self, position: Point, camera: Point) {
        push(&mut self.sprites, (position, camera));
    }

    pub fn note_map(&mut self, camera: Point) {
        self.map_camera = Some(camera);
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The camera that the tested objects were drawn with. By the end of a frame a cart has often moved it for its
    /// score line, so this goes by the sprites that were drawn where an object is, and failing that by the map.
    pub fn camera(&self) -> Option<Point> {
        let key = |point: Point| (point.x, point.y);
        let positions: std::collections::BTreeSet<_> = self.positions.iter().copied().map(key).collect();
        let matches = self.sprites.iter().filter(|&&(position, _)| positions.contains(&key(position)));
        let mut cameras: Vec<Point> = matches.map(|&(_, camera)| camera).collect();
        cameras.sort_unstable_by_key(|&camera| key(camera));
        cameras.chunk_by(Point::eq).max_by_key(|votes| votes.len()).map(|votes| votes[0]).or(self.map_camera)
    }
}

fn push<T>(list: &mut Vec<T>, item: T) {
    if list.len() < LIMIT {
        list.push(item);
    }
}
