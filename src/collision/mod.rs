//! Boxes, queries and movement, as pure geometry. The rules are in `docs/collision.md`.

mod body;
mod boxes;
mod grid;
mod movement;
mod ray;
#[cfg(test)]
mod tests;
mod tiles;
mod trace;

pub use body::{Art, Body, Mode};
pub use boxes::{Sheet, SheetBoxes};
pub use grid::Grid;
pub use movement::{Obstacle, slide, swept};
pub use ray::cast;
pub use tiles::{Terrain, TileMap};
pub use trace::{Mark, Trace};
