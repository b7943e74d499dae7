//! The CRC-32 of a picture's RGB bytes, which is how runs are compared with PICO-8's.

use crate::machine::video::Picture;
use crate::spec::area::SIDE;
use crate::spec::palette::RGB;

const ROW: usize = SIDE as usize;

/// Keeps the last picture, as turning colours into bytes takes longer than the CRC and most rows stay the same.
pub struct FrameHasher {
    picture: Box<Picture>,
    bytes: Vec<u8>,
}

impl Default for FrameHasher {
    fn default() -> Self {
        Self { picture: Box::new([0; _]), bytes: RGB[0].repeat(ROW * ROW) }
    }
}

impl FrameHasher {
    pub fn hash(&mut self, picture: &Picture) -> u32 {
        let words = RGB.map(|[red, green, blue]| u64::from(u32::from_le_bytes([red, green, blue, 0])));
        let rows = picture.as_chunks::<ROW>().0.iter().zip(self.picture.as_chunks_mut::<ROW>().0);
        for ((new, old), bytes) in rows.zip(self.bytes.chunks_exact_mut(3 * ROW)).filter(|((new, old), _)| new != old) {
            *old = *new;
            for (pixels, bytes) in new.as_chunks::<4>().0.iter().zip(bytes.as_chunks_mut::<12>().0) {
                let [a, b, c, d] = pixels.map(|colour| words[usize::from(colour) % RGB.len()]);
                bytes[..8].copy_from_slice(&(a | b << 24 | c << 48).to_le_bytes());
                bytes[8..].copy_from_slice(&((c >> 16 | d << 8) as u32).to_le_bytes());
            }
        }
        crc32fast::hash(&self.bytes)
    }
}
