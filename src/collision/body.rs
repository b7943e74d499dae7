//! An object's place and box, and the rule that says whether two collide.

use super::boxes::Sheet;
use crate::spec::area::{Area, Flip, Point};
use crate::spec::fix::Fix;
use crate::spec::hitbox::Hitbox;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Plain 16.16 arithmetic, as the usual Lua function does it.
    #[default]
    Plain,
    /// Positions are floored first, as `spr` does.
    Screen,
    /// Both sprites must also have a pixel on one spot inside both boxes.
    Pixel,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Screen, Self::Pixel];
}

/// The sprite that an object is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Art {
    pub sprite: u8,
    /// In pixels.
    pub size: Point,
    pub flip: Flip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    pub x: Fix,
    pub y: Fix,
    pub hitbox: Hitbox,
    /// Only [`Mode::Pixel`] looks at it. With none, the body fills its box.
    pub art: Option<Art>,
}

impl Body {
    /// The box in world coordinates. Like a cart's own sums, these wrap at the ends of the number range.
    #[inline]
    pub fn bounds(&self, mode: Mode) -> Hitbox {
        let (x, y) = if mode == Mode::Plain { (self.x, self.y) } else { (self.x.floor(), self.y.floor()) };
        let Hitbox { x1, y1, x2, y2 } = self.hitbox;
        Hitbox { x1: x + x1, y1: y + y1, x2: x + x2, y2: y + y2 }
    }

    pub fn position(&self) -> Point {
        Point::new(self.x.int(), self.y.int())
    }

    /// The pixels that the box covers, which is what the map, movement and rays go by.
    #[inline]
    pub fn pixels(&self) -> Area {
        pixels_of(self.hitbox) + self.position()
    }

    /// The rule, for the boxes alone.
    #[inline]
    pub fn overlaps(&self, other: &Self, mode: Mode) -> bool {
        overlap(self.bounds(mode), other.bounds(mode))
    }

    #[inline]
    pub fn hits(&self, other: &Self, mode: Mode, sheet: Sheet) -> bool {
        self.overlaps(other, mode) && (mode != Mode::Pixel || self.shares_a_pixel(other, sheet))
    }

    /// Where both bodies may have a pixel. If either has a sprite, it is no larger than the sheet.
    pub fn common_pixels(&self, other: &Self) -> Area {
        self.drawn_pixels().within(other.drawn_pixels())
    }

    fn shares_a_pixel(&self, other: &Self, sheet: Sheet) -> bool {
        let common = self.common_pixels(other);
        !common.is_empty() && common.points().any(|pixel| self.covers(pixel, sheet) && other.covers(pixel, sheet))
    }

    fn drawn_pixels(&self) -> Area {
        let pixels = self.pixels();
        self.art.map_or(pixels, |art| pixels.within(Area::sized(self.position(), art.size.x, art.size.y)))
    }

    fn covers(&self, pixel: Point, sheet: Sheet) -> bool {
        self.art.is_none_or(|Art { sprite, size, flip }| {
            let Point { x, y } = pixel - self.position();
            let mirrored = Point::new(if flip.x { size.x - 1 - x } else { x }, if flip.y { size.y - 1 - y } else { y });
            sheet.is_set(Point::of_sprite(sprite) + mirrored)
        })
    }
}

/// Two boxes collide unless one is wholly below the other, or wholly to its right.
#[inline]
pub(super) fn overlap(a: Hitbox, b: Hitbox) -> bool {
    !(a.y1 > b.y2 || b.y1 > a.y2 || a.x1 > b.x2 || b.x1 > a.x2)
}

#[inline]
pub(super) fn pixels_of(hitbox: Hitbox) -> Area {
    Area { left: hitbox.x1.int(), top: hitbox.y1.int(), right: hitbox.x2.int() + 1, bottom: hitbox.y2.int() + 1 }
}
