//! Holds the synth to official PICO-8 0.2.7, sample for sample.
//!
//! Beside each cart in tests/sounds, a line of the .sums file is the CRC-32 of 1/30 s of PICO-8's 16-bit samples,
//! counted from the cart's start.

mod common;

use std::fs;

use common::{Folder, bonk8_in, files, project};

const FRAME: usize = 735;

#[test]
fn every_sound_cart_plays_what_pico8_played() {
    let (folder, carts) = (Folder::with(&[]), files(&project("tests/sounds"), "p8"));
    assert!(!carts.is_empty());
    for cart in carts {
        let wanted = fs::read_to_string(cart.with_extension("sums")).unwrap();
        let frames = (wanted.lines().count() + 1).to_string();
        bonk8_in(
            folder.0.path(),
            &["run", cart.to_str().unwrap(), "--headless", "--frames", &frames, "--wav", "out.wav"],
        );
        let samples = hound::WavReader::open(folder.path("out.wav")).unwrap().into_samples::<i16>();
        let bytes: Vec<u8> = samples.flat_map(|sample| sample.unwrap().to_le_bytes()).collect();
        let mut sums = bytes.chunks(2 * FRAME).map(|frame| format!("{:08x}", crc32fast::hash(frame)));
        let difference = wanted.lines().position(|line| sums.next().is_none_or(|sum| sum != line));
        assert_eq!(difference, None, "{} differs in this frame", cart.display());
    }
}
