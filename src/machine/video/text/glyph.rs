//! Drawing one character, with its effects.

use super::style::Effects;
use crate::machine::video::canvas::Canvas;
use crate::machine::video::font::Bitmap;
use crate::machine::video::ink::Ink;
use crate::machine::video::{Area, Cycles, Pixels, Point, REJECTED, cost, state};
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
    pub fn draw(&self, ram: &mut Ram, pixels: Pixels, position: Point, effects: Effects, colours: Colours) -> Cycles {
        // Whole pictures are printed as one-off characters on coloured boxes, so those are spared the work of the effects.
        if (Effects { background: false, ..effects }) == Effects::default() {
            let ink = Ink::text(ram, colours.foreground);
            let background = effects.background.then(|| Ink::text_box(ram, colours.background));
            let mut canvas = Canvas::new(ram, pixels);
            if let Some(background) = background {
                let padding = i32::from(self.padded);
                let corner = position + self.offset - Point::new(padding, padding);
                canvas.fill(Area::sized(corner, self.width + padding, self.height + padding), background);
            }
            return self.draw_plainly(&mut canvas, position, ink);
        }
        let (size, scale) = (self.drawn_size(), effects.scale());
        let cell = Area::sized(position + self.offset, size.x * scale.x, size.y * scale.y);
        let padding = if self.padded { scale } else { Point::default() };
        let bounds = Area { left: cell.left - padding.x, top: cell.top - padding.y, ..cell };
        cost(self.draw_with_effects(ram, pixels, bounds, padding, effects, colours), TEXT_RATE).max(REJECTED)
    }

    /// [`Self::draw`] with no effects.
    #[inline(always)]
    pub fn draw_plainly(&self, canvas: &mut Canvas, position: Point, ink: Ink) -> Cycles {
        let (size, padding) = (self.drawn_size(), i32::from(self.padded));
        let cell = Area::sized(position + self.offset, size.x, size.y);
        let bounds = Area { left: cell.left - padding, top: cell.top - padding, ..cell };
        if !is_near(bounds, canvas.clip) {
            return REJECTED;
        }
        canvas.stamp(cell, self.cropped(size.x), ink);
        cost(bounds.pixels(), TEXT_RATE).max(REJECTED)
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
        pixels: Pixels,
        bounds: Area,
        padding: Point,
        effects: Effects,
        colours: Colours,
    ) -> u32 {
        let outline = effects.outline.unwrap_or_default();
        let is_outlined = outline.neighbours != 0;
        let (is_filled, with_margin) = (!(is_outlined && outline.hollow), bounds.grown(1, 1));
        let paid_for =
            |is_drawn: bool, area: Area| if is_drawn && is_near(area, state::visible(ram)) { area.pixels() } else { 0 };
        let spent = paid_for(is_outlined, with_margin) + paid_for(is_filled, bounds);
        if pixels == Pixels::Counted {
            return spent;
        }
        let (foreground, outline_ink) = (Ink::text(ram, colours.foreground), Ink::text(ram, outline.colour));
        let background = effects.background.then(|| Ink::text_box(ram, colours.background));
        let underline = effects.underlined.then(|| Ink::text_box(ram, colours.foreground));
        let (mut canvas, scale) = (Canvas::new(ram, pixels), effects.scale());
        if let Some(ink) = background {
            let (width, height) = (self.width * scale.x + padding.x, self.height * scale.y + padding.y);
            canvas.fill(Area::sized(bounds.corner(), width, height), ink);
        }
        if spent > 0 && (effects.inverted || self.bitmap != Bitmap::default()) {
            let (corner, height) = (with_margin.corner(), with_margin.height() as usize);
            // The bitmap's columns beyond the cell are not drawn, but are outlined.
            let mut shape = self.enlarged(padding, effects);
            if effects.inverted {
                let whole_row = ((1 << bounds.width()) - 1) << 1;
                shape[1..=bounds.height() as usize].iter_mut().for_each(|row| *row ^= whole_row);
            }
            if is_outlined {
                let rim = without(&spread_to(&shape, outline.neighbours), &shape);
                canvas.stencil(corner, with_margin.width(), &rim[..height], outline_ink);
            }
            if is_filled {
                canvas.stencil(corner, bounds.width() + 1, &shape[..height], foreground);
            }
        }
        if let Some(ink) = underline {
            // It does not grow in wide mode, nor shrink without padding. [text/underline, text/underline_width]
            canvas.fill(Area::sized(Point::new(bounds.left, bounds.bottom), self.width + 1, 1), ink);
        }
        spent
    }

    /// The bitmap, scaled and set in from the layer's margin by `padding`. [text/wide_and_tall]
    fn enlarged(&self, padding: Point, effects: Effects) -> Layer {
        let scale = effects.scale();
        let doubled_pixel = if effects.pinball || effects.stripey && !effects.tall { 0b10 } else { 0b11 };
        let copies = if effects.pinball || effects.stripey { 1 } else { scale.y as usize };
        let mut layer = Layer::default();
        let rows = self.bitmap[..self.drawn_size().y as usize].iter().map(|&row| u32::from(row));
        for (row, scaled) in rows.zip(layer[1 + padding.y as usize..].chunks_exact_mut(scale.y as usize)) {
            let row = if scale.x == 1 { row } else { spaced_out(row) * doubled_pixel };
            scaled[..copies].fill(row << (1 + padding.x));
        }
        layer
    }
}

/// Moves each of 8 bits to twice its place.
fn spaced_out(bits: u32) -> u32 {
    let nibbles = (bits | bits << 4) & 0x0f0f;
    let pairs = (nibbles | nibbles << 2) & 0x3333;
    (pairs | pairs << 1) & 0x5555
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
