//! One of a sprite's boxes: its body, or a named one.

use super::shapes;
use crate::cart::Art;
use crate::collision::Sheet;
use crate::spec::area::{Area, CELL, Point};
use crate::spec::hitbox::{Hitbox, MAX_NAMES_PER_SPRITE, SpriteBoxes};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Slot {
    #[default]
    Body,
    /// In P8SCII.
    Named(Vec<u8>),
}

impl Slot {
    pub fn all(boxes: &SpriteBoxes) -> Vec<Self> {
        [Self::Body].into_iter().chain(boxes.all_named().map(|(name, _)| Self::Named(name.to_vec()))).collect()
    }

    pub fn name(&self) -> &[u8] {
        match self {
            Self::Body => b"body",
            Self::Named(name) => name,
        }
    }

    /// What the metadata says.
    pub fn written(&self, boxes: &SpriteBoxes) -> Option<Area> {
        match self {
            Self::Body => boxes.body,
            Self::Named(name) => boxes.named(name),
        }
        .map(area_of)
    }

    /// What a game would get. A body that is not written is the bounds of the pixels, or for a tile its whole cell,
    /// unless it has a mask.
    pub fn effective(&self, art: &Art, sprite: u8) -> Option<Area> {
        let boxes = &art.hitboxes[sprite];
        self.written(boxes).or_else(|| match self {
            Self::Named(_) => None,
            Self::Body if boxes.mask.is_some() => None,
            Self::Body if shapes::is_tile(art, sprite) => Some(Area::sized(Point::default(), CELL, CELL)),
            Self::Body => pixel_bounds(art, sprite),
        })
    }

    pub fn set(&self, boxes: &mut SpriteBoxes, area: Option<Area>) -> Result<(), &'static str> {
        let edge = |at: i32| at.clamp(i16::MIN.into(), i16::MAX.into());
        let hitbox =
            area.map(|it| Hitbox::from_pixels(edge(it.left), edge(it.top), edge(it.right - 1), edge(it.bottom - 1)));
        let is_full = boxes.all_named().len() >= MAX_NAMES_PER_SPRITE;
        match (self, hitbox) {
            (Self::Body, _) => boxes.body = hitbox,
            (Self::Named(name), None) => boxes.remove_named(name),
            (Self::Named(name), _) if is_full && boxes.named(name).is_none() => return Err("no room for more boxes"),
            (Self::Named(name), Some(hitbox)) => boxes.set_named(name, hitbox),
        }
        Ok(())
    }
}

fn area_of(Hitbox { x1, y1, x2, y2 }: Hitbox) -> Area {
    Area::between(Point::new(x1.int(), y1.int()), Point::new(x2.int(), y2.int()))
}

/// The sprite's pixels, counted from its own corner.
pub fn extent(boxes: &SpriteBoxes) -> Area {
    let size = Point::new(boxes.size.width.into(), boxes.size.height.into()).cell_corner();
    Area::sized(Point::default(), size.x, size.y)
}

pub fn pixel_bounds(art: &Art, sprite: u8) -> Option<Area> {
    let extent = extent(&art.hitboxes[sprite]);
    Sheet(art.data.first_chunk()?).bounds(sprite, Point::new(extent.right, extent.bottom)).map(area_of)
}
