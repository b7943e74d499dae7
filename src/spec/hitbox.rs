//! The hitbox table of a sprite sheet, as plain data.

use borsh::{BorshDeserialize, BorshSerialize};

use super::fix::Fix;
use super::stored::Possible;

pub const MAX_NAME_LENGTH: usize = 32;
pub const MAX_NAMES_PER_SPRITE: usize = 64;

/// A box in pixels from a sprite's top left corner, edges included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Hitbox {
    pub x1: Fix,
    pub y1: Fix,
    pub x2: Fix,
    pub y2: Fix,
}

impl Hitbox {
    pub const fn from_pixels(x1: i32, y1: i32, x2: i32, y2: i32) -> Self {
        Self { x1: Fix::from_int(x1), y1: Fix::from_int(y1), x2: Fix::from_int(x2), y2: Fix::from_int(y2) }
    }
}

/// The size of a sprite in cells of 8x8 pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Cells {
    pub width: u8,
    pub height: u8,
}

impl Cells {
    /// The whole sheet is this many cells each way.
    pub const MAX_SIDE: u8 = 16;
}

impl Default for Cells {
    fn default() -> Self {
        Self { width: 1, height: 1 }
    }
}

/// What the metadata says about one sprite.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct SpriteBoxes {
    /// With none, the box is the bounds of the sprite's pixels.
    pub body: Option<Hitbox>,
    pub size: Cells,
    /// The sprite whose pixels are this one's shape as a tile. It may be itself.
    pub mask: Option<u8>,
    /// By P8SCII name, sorted.
    named: Vec<(Box<[u8]>, Hitbox)>,
}

impl Possible for SpriteBoxes {
    fn is_possible(&self) -> bool {
        [self.size.width, self.size.height].iter().all(|side| (1..=Cells::MAX_SIDE).contains(side))
            && self.named.len() <= MAX_NAMES_PER_SPRITE
    }
}

impl SpriteBoxes {
    pub fn named(&self, name: &[u8]) -> Option<Hitbox> {
        self.position(name).ok().map(|index| self.named[index].1)
    }

    pub fn set_named(&mut self, name: &[u8], hitbox: Hitbox) {
        match self.position(name) {
            Ok(index) => self.named[index].1 = hitbox,
            Err(index) => self.named.insert(index, (name.into(), hitbox)),
        }
    }

    pub fn remove_named(&mut self, name: &[u8]) {
        self.named.retain(|(other, _)| **other != *name);
    }

    /// The named boxes, in the order of their names.
    pub fn all_named(&self) -> impl ExactSizeIterator<Item = (&[u8], Hitbox)> {
        self.named.iter().map(|(name, hitbox)| (&**name, *hitbox))
    }

    fn position(&self, name: &[u8]) -> Result<usize, usize> {
        self.named.binary_search_by(|(other, _)| (**other).cmp(name))
    }
}

/// The boxes of all 256 sprites: `hitboxes[sprite]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hitboxes(Box<[SpriteBoxes; 256]>);

impl Hitboxes {
    /// The sprites that the metadata says anything about.
    pub fn described(&self) -> impl Iterator<Item = (u8, &SpriteBoxes)> {
        (0..=u8::MAX).zip(self.0.iter()).filter(|(_, boxes)| **boxes != SpriteBoxes::default())
    }

    pub fn is_empty(&self) -> bool {
        self.described().next().is_none()
    }
}

impl Default for Hitboxes {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| SpriteBoxes::default())))
    }
}

impl std::ops::Index<u8> for Hitboxes {
    type Output = SpriteBoxes;
    fn index(&self, sprite: u8) -> &SpriteBoxes {
        &self.0[usize::from(sprite)]
    }
}

impl std::ops::IndexMut<u8> for Hitboxes {
    fn index_mut(&mut self, sprite: u8) -> &mut SpriteBoxes {
        &mut self.0[usize::from(sprite)]
    }
}
