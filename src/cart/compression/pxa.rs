//! PXA, the compression of PICO-8 since 0.2.0: references to earlier text, and characters by how lately they were used.

use super::bits::BitReader;
use super::{Damage, repeat};

pub const SIGNATURE: &[u8] = b"\0pxa";
pub const SHORTEST_REFERENCE: usize = 3;
/// The widths that a reference's distance can have.
pub const NEAR: u32 = 5;
pub const MIDDLE: u32 = 10;
pub const FAR: u32 = 15;
/// A length is a sum of parts of this width, which goes on while they are full.
pub const LENGTH_WIDTH: u32 = 3;
pub const FULL_PART: usize = (1 << LENGTH_WIDTH) - 1;
/// The width of a rank below 16. Each further group of ranks is twice as large, and a bit wider.
pub const RANK_WIDTH: u32 = 4;

/// All characters, the most recently used first.
#[derive(Clone)]
pub struct Recency([u8; 256]);

impl Recency {
    pub fn new() -> Self {
        Self(std::array::from_fn(|index| index as u8))
    }

    pub fn rank(&self, character: u8) -> usize {
        self.0.iter().take_while(|&&other| other != character).count()
    }

    /// Moves the character of that rank to the front.
    pub fn take(&mut self, rank: usize) -> Option<u8> {
        let character = *self.0.get(rank)?;
        self.0.copy_within(..rank, 1);
        self.0[0] = character;
        Some(character)
    }
}

/// The first rank that is written with `width` bits.
pub const fn first_rank(width: u32) -> usize {
    (1 << width) - (1 << RANK_WIDTH)
}

pub fn decompress(stream: &[u8], length: usize) -> Result<Vec<u8>, Damage> {
    let mut bits = BitReader::new(stream);
    let mut recency = Recency::new();
    let mut code = Vec::with_capacity(length);
    while code.len() < length {
        if bits.bit()? {
            code.push(recency.take(read_rank(&mut bits)?).ok_or(Damage::Character)?);
            continue;
        }
        let width = match bits.bit()? {
            false => FAR,
            true if bits.bit()? => NEAR,
            true => MIDDLE,
        };
        match (width, bits.number(width)? + 1) {
            // A distance that would have fitted a narrower width marks plain bytes, up to a NUL.
            (MIDDLE, 1) => {
                while let byte @ 1.. = bits.number(8)? {
                    code.push(byte as u8);
                }
            }
            (_, distance) => repeat(&mut code, distance, read_length(&mut bits)?)?,
        }
    }
    Ok(code)
}

fn read_rank(bits: &mut BitReader) -> Result<usize, Damage> {
    for width in RANK_WIDTH..=8 {
        if !bits.bit()? {
            return Ok(first_rank(width) + bits.number(width)?);
        }
    }
    Err(Damage::Character)
}

fn read_length(bits: &mut BitReader) -> Result<usize, Damage> {
    let mut length = SHORTEST_REFERENCE;
    loop {
        let part = bits.number(LENGTH_WIDTH)?;
        length += part;
        if part != FULL_PART {
            return Ok(length);
        }
    }
}
