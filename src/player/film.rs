//! The last seconds of play, as an animated GIF with exact colours and true speed.

use std::collections::VecDeque;

use gif::{Encoder, EncodingError, Frame, Repeat};

use crate::machine::video::Picture;
use crate::player::pictures::enlarged;
use crate::spec::palette;

const SIDE: usize = 128;
/// Browsers slow down any GIF that is faster than 50 frames a second, so a film keeps one step in two.
const FRAMES_PER_SECOND: usize = 30;

pub struct Film {
    frames: VecDeque<Box<Picture>>,
    capacity: usize,
    /// The last frame has had only the first of its two steps.
    is_mid_frame: bool,
}

impl Film {
    /// A film that keeps the last `seconds`.
    pub fn new(seconds: usize) -> Self {
        Self { frames: VecDeque::new(), capacity: seconds * FRAMES_PER_SECOND, is_mid_frame: false }
    }

    /// Adds a sixtieth of a second.
    pub fn add(&mut self, picture: &Picture) {
        if self.is_mid_frame {
            self.frames.pop_back();
        } else if self.frames.len() >= self.capacity {
            self.frames.pop_front();
        }
        self.frames.push_back(Box::new(*picture));
        self.is_mid_frame = !self.is_mid_frame;
    }

    /// Adds one whole frame of the GIF.
    pub fn add_frame(&mut self, picture: &Picture) {
        self.is_mid_frame = false;
        self.add(picture);
        self.is_mid_frame = false;
    }

    /// From now on keeps only the last `seconds`.
    pub fn keep(&mut self, seconds: usize) {
        self.capacity = seconds * FRAMES_PER_SECOND;
        self.frames.drain(..self.frames.len().saturating_sub(self.capacity));
    }

    pub fn to_gif(&self, scale: usize) -> Result<Vec<u8>, EncodingError> {
        let side = (SIDE * scale) as u16;
        let mut encoder = Encoder::new(Vec::new(), side, side, palette::RGB.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        // Delays are in hundredths of a second. Rounding the running time gives 3, 3, 4, and no drift.
        let hundredths = |frames: usize| frames * 100 / FRAMES_PER_SECOND;
        let frames: Vec<&Picture> = self.frames.iter().map(|frame| &**frame).collect();
        let (mut shown, mut before) = (0, None);
        for still in frames.chunk_by(|frame, next| frame == next) {
            let delay = (hundredths(shown + still.len()) - hundredths(shown)) as u16;
            encoder.write_frame(&Frame { delay, ..changed_rows(before, still[0], scale) })?;
            (shown, before) = (shown + still.len(), Some(still[0]));
        }
        encoder.into_inner()
    }
}

/// The band of `picture` that differs from the one before.
fn changed_rows(before: Option<&Picture>, picture: &Picture, scale: usize) -> Frame<'static> {
    let differs = |&y: &usize| before.is_none_or(|before| before[y * SIDE..][..SIDE] != picture[y * SIDE..][..SIDE]);
    let (top, bottom) = ((0..SIDE).find(differs).unwrap_or(0), (0..SIDE).rfind(differs).unwrap_or(0) + 1);
    Frame {
        top: (top * scale) as u16,
        width: (SIDE * scale) as u16,
        height: ((bottom - top) * scale) as u16,
        buffer: enlarged(&picture[top * SIDE..bottom * SIDE], SIDE, scale).collect(),
        ..Frame::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame's delay, and its first pixel's colour.
    fn played(film: &Film) -> Vec<(u16, [u8; 3])> {
        let bytes = film.to_gif(2).unwrap();
        let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
        let colours = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
        decoder.into_iter().map(Result::unwrap).map(|frame| (frame.delay, colours[frame.buffer[0] as usize])).collect()
    }

    #[test]
    fn it_keeps_the_last_seconds_at_true_speed() {
        let mut film = Film::new(2);
        (0..320).for_each(|step| film.add(&[(step % 32) as u8; _]));
        let frames = played(&film);
        assert_eq!((frames.len(), frames.iter().map(|(delay, _)| delay).sum::<u16>()), (60, 200));
        assert_eq!(frames[59].1, palette::RGB[31]);
    }

    #[test]
    fn a_still_picture_is_one_long_frame() {
        let mut film = Film::new(8);
        (0..60).for_each(|_| film.add(&[8; _]));
        assert_eq!(played(&film), [(100, palette::RGB[8])]);
    }
}
