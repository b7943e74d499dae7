//! Where the hero has been, over the game's map.

use super::heroes::Position;
use super::senses::Whereabouts;
use crate::machine::video::map::Map;
use crate::machine::video::sheet;
use crate::spec::area::{Area, CELL, Point, SIDE};
use crate::spec::memory::Ram;
use crate::spec::palette::RGB;

const VISITED: [u8; 3] = [0, 228, 54];
const ROUTE: [u8; 3] = [255, 255, 255];
/// The rows of the map below these are often sprites, so they are shown only as far as the hero went.
const OWN_ROWS: i32 = 32;
/// In pixels, each way.
const LARGEST: i32 = 4096;

/// A place of the hero's, as the game had it.
#[derive(Clone, Copy)]
pub struct Spot {
    position: Position,
    origin: Point,
    /// The game counts in the map's cells, and not in pixels.
    is_in_cells: bool,
}

impl From<Whereabouts> for Spot {
    fn from(Whereabouts { position, origin, is_in_cells, .. }: Whereabouts) -> Self {
        Self { position, origin, is_in_cells }
    }
}

impl Spot {
    fn pixel(self) -> Point {
        let [x, y] = self.position.map(|bits| bits >> if self.is_in_cells { 13 } else { 16 });
        Point::new(x, y)
    }
}

pub struct Chart {
    /// The hero's coordinates, as in `objects[].x`.
    pub hero: Option<[String; 2]>,
    /// What has the map and the sheet.
    pub(super) ram: Box<Ram>,
    pub(super) spots: Vec<Spot>,
    pub(super) route: Vec<Spot>,
}

impl Chart {
    /// Rows of red, green and blue, and their width in pixels. The map is dimmed, but for where the hero has been.
    pub fn draw(&self) -> (Vec<[u8; 3]>, usize) {
        let on_map = self.projection();
        let [spots, route] = [&self.spots, &self.route].map(|spots| spots.iter().map(&on_map).collect::<Vec<_>>());
        let (area, map) = (self.extent(&spots), Map::of(&self.ram));
        let index = |pixel: Point| ((pixel.y - area.top) * area.width() + pixel.x - area.left) as usize;
        let mut is_visited = vec![false; area.pixels() as usize];
        for &spot in &spots {
            Area::sized(spot, CELL, CELL).within(area).points().for_each(|pixel| is_visited[index(pixel)] = true);
        }
        let colour = |pixel: Point| {
            let colour = match map.tile(&self.ram, pixel.cell()) {
                0 => 0,
                tile => sheet::pixel(&self.ram, Point::of_sprite(tile) + pixel - pixel.cell().cell_corner()),
            };
            let tint = if is_visited[index(pixel)] { VISITED } else { [0; 3] };
            std::array::from_fn(|part| RGB[usize::from(colour) % RGB.len()][part] / 8 * 5 + tint[part] / 8 * 3)
        };
        let mut pixels: Vec<[u8; 3]> = area.points().map(colour).collect();
        let middle = Point::new(CELL / 2 - 1, CELL / 2 - 1);
        for pixel in route.into_iter().flat_map(|spot| Area::sized(spot + middle, 2, 2).within(area).points()) {
            pixels[index(pixel)] = ROUTE;
        }
        (pixels, area.width() as usize)
    }

    /// A game that draws a part of the map at 0,0 has its hero's place within that part. One that scrolls by drawing the
    /// map further left, and whose hero goes far beyond one screen, has the place on the whole map.
    fn projection(&self) -> impl Fn(&Spot) -> Point {
        let screen = Area::WHOLE.grown(SIDE / 2, SIDE / 2);
        let scrolls = |spot: &&Spot| spot.origin.x % CELL != 0 && !screen.columns().contains(&spot.pixel().x);
        let is_absolute = self.spots.iter().filter(scrolls).count() > self.spots.len() / 8;
        move |spot| if is_absolute { spot.pixel() } else { spot.pixel() + spot.origin }
    }

    /// The screens that have tiles or spots. A hero who falls off the map is not followed.
    fn extent(&self, spots: &[Point]) -> Area {
        let map = Map::of(&self.ram);
        let whole = Area::sized(Point::default(), map.cells().width() * CELL, map.cells().height() * CELL);
        let own = Area { bottom: OWN_ROWS, ..map.cells() }.within(map.cells());
        let tiles = own.points().filter(|&cell| map.tile(&self.ram, cell) != 0).map(Point::cell_corner);
        let screen_of =
            |pixel: Point| Area::sized(Point::new(pixel.x / SIDE * SIDE, pixel.y / SIDE * SIDE), SIDE, SIDE);
        let is_well_within = |pixel: &Point| whole.contains(*pixel) && pixel.y % SIDE >= 4 * CELL;
        let screens = tiles.chain(spots.iter().copied().filter(is_well_within)).map(screen_of);
        let extent = screens.reduce(Area::joined).unwrap_or(Area::WHOLE);
        extent.within(Area::sized(extent.corner(), LARGEST, LARGEST))
    }
}
