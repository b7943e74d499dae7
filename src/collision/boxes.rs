//! The box of each sprite: from the metadata, or else from its pixels.

use crate::spec::area::{Area, CELL, Flip, Point};
use crate::spec::fix::Fix;
use crate::spec::hitbox::{Hitbox, Hitboxes};
use crate::spec::memory::SCREEN_SIZE;

/// The pixels of a sprite sheet, laid out as in memory.
#[derive(Clone, Copy)]
pub struct Sheet<'a>(pub &'a [u8; SCREEN_SIZE]);

impl Sheet<'_> {
    /// Whether there is a pixel here that is not colour 0.
    pub fn is_set(self, point: Point) -> bool {
        Area::WHOLE.contains(point) && self.0[(point.y * 64 + point.x / 2) as usize] >> (point.x % 2 * 4) & 0xf != 0
    }

    /// The bounds of a sprite's pixels, if it has any.
    pub fn bounds(self, sprite: u8, size: Point) -> Option<Hitbox> {
        let corner = Point::of_sprite(sprite);
        let set = Area::sized(Point::default(), size.x, size.y).points().filter(|&pixel| self.is_set(corner + pixel));
        let bounds = set.map(|pixel| Area::sized(pixel, 1, 1)).reduce(Area::joined)?;
        Some(Hitbox::from_pixels(bounds.left, bounds.top, bounds.right - 1, bounds.bottom - 1))
    }
}

/// Every sprite's boxes, for one run of a cart.
#[derive(Clone, Debug)]
pub struct SheetBoxes {
    described: Hitboxes,
    /// What each sprite collides with, worked out as the cart is loaded.
    bodies: Box<[Option<Hitbox>; 256]>,
}

impl SheetBoxes {
    pub fn new(described: Hitboxes, sheet: Sheet) -> Self {
        let mut boxes = Self { described, bodies: Box::new([None; _]) };
        for sprite in 0..=u8::MAX {
            let body = boxes.described[sprite].body.or_else(|| sheet.bounds(sprite, boxes.size(sprite)));
            boxes.bodies[usize::from(sprite)] = body;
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
            None => (self.described[sprite].body, self.bodies[usize::from(sprite)]) = (Some(hitbox), Some(hitbox)),
            Some(name) => self.described[sprite].set_named(name, hitbox),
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

    /// A tile fills its cell unless the metadata gives it a box, which is cut to the cell.
    #[inline]
    pub fn tile(&self, sprite: u8) -> Area {
        let cell = Area::sized(Point::default(), CELL, CELL);
        self.described[sprite].body.map_or(cell, |hitbox| super::body::pixels_of(hitbox).within(cell))
    }
}

impl Default for SheetBoxes {
    fn default() -> Self {
        Self { described: Hitboxes::default(), bodies: Box::new([None; _]) }
    }
}
