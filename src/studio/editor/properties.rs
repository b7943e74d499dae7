//! What a sprite has beside its pixels, which goes along when it is copied or moved: flags, boxes and a mask.

use super::grid::{Grid, Layer};
use super::picker::{CELLS, number_of};
use crate::cart::{Art, read_hitbox_line, write_hitboxes};
use crate::spec::area::{Area, CELL, Point};
use crate::spec::hitbox::{Hitboxes, SpriteBoxes};
use crate::spec::memory::FLAGS;

/// Those of a block of sprites.
#[derive(Clone)]
pub struct Properties {
    cells: Area,
    /// For each cell, by rows.
    sprites: Vec<(u8, SpriteBoxes)>,
}

/// A block of sprites that has gone to another place on the sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Area,
    pub to: Point,
}

impl Properties {
    /// The cells that these pixels of the sheet are, if they are whole sprites.
    pub fn cells_of(pixels: Area) -> Option<Area> {
        let is_whole = [pixels.left, pixels.top, pixels.right, pixels.bottom].iter().all(|edge| edge % CELL == 0);
        Some(pixels.cells()).filter(|cells| is_whole && cells.within(CELLS) == *cells)
    }

    pub fn of(art: &Art, cells: Area) -> Self {
        let of_sprite = |sprite: u8| (art.data[FLAGS + usize::from(sprite)], art.hitboxes[sprite].clone());
        Self { cells, sprites: cells.points().map(number_of).map(of_sprite).collect() }
    }

    pub fn clear(art: &mut Art, cells: Area) {
        Self { cells, sprites: vec![Default::default(); cells.pixels() as usize] }.put(art, cells.corner());
    }

    /// The block must fit on the sheet from `corner`. A mask that was one of the block's own sprites stays that one.
    pub fn put(&self, art: &mut Art, corner: Point) {
        let step = Move { from: self.cells, to: corner };
        for (sprite, (flags, boxes)) in self.cells.points().map(|cell| step.of(number_of(cell))).zip(&self.sprites) {
            art.data[FLAGS + usize::from(sprite)] = *flags;
            art.hitboxes[sprite].clone_from(boxes);
            art.hitboxes[sprite].mask = boxes.mask.map(|mask| step.of(mask));
        }
    }

    /// A line with the first sprite and each one's flags, and then the lines of `__meta:hitbox__`.
    pub fn write(&self) -> String {
        let mut hitboxes = Hitboxes::default();
        for (cell, (_, boxes)) in self.cells.points().zip(&self.sprites) {
            hitboxes[number_of(cell)].clone_from(boxes);
        }
        let flags: Vec<u8> = self.sprites.iter().map(|(flags, _)| *flags).collect();
        format!("{} {}\n{}", number_of(self.cells.corner()), hex::encode(flags), write_hitboxes(&hitboxes))
    }

    /// For a block as large as `size`.
    pub fn read(text: &str, size: Area) -> Option<Self> {
        let (mut lines, mut hitboxes) = (text.lines(), Hitboxes::default());
        let (first, flags) = lines.next()?.split_once(' ')?;
        let (cells, flags) = (size + Point::of_sprite(first.parse().ok()?).cell(), hex::decode(flags).ok()?);
        if cells.within(CELLS) != cells || flags.len() != cells.pixels() as usize {
            return None;
        }
        for line in lines {
            read_hitbox_line(line.as_bytes(), &mut hitboxes).ok()?;
        }
        let boxes = cells.points().map(|cell| hitboxes[number_of(cell)].clone());
        Some(Self { cells, sprites: flags.into_iter().zip(boxes).collect() })
    }
}

impl Move {
    /// The number that a sprite has afterwards.
    fn of(self, sprite: u8) -> u8 {
        let cell = Point::of_sprite(sprite).cell();
        if self.from.contains(cell) { number_of(cell + self.to - self.from.corner()) } else { sprite }
    }

    /// Has the sprites that stayed where they were go on using the masks that moved.
    pub fn keep_masks(self, art: &mut Art) {
        let arrived = self.from + (self.to - self.from.corner());
        for sprite in CELLS.points().filter(|&cell| !arrived.contains(cell)).map(number_of) {
            art.hitboxes[sprite].mask = art.hitboxes[sprite].mask.map(|mask| self.of(mask));
        }
    }

    /// The tiles that show one of the sprites that moved. Tile 0 is no sprite, but a blank.
    pub fn tiles(self, map: &Grid) -> Vec<Point> {
        debug_assert!(map.layer == Layer::Map);
        map.bounds.points().filter(|&cell| map.get(cell) != 0 && self.of(map.get(cell)) != map.get(cell)).collect()
    }

    pub fn update(self, map: &mut Grid) {
        for cell in self.tiles(map) {
            map.set(cell, self.of(map.get(cell)));
        }
    }
}
