//! What a colour becomes on its way to the screen: draw palette, fill pattern and bit planes.

use super::Point;
use super::registers::{self, BIT_PLANES, DRAW_PALETTE, PATTERN, PATTERN_FLAGS, PEN, SECONDARY_PALETTE};
use crate::spec::memory::Ram;

/// A 1 in each of 16 pixels. Times a colour, it is 16 pixels of that colour.
pub const EVERY_PIXEL: u64 = 0x1111_1111_1111_1111;

/// The bits of [`PATTERN_FLAGS`].
const HOLES: u8 = 1;
const ON_SPRITES: u8 = 2;
const SECONDARY_FOR_SHAPES: u8 = 4;

/// Any of these bits makes a draw palette entry transparent. [palette/palt_drawing]
const TRANSPARENT: u8 = 0xf0;

/// Turns each of 8 bits into a pixel of all ones or all zeros.
#[inline]
pub fn spread(bits: u8) -> u32 {
    static SPREAD: [u32; 256] = {
        let (mut table, mut bits) = ([0; 256], 1);
        while bits < table.len() {
            table[bits] = table[bits >> 1] << 4 | ((bits as u32 & 1) * 0xf);
            bits += 1;
        }
        table
    };
    SPREAD[usize::from(bits)]
}

/// The planes of 0x5f5e: `new = old & !write | colour & write & read`. [palette/bitplanes]
#[derive(Clone, Copy)]
struct Planes {
    read: u8,
    write: u8,
}

impl Planes {
    fn of(ram: &Ram) -> Self {
        Self { read: ram[BIT_PLANES] >> 4, write: ram[BIT_PLANES] & 0xf }
    }
}

/// A tile of 4x4 pixels, in reading order from the low end: the bits to change, and what they become.
#[derive(Clone, Copy)]
pub struct Ink {
    colours: u64,
    mask: u64,
}

impl Ink {
    /// The pen, with the fill pattern. [palette/fillp_shapes, palette/fillp_secondary]
    #[inline(always)]
    pub fn pen(ram: &Ram) -> Self {
        if has_plain_pen(ram) { Self::plain(ram, drawn(ram, ram[PEN])) } else { Self::patterned_pen(ram) }
    }

    /// The pen's colour and mask for one pixel.
    #[inline(always)]
    pub fn pen_at(ram: &Ram, point: Point) -> (u8, u8) {
        if !has_plain_pen(ram) {
            return Self::patterned_pen(ram).at(point);
        }
        let planes = Planes::of(ram);
        (drawn(ram, ram[PEN]) & planes.read, planes.write)
    }

    #[inline(never)]
    fn patterned_pen(ram: &Ram) -> Self {
        let pen = ram[PEN];
        match ram[PATTERN_FLAGS] & SECONDARY_FOR_SHAPES {
            0 => Self::patterned(ram, drawn(ram, pen) | drawn(ram, pen >> 4) << 4),
            _ => Self::patterned(ram, ram[SECONDARY_PALETTE + usize::from(drawn(ram, pen))]),
        }
    }

    /// A background or an underline, whose pattern has 0 for its second colour. [text/large_cells]
    pub fn text_box(ram: &Ram, colour: u8) -> Self {
        Self::patterned(ram, drawn(ram, colour) | drawn(ram, 0) << 4)
    }

    /// The two colours of a byte, in the fill pattern.
    #[inline]
    fn patterned(ram: &Ram, pair: u8) -> Self {
        let (pattern, flags) = (u16::from_le_bytes(registers::read(ram, PATTERN)), ram[PATTERN_FLAGS]);
        if pattern == 0 {
            return Self::plain(ram, pair & 0xf);
        }
        let [first_half, second_half] = pattern.reverse_bits().to_le_bytes().map(spread).map(u64::from);
        let second = first_half | second_half << 32;
        let (a, b) = (Self::plain(ram, pair & 0xf), Self::plain(ram, pair >> 4));
        let holes = if flags & HOLES == 0 { 0 } else { second };
        Self { colours: a.colours & !second | b.colours & second, mask: a.mask & !holes }
    }

    /// Characters obey only the draw palette. [palette/bitplanes, palette/fillp_secondary]
    #[inline]
    pub fn text(ram: &Ram, colour: u8) -> Self {
        Self::raw(drawn(ram, colour))
    }

    /// A colour from 0 to 15 that no draw state changes.
    #[inline]
    pub fn raw(colour: u8) -> Self {
        Self { colours: u64::from(colour) * EVERY_PIXEL, mask: u64::MAX }
    }

    #[inline]
    fn plain(ram: &Ram, colour: u8) -> Self {
        let planes = Planes::of(ram);
        Self { colours: u64::from(colour & planes.read) * EVERY_PIXEL, mask: u64::from(planes.write) * EVERY_PIXEL }
    }

    /// The colour and mask of all its pixels, if they are alike.
    #[inline]
    pub fn as_solid(self) -> Option<(u8, u8)> {
        let is_solid = self.colours.rotate_left(4) == self.colours && self.mask.rotate_left(4) == self.mask;
        is_solid.then(|| self.at(Point::default()))
    }

    /// Whether all its rows are alike.
    #[inline]
    pub fn is_even(self) -> bool {
        self.colours.rotate_left(16) == self.colours && self.mask.rotate_left(16) == self.mask
    }

    /// Colours and mask for 16 pixels of row `y`, from a column that is a multiple of 4.
    #[inline]
    pub fn row(self, y: i32) -> (u64, u64) {
        let repeat = |tile: u64| (tile >> ((y & 3) * 16) & 0xffff) * 0x0001_0001_0001_0001;
        (repeat(self.colours), repeat(self.mask))
    }

    /// Colour and mask for one pixel.
    #[inline]
    pub fn at(self, point: Point) -> (u8, u8) {
        let shift = (point.y & 3) * 16 + (point.x & 3) * 4;
        ((self.colours >> shift) as u8 & 0xf, (self.mask >> shift) as u8 & 0xf)
    }
}

#[inline]
fn has_plain_pen(ram: &Ram) -> bool {
    registers::read(ram, PATTERN) == [0; 2] && ram[PATTERN_FLAGS] & SECONDARY_FOR_SHAPES == 0
}

fn drawn(ram: &Ram, colour: u8) -> u8 {
    ram[DRAW_PALETTE + usize::from(colour & 0xf)] & 0xf
}

/// The usual way to draw sprites, which needs no table: each colour as it is, but for one or none that is left out.
#[derive(Clone, Copy)]
pub struct PlainInk {
    /// That colour, in every pixel.
    clear: u64,
    /// All ones if none is left out.
    opaque: u64,
}

impl PlainInk {
    #[inline]
    pub fn of(ram: &Ram) -> Option<Self> {
        const UNCHANGED: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;
        let changes = u128::from_le_bytes(registers::read(ram, DRAW_PALETTE)) ^ UNCHANGED;
        let (colour, bit) = (changes.trailing_zeros() / 8, changes.trailing_zeros() % 8);
        let is_plain = changes == 0 || changes.is_power_of_two() && TRANSPARENT >> bit & 1 == 1;
        (is_plain && ram[BIT_PLANES] == 0xff && ram[PATTERN_FLAGS] & ON_SPRITES == 0).then(|| Self {
            clear: u64::from(colour % 16) * EVERY_PIXEL,
            opaque: if changes == 0 { u64::MAX } else { 0 },
        })
    }

    /// The mask for 16 pixels.
    #[inline(always)]
    pub fn mask(self, pixels: u64) -> u64 {
        let differences = pixels ^ self.clear | self.opaque;
        let any = differences | differences >> 2;
        ((any | any >> 1) & EVERY_PIXEL) * 0xf
    }
}

/// What each colour of the sheet is drawn as.
#[derive(Clone, Copy)]
pub struct SpriteInk {
    /// By colour, where the pattern is clear and where it is set: the new colour, and the mask in the high nibble.
    entries: [[u8; 16]; 2],
    /// In reading order from the low bit.
    pattern: u16,
}

impl SpriteInk {
    #[inline]
    pub fn of(ram: &Ram) -> Self {
        Self::with_palette(ram, registers::read(ram, DRAW_PALETTE))
    }

    /// `tline` knows one bit of transparency, and with a pattern it maps no colours. [map/tline_palette]
    #[inline]
    pub fn of_textured_line(ram: &Ram) -> Self {
        let palette = registers::read::<16>(ram, DRAW_PALETTE);
        let colours = if ram[PATTERN_FLAGS] & ON_SPRITES == 0 { palette } else { registers::DEFAULT_DRAW_PALETTE };
        Self::with_palette(ram, std::array::from_fn(|colour| palette[colour] & 0x10 | colours[colour] & 0xf))
    }

    #[inline]
    fn with_palette(ram: &Ram, palette: [u8; 16]) -> Self {
        let planes = Planes::of(ram);
        let entry =
            |from: u8, colour: u8| if from & TRANSPARENT == 0 { colour & planes.read | planes.write << 4 } else { 0 };
        let flags = ram[PATTERN_FLAGS];
        if flags & ON_SPRITES == 0 {
            let mut entries = palette;
            entries.iter_mut().for_each(|from| *from = entry(*from, *from));
            return Self { entries: [entries; 2], pattern: 0 };
        }
        let pair = |from: u8| ram[SECONDARY_PALETTE + usize::from(from & 0xf)];
        let clear = palette.map(|from| entry(from, pair(from)));
        let set = palette.map(|from| if flags & HOLES == 0 { entry(from, pair(from) >> 4) } else { 0 });
        Self { entries: [clear, set], pattern: u16::from_le_bytes(registers::read(ram, PATTERN)).reverse_bits() }
    }

    /// Colour and mask for one pixel.
    #[inline]
    pub fn at(&self, point: Point, colour: u8) -> (u8, u8) {
        let set = self.pattern >> ((point.y & 3) * 4 + (point.x & 3)) & 1;
        let entry = self.entries[usize::from(set)][usize::from(colour & 0xf)];
        (entry & 0xf, entry >> 4)
    }

    /// Colours and mask for 8 pixels that go right from `point`.
    #[inline(always)]
    pub fn strip(&self, point: Point, pixels: u32) -> (u32, u32) {
        let clear = look_up(&self.entries[0], pixels);
        if self.pattern == 0 {
            return clear;
        }
        let set = look_up(&self.entries[1], pixels);
        let row = (self.pattern >> ((point.y & 3) * 4) & 0xf) * 0x111;
        let is_set = spread((row >> (point.x & 3)) as u8);
        (clear.0 & !is_set | set.0 & is_set, clear.1 & !is_set | set.1 & is_set)
    }
}

#[inline]
fn look_up(entries: &[u8; 16], pixels: u32) -> (u32, u32) {
    const LOW_NIBBLES: u32 = 0x0f0f_0f0f;
    let entry = |pixels: u32, pair: u32| u32::from(entries[(pixels >> (8 * pair)) as usize & 0xf]) << (8 * pair);
    let entries_of = |pixels: u32| entry(pixels, 0) | entry(pixels, 1) | entry(pixels, 2) | entry(pixels, 3);
    // Much of a sprite is its background.
    let (even, odd) = match pixels {
        0 => (u32::from_le_bytes([entries[0]; 4]), u32::from_le_bytes([entries[0]; 4])),
        _ => (entries_of(pixels), entries_of(pixels >> 4)),
    };
    (even & LOW_NIBBLES | (odd & LOW_NIBBLES) << 4, even >> 4 & LOW_NIBBLES | odd & !LOW_NIBBLES)
}
