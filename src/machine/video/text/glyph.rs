//! Drawing one character, with its effects.

use super::style::{Effects, OutlineColour};
use crate::machine::video::canvas::Canvas;
use crate::machine::video::font::Bitmap;
use crate::machine::video::ink::Ink;
use crate::machine::video::{Area, Cycles, Point, REJECTED, cost, state};
use crate::spec::memory::Ram;

/// Pixels of a character's box for every two cycles.
const TEXT_RATE: u32 = 2;

/// Rows of bits, the low one on the left: a padded character at double size, and a margin for its outline.
type Layer = [u32; 20];

/// A character as the font gives it.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub bitmap: Bitmap,
    /// The cell, which crops the bitmap and moves the cursor.
    pub width: i32,
    pub height: i32,
    pub offset: Point,
    /// Whether its box has one more pixel on the left and top.
    pub padded: bool,
}

#[derive(Clone, Copy)]
pub struct Colours {
    pub foreground: u8,
    pub background: u8,
}

impl Glyph {
    /// Draws with the cursor at `position` on the screen. The cost goes by the whole box, if any of it shows.
    #[inline]
    pub fn draw(&self, ram: &mut Ram, position: Point, effects: Effects, colours: Colours) -> Cycles {
        let (size, scale) = (self.drawn_size(), effects.scale());
        let cell = Area::sized(position + self.offset, size.x * scale.x, size.y * scale.y);
        let padding = if self.padded { scale } else { Point::default() };
        let bounds = Area { left: cell.left - padding.x, top: cell.top - padding.y, ..cell };
        let clip = state::visible(ram);
        if bounds.left >= clip.right
            || bounds.top >= clip.bottom
            || bounds.right < clip.left
            || bounds.bottom < clip.top
        {
            return REJECTED;
        }
        let rows = self.bitmap.map(|row| row & (0xff_u32 >> (8 - size.x)) as u8);
        let rows = &rows[..size.y as usize];
        let ink = Ink::for_text(ram, colours.foreground);
        let mut pixels = bounds.pixels();
        if effects == Effects::default() {
            Canvas::new(ram).stencil(cell.corner(), rows, ink);
        } else {
            pixels += draw_with_effects(ram, &enlarge(rows, padding, effects), bounds, effects, colours);
            if effects.underlined {
                // It does not grow in wide mode. [text/underline]
                Canvas::new(ram)
                    .fill(Area::sized(Point::new(bounds.left, bounds.bottom), size.x + i32::from(self.padded), 1), ink);
            }
        }
        cost(pixels, TEXT_RATE).max(REJECTED)
    }

    fn drawn_size(&self) -> Point {
        Point::new(self.width.clamp(0, 8), self.height.clamp(0, 8))
    }
}

/// Scales a bitmap and sets it in from the layer's margin by `padding`. [text/wide_and_tall]
fn enlarge(rows: &[u8], padding: Point, effects: Effects) -> Layer {
    let (scale, stripey) = (effects.scale(), effects.stripey || effects.pinball);
    let doubled_pixel = if stripey { 0b10 } else { 0b11 };
    let mut layer = Layer::default();
    for (&row, copies) in rows.iter().zip(layer[1 + padding.y as usize..].chunks_exact_mut(scale.y as usize)) {
        let row = u32::from(row);
        let row = if scale.x == 1 { row } else { (0..8).map(|x| ((row >> x & 1) * doubled_pixel) << (2 * x)).sum() };
        copies[..if stripey { 1 } else { scale.y as usize }].fill(row << (1 + padding.x));
    }
    layer
}

/// Background, then outline, then the character. Gives the pixels to pay for beyond its box.
fn draw_with_effects(ram: &mut Ram, shape: &Layer, bounds: Area, effects: Effects, colours: Colours) -> u32 {
    let with_margin = bounds.grown(1, 1);
    let mut paint = |layer: &Layer, colour: u8| {
        let ink = Ink::for_text(ram, colour);
        Canvas::new(ram).stencil(with_margin.corner(), &layer[..with_margin.height() as usize], ink);
    };
    let mut whole_box = Layer::default();
    whole_box[1..=bounds.height() as usize].fill(((1 << bounds.width()) - 1) << 1);
    let shape = if effects.inverted { without(&whole_box, shape) } else { *shape };
    if effects.background {
        paint(&without(&whole_box, &shape), colours.background);
    }
    let Some(outline) = effects.outline.filter(|outline| outline.neighbours != 0) else {
        paint(&shape, colours.foreground);
        return 0;
    };
    let around = without(&spread_to(&shape, outline.neighbours), &shape);
    paint(&around, if let OutlineColour::Fixed(colour) = outline.colour { colour } else { colours.foreground });
    if outline.colour != OutlineColour::Hollow {
        paint(&shape, colours.foreground);
    }
    with_margin.pixels()
}

fn without(layer: &Layer, hole: &Layer) -> Layer {
    std::array::from_fn(|y| layer[y] & !hole[y])
}

/// The pixels that are a chosen neighbour of one in `shape`. [text/outline]
fn spread_to(shape: &Layer, neighbours: u8) -> Layer {
    const OFFSETS: [(u32, usize); 8] = [(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2)];
    let mut spread = Layer::default();
    for (bit, (x, y)) in OFFSETS.into_iter().enumerate() {
        if neighbours >> bit & 1 != 0 {
            for (row, source) in spread[y..].iter_mut().zip(&shape[1..]) {
                *row |= source >> 1 << x;
            }
        }
    }
    spread
}
