//! The attributes of one `print`, and the characters that they and the font give.

use super::glyph::Glyph;
use crate::machine::video::Point;
use crate::machine::video::font::{CELL_HEIGHT, CELL_WIDTH, FIRST_GLYPH, FIRST_WIDE_GLYPH, GLYPHS};
use crate::machine::video::registers::{self, PRINT_DEFAULTS};
use crate::spec::memory::{CUSTOM_FONT, Ram};

const DEFAULT_TAB_WIDTH: i32 = 16;

/// The bytes at the start of a custom font.
const FONT_FLAGS: usize = CUSTOM_FONT + 5;
const FONT_TAB_WIDTH: usize = CUSTOM_FONT + 6;
const FONT_ADJUSTMENTS: usize = CUSTOM_FONT + 8;
/// The bits of [`FONT_FLAGS`].
const ADJUSTS_SIZES: u8 = 1;
const TABS_FROM_HOME: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineColour {
    Fixed(u8),
    Pen,
    /// The pen's, and the character itself is left out.
    Hollow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline {
    pub colour: OutlineColour,
    /// A bit for each of the 8 neighbours, in reading order.
    pub neighbours: u8,
}

/// How characters are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub wide: bool,
    pub tall: bool,
    pub stripey: bool,
    pub pinball: bool,
    pub inverted: bool,
    pub background: bool,
    pub underlined: bool,
    pub outline: Option<Outline>,
}

impl Effects {
    pub fn scale(self) -> Point {
        Point::new(1 + i32::from(self.wide || self.pinball), 1 + i32::from(self.tall || self.pinball))
    }
}

#[derive(Clone, Debug)]
pub struct Style {
    pub effects: Effects,
    pub padded: bool,
    pub custom_font: bool,
    /// Sizes that override the font's.
    pub width: Option<i32>,
    pub wide_width: Option<i32>,
    pub height: Option<i32>,
    pub tab_width: Option<i32>,
    offset: Point,
}

impl Style {
    /// What every `print` starts with. [text/default_attributes]
    #[inline]
    pub fn initial(ram: &Ram) -> Self {
        let [flags, size, wide_size, offset] = registers::read(ram, PRINT_DEFAULTS);
        let flag = |bit: u8| flags & 1 != 0 && flags & bit != 0;
        let given = |nibble: u8| (nibble != 0).then_some(i32::from(nibble));
        Self {
            effects: Effects {
                wide: flag(0x04),
                tall: flag(0x08),
                background: flag(0x10),
                inverted: flag(0x20),
                stripey: flag(0x40),
                ..Effects::default()
            },
            padded: flags & 1 == 0 || flag(0x02),
            custom_font: flag(0x80),
            width: given(size & 0xf),
            wide_width: given(wide_size & 0xf),
            height: given(size >> 4),
            tab_width: given(wide_size >> 4).map(|stop| 4 + 4 * stop),
            offset: Point::new(i32::from(offset & 0xf), i32::from(offset >> 4)),
        }
    }

    pub fn set_mode(&mut self, letter: u8, on: bool) {
        let effects = &mut self.effects;
        match letter {
            b'w' => effects.wide = on,
            b't' => effects.tall = on,
            b'=' => effects.stripey = on,
            b'p' => effects.pinball = on,
            b'i' => effects.inverted = on,
            b'#' => effects.background = on,
            b'u' => effects.underlined = on,
            b'b' => self.padded = on,
            b'o' => effects.outline = None,
            _ => {}
        }
    }

    /// The width of a narrow character, before scaling.
    #[inline]
    pub fn cell_width(&self, ram: &Ram) -> i32 {
        self.width.unwrap_or(if self.custom_font { ram[CUSTOM_FONT].into() } else { CELL_WIDTH })
    }

    #[inline]
    pub fn cell_height(&self, ram: &Ram) -> i32 {
        self.height.unwrap_or(if self.custom_font { ram[CUSTOM_FONT + 2].into() } else { CELL_HEIGHT })
    }

    #[inline]
    pub fn glyph(&self, ram: &Ram, character: u8) -> Glyph {
        let width = match character {
            ..FIRST_WIDE_GLYPH => self.cell_width(ram),
            _ => self.wide_width.unwrap_or(if self.custom_font { ram[CUSTOM_FONT + 1].into() } else { 2 * CELL_WIDTH }),
        };
        let (height, offset, padded) = (self.cell_height(ram), self.offset, self.padded);
        let glyph = Glyph { bitmap: GLYPHS[usize::from(character)], width, height, offset, padded };
        if self.custom_font { customise(glyph, ram, character) } else { glyph }
    }

    /// The first tab stop after `x`. Left of 0, the division rounds the wrong way. [text/tabs]
    pub fn next_tab_stop(&self, ram: &Ram, x: i32, home_x: i32) -> i32 {
        let font_width = (self.custom_font && ram[FONT_TAB_WIDTH] != 0).then_some(ram[FONT_TAB_WIDTH].into());
        let width = font_width.or(self.tab_width).filter(|&width| width > 0).unwrap_or(DEFAULT_TAB_WIDTH);
        let origin = if self.custom_font && ram[FONT_FLAGS] & TABS_FROM_HOME != 0 { home_x } else { 0 };
        origin + (x - origin + width) / width * width
    }
}

/// [text/custom_font, text/custom_font_widths]
fn customise(mut glyph: Glyph, ram: &Ram, character: u8) -> Glyph {
    glyph.bitmap = registers::read(ram, CUSTOM_FONT + usize::from(character) * 8);
    glyph.offset = Point::new(ram[CUSTOM_FONT + 3].into(), ram[CUSTOM_FONT + 4].into());
    if ram[FONT_FLAGS] & ADJUSTS_SIZES != 0
        && let Some(index) = character.checked_sub(FIRST_GLYPH)
    {
        let nibble = i32::from(ram[FONT_ADJUSTMENTS + usize::from(index / 2)] >> (index % 2 * 4));
        glyph.width += (nibble & 3) - (nibble & 4);
        glyph.offset.y -= nibble >> 3 & 1;
    }
    glyph
}
