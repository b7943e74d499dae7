//! Boxes, queries and movement, as pure geometry. The rules are in `docs/collision-reference.md`.

mod body;
mod boxes;
mod crowd;
#[cfg(test)]
mod crowd_tests;
mod grid;
mod movement;
mod obstacle;
mod push;
mod ray;
#[cfg(test)]
mod tests;
mod tiles;
mod trace;
mod walk;
#[cfg(test)]
mod walk_tests;

pub use body::{Art, Body, Mode};
pub use boxes::{Sheet, SheetBoxes};
pub use crowd::{Crowd, Member};
pub use grid::overlapping_pairs;
pub use movement::{slide, swept};
pub use obstacle::{Obstacle, separation};
pub use push::{Actor, LONGEST_CHAIN, Scene};
pub use ray::cast;
pub use tiles::{Terrain, TileMap};
pub use trace::{Mark, Trace};
pub use walk::{Contact, Effort, Give, MOST_GIVE, TooMuch, Walk, walk};
