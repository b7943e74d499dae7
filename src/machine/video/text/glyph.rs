//! Drawing one character, with its effects.

use super::style::Effects;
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
        let pixels = if effects == Effects::default() {
            if !is_near(bounds, state::visible(ram)) {
                return REJECTED;
            }
            let (rows, ink) = (self.cropped(size.x), Ink::text(ram, colours.foreground));
            Canvas::new(ram).stencil(cell.corner(), &rows[..size.y as usize], ink);
            bounds.pixels()
        } else {
            self.draw_with_effects(ram, bounds, padding, effects, colours)
        };
        cost(pixels, TEXT_RATE).max(REJECTED)
    }

    fn cropped(&self, width: i32) -> Bitmap {
        (u64::from_le_bytes(self.bitmap) & ((0xff >> (8 - width)) * 0x0101_0101_0101_0101)).to_le_bytes()
    }

    fn drawn_size(&self) -> Point {
        Point::new(self.width.clamp(0, 8), self.height.clamp(0, 8))
    }

    /// Background, outline, the character, then its underline. Gives the pixels to pay for.
    /// [text/large_cells]
    fn draw_with_effects(
        &self,
        ram: &mut Ram,
        bounds: Area,
        padding: Point,
        effects: Effects,
        colours: Colours,
    ) -> u32 {
        let outline = effects.outline.unwrap_or_default();
        let is_outlined = outline.neighbours != 0;
        let (foreground, outline_ink) = (Ink::text(ram, colours.foreground), Ink::text(ram, outline.colour));
        let (background, underline) = (Ink::text_box(ram, colours.background), Ink::text_box(ram, colours.foreground));
        let (mut canvas, scale) = (Canvas::new(ram), effects.scale());
        if effects.background {
            canvas.fill(
                Area::sized(bounds.corner(), self.width * scale.x + padding.x, self.height * scale.y + padding.y),
                background,
            );
        }

        let (with_margin, clip) = (bounds.grown(1, 1), canvas.clip);
        let paid_for = |area: Area| if is_near(area, clip) { area.pixels() } else { 0 };
        let mut paint = |layer: Layer, width: i32, ink: Ink| {
            canvas.stencil(
                with_margin.corner(),
                &layer.map(|row| row & ((1 << width) - 1))[..with_margin.height() as usize],
                ink,
            );
        };
        // The bitmap's columns beyond the cell are not drawn, but are outlined.
        let mut shape = self.enlarged(padding, effects);
        if effects.inverted {
            let whole_row = ((1 << bounds.width()) - 1) << 1;
            shape[1..=bounds.height() as usize].iter_mut().for_each(|row| *row ^= whole_row);
        }
        let mut pixels = 0;
        if is_outlined {
            pixels += paid_for(with_margin);
            paint(without(&spread_to(&shape, outline.neighbours), &shape), with_margin.width(), outline_ink);
        }
        if !(is_outlined && outline.hollow) {
            pixels += paid_for(bounds);
            paint(shape, bounds.width() + 1, foreground);
        }
        if effects.underlined {
            // It does not grow in wide mode. [text/underline]
            canvas.fill(
                Area::sized(Point::new(bounds.left, bounds.bottom), self.width + i32::from(self.padded), 1),
                underline,
            );
        }
        pixels
    }

    /// The bitmap, scaled and set in from the layer's margin by `padding`. [text/wide_and_tall]
    fn enlarged(&self, padding: Point, effects: Effects) -> Layer {
        let scale = effects.scale();
        let doubled_pixel = if effects.pinball || effects.stripey && !effects.tall { 0b10 } else { 0b11 };
        let copies = if effects.pinball || effects.stripey { 1 } else { scale.y as usize };
        let mut layer = Layer::default();
        let rows = self.bitmap[..self.drawn_size().y as usize].iter().map(|&row| u32::from(row));
        for (row, scaled) in rows.zip(layer[1 + padding.y as usize..].chunks_exact_mut(scale.y as usize)) {
            let row =
                if scale.x == 1 { row } else { (0..8).map(|x| ((row >> x & 1) * doubled_pixel) << (2 * x)).sum() };
            scaled[..copies].fill(row << (1 + padding.x));
        }
        layer
    }
}

/// Whether PICO-8 goes to the trouble of drawing a box. On the left and top, it is a pixel too careful.
fn is_near(area: Area, clip: Area) -> bool {
    area.left < clip.right && area.top < clip.bottom && area.right >= clip.left && area.bottom >= clip.top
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
