//! The attributes of one `print`, and the characters that they and the font give.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::glyph::Glyph;
use crate::machine::video::Point;
use crate::machine::video::font::{CELL_HEIGHT, CELL_WIDTH, FIRST_GLYPH, FIRST_WIDE_GLYPH, GLYPHS};
use crate::machine::video::registers::{self, Chipset, PRINT_DEFAULTS};
use crate::spec::memory::{CUSTOM_FONT, Ram};
use crate::spec::stored::possible;

const DEFAULT_TAB_WIDTH: i32 = 16;
/// What a font or a code can give a size as, with room to spare.
pub const SIZES: Range<i32> = -1024..1024;

/// The bytes at the start of a custom font.
const FONT_FLAGS: usize = CUSTOM_FONT + 5;
const FONT_TAB_WIDTH: usize = CUSTOM_FONT + 6;
const FONT_ADJUSTMENTS: usize = CUSTOM_FONT + 8;
/// The bits of [`FONT_FLAGS`].
const ADJUSTS_SIZES: u8 = 1;
const TABS_FROM_HOME: u8 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Outline {
    pub colour: u8,
    /// The character itself is left out.
    pub hollow: bool,
    /// A bit for each of the 8 neighbours, in reading order.
    pub neighbours: u8,
}

/// How characters are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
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

/// A font's sizes in pixels, before scaling, which codes may change.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Metrics {
    pub width: i32,
    pub wide_width: i32,
    pub height: i32,
    /// From the cursor to a character's corner.
    pub offset: Point,
}

possible!(Metrics { width: SIZES, wide_width: SIZES, height: SIZES, offset });

impl Metrics {
    fn of_font(ram: &Ram, custom: bool) -> Self {
        let built_in = [CELL_WIDTH, 2 * CELL_WIDTH, CELL_HEIGHT, 0, 0];
        let [width, wide_width, height, x, y] =
            if custom { registers::read(ram, CUSTOM_FONT).map(i32::from) } else { built_in };
        Self { width, wide_width, height, offset: Point::new(x, y) }
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Style {
    pub effects: Effects,
    pub padded: bool,
    pub metrics: Metrics,
    pub tab_width: i32,
    custom_font: bool,
}

possible!(Style { metrics, tab_width: SIZES });

impl Style {
    /// What every `print` starts with. [text/default_attributes]
    #[inline]
    pub fn initial(ram: &Ram) -> Self {
        // The last three bytes have a second use. [text/shared_registers]
        let flags = ram[PRINT_DEFAULTS];
        let [size, wide_size, offset] =
            if Chipset::OutsideValues.is_on(ram) { [0; 3] } else { registers::read(ram, PRINT_DEFAULTS + 1) };
        let flag = |bit: u8| flags & 1 != 0 && flags & bit != 0;
        let given_or = |nibble: u8, usual: i32| if nibble == 0 { usual } else { nibble.into() };
        let font = Metrics::of_font(ram, flag(0x80));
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
            metrics: Metrics {
                width: given_or(size & 0xf, font.width),
                wide_width: given_or(wide_size & 0xf, font.wide_width),
                height: given_or(size >> 4, font.height),
                offset: Point::new(given_or(offset & 0xf, font.offset.x), given_or(offset >> 4, font.offset.y)),
            },
            tab_width: 4 + 4 * given_or(wide_size >> 4, DEFAULT_TAB_WIDTH / 4 - 1),
            custom_font: flag(0x80),
        }
    }

    /// A font brings its own metrics. [text/font_switching]
    pub fn set_font(&mut self, ram: &Ram, custom: bool) {
        (self.custom_font, self.metrics) = (custom, Metrics::of_font(ram, custom));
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

    pub fn has_custom_font(&self) -> bool {
        self.custom_font
    }

    #[inline]
    pub fn glyph(&self, ram: &Ram, character: u8) -> Glyph {
        let glyph = self.built_in_glyph(character);
        if self.custom_font { customise(glyph, ram, character) } else { glyph }
    }

    #[inline]
    pub fn built_in_glyph(&self, character: u8) -> Glyph {
        let Metrics { width, wide_width, height, offset } = self.metrics;
        let width = if character < FIRST_WIDE_GLYPH { width } else { wide_width };
        Glyph { bitmap: GLYPHS[usize::from(character)], width, height, offset, padded: self.padded }
    }

    /// The first tab stop after `x`. Left of 0, the division rounds the wrong way. [text/tabs]
    pub fn next_tab_stop(&self, ram: &Ram, x: i32, home_x: i32) -> i32 {
        let font_width = (self.custom_font && ram[FONT_TAB_WIDTH] != 0).then_some(ram[FONT_TAB_WIDTH].into());
        let width = font_width.unwrap_or(if self.tab_width > 0 { self.tab_width } else { DEFAULT_TAB_WIDTH });
        let origin = if self.custom_font && ram[FONT_FLAGS] & TABS_FROM_HOME != 0 { home_x } else { 0 };
        origin + (x - origin + width) / width * width
    }
}

/// [text/custom_font, text/custom_font_widths]
fn customise(mut glyph: Glyph, ram: &Ram, character: u8) -> Glyph {
    glyph.bitmap = registers::read(ram, CUSTOM_FONT + usize::from(character) * 8);
    if ram[FONT_FLAGS] & ADJUSTS_SIZES != 0
        && let Some(index) = character.checked_sub(FIRST_GLYPH)
    {
        let nibble = i32::from(ram[FONT_ADJUSTMENTS + usize::from(index / 2)] >> (index % 2 * 4));
        glyph.width += (nibble & 3) - (nibble & 4);
        glyph.offset.y -= nibble >> 3 & 1;
    }
    glyph
}
