//! The CRC-32 of a picture's RGB bytes, which is how runs are compared with PICO-8's.
//!
//! A CRC is linear: each pixel adds a share that depends only on its colour and on how many bytes follow it. So the RGB
//! bytes are never made, and a row that has not changed keeps its share.

use crate::machine::video::Picture;
use crate::spec::area::SIDE;
use crate::spec::palette::RGB;

const ROW: usize = SIDE as usize;

pub struct FrameHasher {
    /// A pixel's share of its row's, by column and colour.
    pixel_shares: Vec<[u32; RGB.len()]>,
    /// What each of the four bytes of a CRC becomes when one more row follows.
    after_a_row: [[u32; 256]; 4],
    /// The last picture's rows, each with its share.
    rows: Vec<([u8; ROW], u32)>,
}

/// The CRC's register after some more bytes, without the inversions at its start and end.
fn advanced(register: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(!register);
    hasher.update(bytes);
    !hasher.finalize()
}

impl Default for FrameHasher {
    fn default() -> Self {
        let mut pixel_shares = vec![RGB.map(|bytes| advanced(0, &bytes)); ROW];
        for column in (1..ROW).rev() {
            pixel_shares[column - 1] = pixel_shares[column].map(|share| advanced(share, &[0; 3]));
        }
        let moved_on = |shift| std::array::from_fn(|byte| advanced((byte as u32) << shift, &[0; 3 * ROW]));
        let blank = ([0; ROW], advanced(0, &RGB[0].repeat(ROW)));
        Self { pixel_shares, after_a_row: [0, 8, 16, 24].map(moved_on), rows: vec![blank; ROW] }
    }
}

impl FrameHasher {
    pub fn hash(&mut self, picture: &Picture) -> u32 {
        let mut register = u32::MAX;
        let pixel_shares = &self.pixel_shares[..ROW];
        for (new, (old, share)) in picture.as_chunks::<ROW>().0.iter().zip(&mut self.rows) {
            // With no early exit, this test runs on many pixels at a time.
            if new.iter().zip(&*old).fold(0, |changes, (new, old)| changes | new ^ old) != 0 {
                *old = *new;
                *share = (0..ROW).fold(0, |sum, x| sum ^ pixel_shares[x][usize::from(new[x]) % RGB.len()]);
            }
            let bytes = register.to_le_bytes().into_iter().zip(&self.after_a_row);
            register = bytes.fold(*share, |sum, (byte, moved)| sum ^ moved[usize::from(byte)]);
        }
        !register
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn gives_the_crc_of_the_rgb_bytes(changes in prop::collection::vec((0..ROW * ROW, 0..RGB.len() as u8), 1..20)) {
            let (mut hasher, mut picture) = (FrameHasher::default(), [0; ROW * ROW]);
            for (place, colour) in changes {
                picture[place] = colour;
                let bytes: Vec<_> = picture.iter().flat_map(|&colour| RGB[usize::from(colour)]).collect();
                prop_assert_eq!(hasher.hash(&picture), crc32fast::hash(&bytes));
            }
        }
    }
}
