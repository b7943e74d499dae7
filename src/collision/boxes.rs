//! The box of each sprite: from the metadata, or else from its pixels.

use std::sync::{Arc, LazyLock};

use crate::spec::area::{Area, CELL, Flip, Point, SIDE};
use crate::spec::fix::Fix;
use crate::spec::hitbox::{Hitbox, Hitboxes, SpriteBoxes};
use crate::spec::memory::{self, SCREEN_SIZE};

/// The pixels of a sprite sheet, laid out as in memory.
#[derive(Clone, Copy)]
pub struct Sheet<'a>(pub &'a [u8; SCREEN_SIZE]);

impl Sheet<'_> {
    /// Whether there is a pixel here that is not colour 0.
    pub fn is_set(self, point: Point) -> bool {
        Area::WHOLE.contains(point) && memory::pixel(self.0, (point.y * SIDE + point.x) as usize) != 0
    }

    /// The bounds of a sprite's pixels, if it has any.
    pub fn bounds(self, sprite: u8, size: Point) -> Option<Hitbox> {
        let corner = Point::of_sprite(sprite);
        let set = Area::sized(Point::default(), size.x, size.y).points().filter(|&pixel| self.is_set(corner + pixel));
        let bounds = set.map(|pixel| Area::sized(pixel, 1, 1)).reduce(Area::joined)?;
        Some(Hitbox::from_pixels(bounds.left, bounds.top, bounds.right - 1, bounds.bottom - 1))
    }

    /// A cell's pixels as boxes, from the left. Each is a whole run down its columns, so that its top is a surface.
    fn pieces(self, sprite: u8) -> Box<[Area]> {
        let mut pieces: Vec<Area> = Vec::new();
        for x in 0..CELL {
            let column: [bool; CELL as usize] =
                std::array::from_fn(|y| self.is_set(Point::of_sprite(sprite) + Point::new(x, y as i32)));
            let mut top = 0;
            for run in column.chunk_by(bool::eq) {
                let area = Area::sized(Point::new(x, top), 1, run.len() as i32);
                top = area.bottom;
                match pieces.iter_mut().find(|piece| piece.right == x && piece.rows() == area.rows()) {
                    _ if !run[0] => {}
                    Some(piece) => piece.right += 1,
                    None => pieces.push(area),
                }
            }
        }
        pieces.into()
    }
}

/// Every sprite's boxes, for one run of a cart. Copies share them until one is changed, as each load of a state makes one.
#[derive(Clone, Debug)]
pub struct SheetBoxes {
    described: Arc<Hitboxes>,
    /// What each sprite collides with, worked out as the cart is loaded.
    bodies: Arc<[Option<Hitbox>; 256]>,
    /// Where each is solid as a tile.
    tiles: Arc<[Box<[Area]>; 256]>,
}

impl SheetBoxes {
    pub fn new(described: Hitboxes, sheet: Sheet) -> Self {
        let tiles = Arc::new(std::array::from_fn(|sprite| {
            let SpriteBoxes { body, mask, .. } = described[sprite as u8];
            mask.map_or_else(|| unmasked_tile(body), |mask| sheet.pieces(mask))
        }));
        let mut boxes = Self { described: Arc::new(described), bodies: Arc::new([None; _]), tiles };
        for sprite in 0..=u8::MAX {
            let body = boxes.described[sprite].body.or_else(|| sheet.bounds(sprite, boxes.size(sprite)));
            Arc::make_mut(&mut boxes.bodies)[usize::from(sprite)] = body;
        }
        boxes
    }

    /// A sprite's own box, or one of its named ones.
    #[inline]
    pub fn get(&self, sprite: u8, name: Option<&[u8]>) -> Option<Hitbox> {
        match name {
            None => self.bodies[usize::from(sprite)],
            Some(name) => self.described[sprite].named(name),
        }
    }

    pub fn set(&mut self, sprite: u8, name: Option<&[u8]>, hitbox: Hitbox) {
        match name {
            None => {
                Arc::make_mut(&mut self.described)[sprite].body = Some(hitbox);
                Arc::make_mut(&mut self.bodies)[usize::from(sprite)] = Some(hitbox);
                if self.described[sprite].mask.is_none() {
                    Arc::make_mut(&mut self.tiles)[usize::from(sprite)] = unmasked_tile(Some(hitbox));
                }
            }
            Some(name) => Arc::make_mut(&mut self.described)[sprite].set_named(name, hitbox),
        }
    }

    pub fn described(&self) -> &Hitboxes {
        &self.described
    }

    /// In pixels.
    #[inline]
    pub fn size(&self, sprite: u8) -> Point {
        let cells = self.described[sprite].size;
        Point::new(cells.width.into(), cells.height.into()).cell_corner()
    }

    /// Mirrors a box within the sprite's size.
    #[inline]
    pub fn flipped(&self, sprite: u8, mut hitbox: Hitbox, flip: Flip) -> Hitbox {
        if flip.x {
            let last = Fix::from_int(self.size(sprite).x - 1);
            (hitbox.x1, hitbox.x2) = (last - hitbox.x2, last - hitbox.x1);
        }
        if flip.y {
            let last = Fix::from_int(self.size(sprite).y - 1);
            (hitbox.y1, hitbox.y2) = (last - hitbox.y2, last - hitbox.y1);
        }
        hitbox
    }

    /// The boxes that a sprite is made of as a tile, from the corner of its cell. None is empty, and none overlap.
    #[inline]
    pub fn tile(&self, sprite: u8) -> &[Area] {
        &self.tiles[usize::from(sprite)]
    }
}

/// A tile fills its cell unless the metadata gives it a box, which is cut to the cell.
fn unmasked_tile(body: Option<Hitbox>) -> Box<[Area]> {
    let cell = Area::sized(Point::default(), CELL, CELL);
    let pixels = body.map_or(cell, |hitbox| super::body::pixels_of(hitbox).within(cell));
    if pixels.is_empty() { [].into() } else { [pixels].into() }
}

impl Default for SheetBoxes {
    fn default() -> Self {
        static BLANK: LazyLock<SheetBoxes> = LazyLock::new(|| SheetBoxes::new(Hitboxes::default(), Sheet(&[0; _])));
        BLANK.clone()
    }
}
