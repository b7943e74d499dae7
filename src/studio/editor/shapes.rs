//! The shapes that sprites have as tiles, as a game would meet them.

use super::ui::{Lens, Ui};
use crate::cart::Art;
use crate::collision::{Sheet, SheetBoxes};
use crate::spec::area::{Area, Point};
use crate::spec::memory::FLAGS;

pub fn of(art: &Art) -> SheetBoxes {
    SheetBoxes::new(art.hitboxes.clone(), Sheet(art.data.first_chunk().expect("the art starts with the sheet")))
}

pub fn flags(art: &Art, sprite: u8) -> u8 {
    art.data[FLAGS + usize::from(sprite)]
}

/// The map's functions see only tiles that have a flag, and a mask has no other use.
pub fn is_tile(art: &Art, sprite: u8) -> bool {
    flags(art, sprite) != 0 || art.hitboxes[sprite].mask.is_some()
}

/// Hatches a shape, and draws round its edge.
pub fn draw(ui: &mut Ui, lens: Lens, pieces: &[Area], colour: u8) {
    let is_inside = |point: Point| pieces.iter().any(|piece| piece.contains(lens.square_at(point)));
    for &piece in pieces {
        ui.canvas.paint(lens.shown(piece), |point| {
            let is_edge = !Area::sized(point, 1, 1).grown(1, 1).points().all(is_inside);
            (is_edge || (point.x + point.y) % 4 == 0).then_some(colour)
        });
    }
}

/// What gives a tile its shape.
pub fn caption(art: &Art, sprite: u8) -> String {
    let boxes = &art.hitboxes[sprite];
    match (boxes.mask, boxes.body) {
        (Some(mask), _) if mask == sprite => "as a tile: its own pixels".to_owned(),
        (Some(mask), _) => format!("as a tile: the pixels of sprite {mask}"),
        (None, Some(_)) => "as a tile: its box, cut to the cell".to_owned(),
        (None, None) => "as a tile: the whole cell".to_owned(),
    }
}
