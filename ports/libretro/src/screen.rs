//! The player's picture, in the front end's colours.

use bonk8::PALETTE;

pub const SIDE: usize = 128;

/// Keeps the previous picture, as many rows stay the same, and in a game at 30 frames a second every other picture does.
pub struct Screen {
    colours: [u32; 256],
    rows: Box<[[u8; SIDE]; SIDE]>,
    pixels: Box<[[u32; SIDE]; SIDE]>,
}

impl Default for Screen {
    fn default() -> Self {
        let mut colours = [0; _];
        colours.iter_mut().zip(PALETTE).for_each(|(colour, [r, g, b])| *colour = u32::from_be_bytes([0, r, g, b]));
        Self { colours, rows: Box::new([[0; _]; _]), pixels: Box::new([[colours[0]; _]; _]) }
    }
}

impl Screen {
    pub fn update(&mut self, picture: &[u8]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: this processor has those instructions.
            return unsafe { self.update_by_vectors(picture) };
        }
        let colours = self.colours;
        self.update_rows(picture, |row, pixels| {
            pixels.iter_mut().zip(row).for_each(|(pixel, &index)| *pixel = colours[usize::from(index)]);
        });
    }

    /// One at a time, looking the colours up takes a tenth of a light game's frame.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn update_by_vectors(&mut self, picture: &[u8]) {
        use std::arch::x86_64::*;
        use std::mem::transmute;
        // SAFETY: any 32 bytes are a vector, and any vector is eight numbers.
        let (vector, numbers) =
            unsafe { (|it| transmute::<[u8; 32], __m256i>(it), |it| transmute::<__m256i, [u32; 8]>(it)) };
        // For blue, green and red, a table of the first 16 colours and one of the rest, in both halves of a vector.
        let table = |part: usize, first: usize| {
            vector(std::array::from_fn(|at| self.colours[first + at % 16].to_le_bytes()[part]))
        };
        let tables = [0, 1, 2].map(|part| [table(part, 0), table(part, 16)]);
        self.update_rows(picture, |row, pixels| {
            for (&indices, pixels) in row.as_chunks().0.iter().zip(pixels.as_chunks_mut().0.as_chunks_mut().0) {
                // Unpacking works within each half, so the pixels are first dealt out to the halves in fours.
                let indices = _mm256_permutevar8x32_epi32(vector(indices), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
                let is_high = _mm256_slli_epi16::<3>(indices);
                let look_up = |[low, high]: [__m256i; 2]| {
                    _mm256_blendv_epi8(_mm256_shuffle_epi8(low, indices), _mm256_shuffle_epi8(high, indices), is_high)
                };
                let (blue, green, red, zero) =
                    (look_up(tables[0]), look_up(tables[1]), look_up(tables[2]), _mm256_setzero_si256());
                let first = (_mm256_unpacklo_epi8(blue, green), _mm256_unpacklo_epi8(red, zero));
                let second = (_mm256_unpackhi_epi8(blue, green), _mm256_unpackhi_epi8(red, zero));
                *pixels = [
                    numbers(_mm256_unpacklo_epi16(first.0, first.1)),
                    numbers(_mm256_unpackhi_epi16(first.0, first.1)),
                    numbers(_mm256_unpacklo_epi16(second.0, second.1)),
                    numbers(_mm256_unpackhi_epi16(second.0, second.1)),
                ];
            }
        });
    }

    #[inline(always)]
    fn update_rows(&mut self, picture: &[u8], convert: impl Fn(&[u8; SIDE], &mut [u32; SIDE])) {
        for ((new, old), pixels) in picture.as_chunks().0.iter().zip(self.rows.iter_mut()).zip(self.pixels.iter_mut()) {
            // With no early exit, this test runs on many bytes at a time.
            if old.iter().zip(new).fold(0, |differences, (old, new)| differences | old ^ new) != 0 {
                *old = *new;
                convert(new, pixels);
            }
        }
    }

    pub fn pixels(&self) -> &[[u32; SIDE]; SIDE] {
        &self.pixels
    }
}
