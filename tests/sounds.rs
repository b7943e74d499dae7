//! Sounds that are exported as .wav files.

mod common;

use common::Folder;

fn samples(folder: &Folder) -> Vec<i16> {
    hound::WavReader::open(folder.path("out.wav")).unwrap().into_samples().map(Result::unwrap).collect()
}

/// Sfx 0 is two notes of 8 ticks, and sfx 1 loops after three of 2. Patterns 0 and 1 are a loop, and 2 stops.
const TUNES: &str = "__lua__\n__sfx__\n000800001805024050\n00020103181501c1501f150\n\
                     __music__\n01 00414243\n02 01414243\n04 00014243\n";

#[test]
fn an_exported_sound_lasts_until_it_ends_or_repeats() {
    let folder = Folder::with(&[("game.p8", TUNES)]);
    for (piece, ticks) in [("--sfx 0", 17), ("--sfx 1", 6), ("--music 0", 32 * 8 + 32 * 2), ("--music 2", 32 * 8 + 1)] {
        assert_eq!(folder.bonk8(&format!("export game.p8 {piece} --wav out.wav")).status, Some(0));
        let samples = samples(&folder);
        assert_eq!(samples.len(), ticks * 183, "{piece}");
        assert_eq!(samples[0], 0);
        assert!(samples[..183].iter().any(|sample| sample.abs() > 8000), "{piece}");
    }
}

#[test]
fn a_sound_that_is_not_there_is_refused() {
    let folder = Folder::with(&[("game.p8", TUNES)]);
    for (words, cause) in [
        ("--sfx 5 --wav out.wav", "sfx 5 of game.p8 is empty"),
        ("--music 9 --wav out.wav", "music pattern 9 of game.p8 is empty"),
        ("--sfx 64 --wav out.wav", "64 is not in 0..=63"),
        ("--wav out.wav", "--sfx"),
        ("--sfx 0", "--wav"),
        ("--sfx 0 --wav game.p8", "would write over game.p8"),
    ] {
        let ran = folder.bonk8(&format!("export game.p8 {words}"));
        assert!(ran.status != Some(0) && ran.err.contains(cause), "{words}: {}", ran.err);
        assert!(!folder.path("out.wav").exists());
    }
}

#[test]
fn an_exported_sound_is_a_third_louder_than_the_game_as_pico8s_own_are() {
    let folder = Folder::with(&[("game.p8", &TUNES.replacen("__sfx__", "sfx(0) function _update() end\n__sfx__", 1))]);
    let [played, exported] = ["run game.p8 --headless --frames 30", "export game.p8 --sfx 0"].map(|command| {
        assert_eq!(folder.bonk8(&format!("{command} --wav out.wav")).status, Some(0));
        f64::from(*samples(&folder).iter().max().unwrap())
    });
    assert!((exported / played - 4.0 / 3.0).abs() < 0.01, "{exported} and {played}");
}
