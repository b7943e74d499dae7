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
