//! From screen memory to the picture that is shown: display palettes and screen modes.

use std::cell::{Cell, OnceCell};

use super::PITCH;
use super::mapping::screen_address;
use super::registers::{self, DISPLAY_PALETTE, SCANLINE_BITS, SCANLINE_MODE, SCREEN_MODE, SECONDARY_PALETTE};
use crate::spec::memory::{DRAW_STATE, GPIO, RAM_SIZE, Ram, SCREEN, SCREEN_SIZE, SHEET};
use crate::spec::palette::index_of;

const SIDE: usize = super::SIDE as usize;

/// Indices into [`crate::spec::palette::RGB`], by rows.
pub type Picture = [u8; SIDE * SIDE];

/// The frame on display. Its picture is made only if someone asks for it.
pub struct Shown {
    /// Of this, only the registers and the displayed screen are kept up to date.
    ram: Box<Ram>,
    /// Whether the picture, once it is made, is that of `ram`. A loaded state's need not be.
    follows_ram: bool,
    picture: OnceCell<Box<Picture>>,
    /// The room of a picture that is out of date.
    spare: Cell<Option<Box<Picture>>>,
}

impl Default for Shown {
    fn default() -> Self {
        let ram = vec![0; RAM_SIZE].try_into().expect("it has the size of RAM");
        Self { ram, follows_ram: false, picture: Box::new([0; _]).into(), spare: Cell::default() }
    }
}

impl Shown {
    /// Puts the screen on display as it is now.
    pub fn update(&mut self, ram: &Ram) {
        let mut has_changed = !std::mem::replace(&mut self.follows_ram, true);
        has_changed |= display_registers(&self.ram) != display_registers(ram) || displayed(&self.ram) != displayed(ram);
        self.ram[DRAW_STATE..GPIO].copy_from_slice(&ram[DRAW_STATE..GPIO]);
        has_changed |= copy_rows(&mut self.ram[displayed(ram)], &ram[displayed(ram)]);
        if let Some(stale) = has_changed.then(|| self.picture.take()).flatten() {
            self.spare.set(Some(stale));
        }
    }

    pub fn set_picture(&mut self, picture: Box<Picture>) {
        self.picture = picture.into();
        self.follows_ram = false;
    }

    pub fn picture(&self) -> &Picture {
        self.picture.get_or_init(|| {
            let mut picture = self.spare.take().unwrap_or_else(|| Box::new([0; _]));
            display(&self.ram, &mut picture);
            picture
        })
    }
}

/// Copies the parts of a screen that differ, and tells whether any did. From frame to frame most do not,
/// and some processors take ten times as long over one large copy when its two ends lie alike in their pages.
fn copy_rows(target: &mut [u8], source: &[u8]) -> bool {
    let mut has_changed = false;
    for (target, source) in target.as_chunks_mut::<SIDE>().0.iter_mut().zip(source.as_chunks::<SIDE>().0) {
        // With no early exit, this test runs on many bytes at a time.
        if target.iter().zip(source).fold(0, |differences, (old, new)| differences | old ^ new) != 0 {
            *target = *source;
            has_changed = true;
        }
    }
    has_changed
}

/// All that [`display`] reads beside the screen.
fn display_registers(ram: &Ram) -> ([[u8; 16]; 3], [u8; 2]) {
    let tables = [DISPLAY_PALETTE, SECONDARY_PALETTE, SCANLINE_BITS].map(|address| registers::read(ram, address));
    (tables, [ram[SCREEN_MODE], ram[SCANLINE_MODE]])
}

/// The display follows 0x5f55 to the sheet, but not to upper memory. [display/odd_registers]
fn displayed(ram: &Ram) -> std::ops::Range<usize> {
    let start = if screen_address(ram) == SHEET { SHEET } else { SCREEN };
    start..start + SCREEN_SIZE
}

/// The address of the byte that holds the pixel shown at `x`,`y`, and the shift to its four bits.
#[cfg(feature = "cli")]
pub fn source_of_pixel(ram: &Ram, x: u8, y: u8) -> (usize, u8) {
    let source = |coordinate: fn(usize) -> usize| {
        let mut picture: Picture = std::array::from_fn(|index| coordinate(index) as u8);
        apply_screen_mode(ram, &mut picture);
        usize::from(picture[usize::from(y) * SIDE + usize::from(x)])
    };
    let (x, y) = (source(|index| index % SIDE), source(|index| index / SIDE));
    (displayed(ram).start + y * PITCH + x / 2, if x % 2 == 0 { 0 } else { 4 })
}

/// Shows the screen.
pub fn display(ram: &Ram, picture: &mut Picture) {
    let screen = &ram[displayed(ram)];
    let (pairs, _) = picture.as_chunks_mut::<2>();
    let palette = registers::read::<16>(ram, DISPLAY_PALETTE).map(index_of);
    if ram[SCANLINE_MODE] != 0 {
        for (y, (row, bytes)) in pairs.chunks_exact_mut(PITCH).zip(screen.chunks_exact(PITCH)).enumerate() {
            let palette = scanline_palette(ram, palette, y);
            unpack(bytes, row, |byte| look_up(&palette, byte));
        }
    } else {
        unpack_whole(screen, pairs, palette);
    }
    apply_screen_mode(ram, picture);
}

fn look_up(palette: &[u8; 16], byte: u8) -> [u8; 2] {
    [palette[usize::from(byte & 0x0f)], palette[usize::from(byte >> 4)]]
}

fn unpack(bytes: &[u8], pairs: &mut [[u8; 2]], colours: impl Fn(u8) -> [u8; 2]) {
    for (pair, &byte) in pairs.iter_mut().zip(bytes) {
        *pair = colours(byte);
    }
}

#[cfg(not(target_feature = "simd128"))]
fn unpack_whole(bytes: &[u8], pairs: &mut [[u8; 2]], palette: [u8; 16]) {
    if palette == registers::DEFAULT_DISPLAY_PALETTE {
        // With no table to look in, this compiles to vector instructions.
        return unpack(bytes, pairs, |byte| [byte & 0x0f, byte >> 4]);
    }
    let table: [[u8; 2]; 256] = std::array::from_fn(|byte| look_up(&palette, byte as u8));
    for (pairs, bytes) in pairs.as_chunks_mut::<8>().0.iter_mut().zip(bytes.as_chunks::<8>().0) {
        unpack(bytes, pairs, |byte| table[usize::from(byte)]);
    }
}

/// In WebAssembly, one instruction looks up 16 pixels.
#[cfg(target_feature = "simd128")]
fn unpack_whole(bytes: &[u8], pairs: &mut [[u8; 2]], palette: [u8; 16]) {
    use std::arch::wasm32::*;
    let palette = u128::from_le_bytes(palette);
    let palette = u64x2(palette as u64, (palette >> 64) as u64);
    let words = pairs.as_flattened_mut().as_chunks_mut().0.as_chunks_mut().0;
    for ([left, right], &bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
        let spread = u16x8_extend_low_u8x16(u64x2_splat(u64::from_le_bytes(bytes)));
        let colours = u8x16_swizzle(palette, v128_and(v128_or(spread, u16x8_shl(spread, 4)), u8x16_splat(0x0f)));
        *left = u64x2_extract_lane::<0>(colours).to_le_bytes();
        *right = u64x2_extract_lane::<1>(colours).to_le_bytes();
    }
}

/// The palette of row `y`. [display/scanline_palette, display/scanline_gradient]
fn scanline_palette(ram: &Ram, mut palette: [u8; 16], y: usize) -> [u8; 16] {
    let marked = ram[SCANLINE_BITS + y / 8] >> (y % 8) & 1;
    match ram[SCANLINE_MODE] {
        0x10 if marked == 1 => palette = registers::read(ram, SECONDARY_PALETTE).map(index_of),
        mode @ 0x30..=0x3f => {
            let entry = (y / 8 + usize::from(marked)) % 16;
            palette[usize::from(mode & 0x0f)] = index_of(ram[SECONDARY_PALETTE + entry]);
        }
        _ => {}
    }
    palette
}

/// Stretches, mirrors, flips or turns a square picture. [display/modes_stretch_mirror, display/modes_flip_rotate]
#[inline]
pub fn apply_screen_mode(ram: &Ram, picture: &mut [u8]) {
    let last = picture.len().isqrt() - 1;
    let mirror = |at: usize| at.min(last - at);
    const IGNORED: u8 = 0x40;
    match ram[SCREEN_MODE] & !IGNORED {
        1 => widen(picture, 1),
        2 => resample(picture, |x, y| (x, y / 2)),
        3 => widen(picture, 2),
        5 => resample(picture, |x, y| (mirror(x), y)),
        6 => resample(picture, |x, y| (x, mirror(y))),
        7 => resample(picture, |x, y| (mirror(x), mirror(y))),
        129 => resample(picture, |x, y| (last - x, y)),
        130 => resample(picture, |x, y| (x, last - y)),
        131 | 134 => picture.reverse(),
        133 => resample(picture, |x, y| (y, last - x)),
        135 => resample(picture, |x, y| (last - y, x)),
        _ => {}
    }
}

fn resample(picture: &mut [u8], source_of: impl Fn(usize, usize) -> (usize, usize)) {
    let (plain, side) = (picture.to_vec(), picture.len().isqrt());
    for (y, row) in picture.chunks_exact_mut(side).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let (x, y) = source_of(x, y);
            *pixel = plain[y * side + x];
        }
    }
}

/// Makes each pixel twice as wide, and so many rows high.
fn widen(picture: &mut [u8], rows: usize) {
    let (plain, side) = (picture[..picture.len() / rows].to_vec(), picture.len().isqrt());
    for (y, row) in picture.chunks_exact_mut(side).enumerate() {
        for (pair, &pixel) in row.as_chunks_mut().0.iter_mut().zip(&plain[y / rows * side..]) {
            *pair = [pixel; 2];
        }
    }
}
