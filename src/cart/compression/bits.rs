//! Streams of bits, lowest first.

use super::Damage;

pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn bit(&mut self) -> Result<bool, Damage> {
        let byte = self.bytes.get(self.position / 8).ok_or(Damage::CutOff)?;
        let bit = byte >> (self.position % 8) & 1;
        self.position += 1;
        Ok(bit == 1)
    }

    pub fn number(&mut self, width: u32) -> Result<usize, Damage> {
        (0..width).try_fold(0, |number, place| Ok(number | usize::from(self.bit()?) << place))
    }
}

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    position: usize,
}

impl BitWriter {
    pub fn bit(&mut self, bit: bool) {
        self.bytes.resize(self.position / 8 + 1, 0);
        self.bytes[self.position / 8] |= u8::from(bit) << (self.position % 8);
        self.position += 1;
    }

    pub fn number(&mut self, number: usize, width: u32) {
        (0..width).for_each(|place| self.bit(number >> place & 1 == 1));
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
