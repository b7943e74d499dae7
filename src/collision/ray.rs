//! The first thing on a line.

use super::tiles::{Terrain, TileMap};
use crate::spec::area::{Area, Point};
use crate::spec::line::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub pixel: Point,
    /// None for a tile.
    pub object: Option<usize>,
}

/// Follows the pixels that `line` would draw. On one pixel, an object comes before a tile and before later objects.
/// Also gives the number of pixels that it looked up in the map.
pub fn cast(
    line: Line,
    terrain: &Terrain<impl TileMap>,
    objects: impl Iterator<Item = (usize, Area)>,
) -> (Option<Hit>, u32) {
    let entries = objects.filter_map(|(object, area)| Some((line.distances_within(area).next()?, Some(object))));
    let object = entries.min();
    let end = terrain.map.cells();
    let end = Point::new(end.right, end.bottom).cell_corner();
    let mut walked = 0;
    let tile = line
        .distances_within(Area::sized(Point::default(), end.x, end.y))
        .take_while(|&distance| terrain.flags != 0 && object.is_none_or(|(nearest, _)| distance < nearest))
        .inspect(|_| walked += 1)
        .find(|&distance| terrain.first_in(Area::sized(line.pixel(distance), 1, 1)).is_some());
    let first = tile.map(|distance| (distance, None)).or(object);
    (first.map(|(distance, object)| Hit { pixel: line.pixel(distance), object }), walked)
}
