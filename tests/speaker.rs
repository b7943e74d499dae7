//! Sound through rodio into an ALSA file device that takes it at the pace of a real one.
//! `cargo test -- --ignored` runs these.
#![cfg(all(feature = "sound", target_os = "linux"))]

mod common;
mod desktop;

use std::fs::{self, File};
use std::io::Read;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use common::Folder;
use desktop::Desktop;

/// What cpal asks of a device that takes anything: 48 kHz, in two channels of `f32`.
const RATE: usize = 48_000;
const FRAME_BYTES: usize = 8;

/// An endless triangle at pitch 33 and full volume, and a line of output for each second.
const HUM: &str = "poke2(0x3200,0x0e21) poke(0x3242,0,1) sfx(0)\nfunction _update() if (t()%1==0) printh(t())\nend";
const HERTZ: f32 = 1307.0 * 22050.0 / 65536.0;
const PEAK: f32 = 12096.0 / 32768.0;

/// Makes a pipe the default device, and listens to it until its writer has gone or `seconds` have been heard.
fn plug_in(folder: &Folder, seconds: usize) -> thread::JoinHandle<Vec<f32>> {
    let pipe = folder.path("speaker");
    let _ = fs::remove_file(&pipe);
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    folder.write(".asoundrc", &format!("pcm.!default {{ type file; slave.pcm null; format raw; file {pipe:?} }}"));
    thread::spawn(move || {
        let (mut pipe, start) = (File::open(pipe).unwrap(), Instant::now());
        let (mut heard, mut bytes) = (Vec::new(), [0; 128 * FRAME_BYTES]);
        while heard.len() < seconds * RATE && pipe.read_exact(&mut bytes).is_ok() {
            heard.extend(bytes.as_chunks::<FRAME_BYTES>().0.iter().map(|frame| {
                assert_eq!(frame[..4], frame[4..], "left and right are the same");
                f32::from_le_bytes(*frame.first_chunk().unwrap())
            }));
            thread::sleep(Duration::from_secs_f64(heard.len() as f64 / RATE as f64).saturating_sub(start.elapsed()));
        }
        heard
    })
}

/// Some half second must be the hum and nothing else. A busy machine may stall the game in the others.
fn assert_hums(heard: &[f32]) {
    let is_hum = |part: &[f32]| {
        let rises: Vec<usize> = (1..part.len()).filter(|&at| part[at - 1] < 0.0 && part[at] >= 0.0).collect();
        let period = RATE as f32 / HERTZ;
        // A triangle with no highs overshoots its slope by a third at the corners.
        let steepest = 1.5 * 4.0 * PEAK / period;
        let peak = part.iter().copied().fold(0.0, f32::max);
        (rises.len() as f32 * period / part.len() as f32 - 1.0).abs() < 0.02
            && rises.windows(2).all(|pair| ((pair[1] - pair[0]) as f32 / period - 1.0).abs() < 0.03)
            && part.windows(2).all(|pair| (pair[1] - pair[0]).abs() < steepest)
            && (peak / PEAK - 1.0).abs() < 0.03
    };
    assert!(heard.chunks_exact(RATE / 2).any(is_hum), "no clean hum in {} samples", heard.len());
}

#[test]
#[ignore = "needs Xvfb"]
fn the_game_outlives_a_device_that_is_missing_comes_goes_and_comes_back() {
    let folder = Folder::with(&[("hum.lua", HUM)]);
    let desktop = Desktop::open(&folder, "hum.lua --scale 1");
    desktop.prints("2");
    assert_eq!(desktop.err(), "bonk8: no sound device can be opened; playing silently until there is one\n");

    for _ in 0..2 {
        let listener = plug_in(&folder, 4);
        desktop.until("four seconds of sound", || listener.is_finished().then_some(()));
        fs::remove_file(folder.path("speaker")).unwrap();
        folder.write(".asoundrc", "pcm.!default { type hw; card 99 }");
        assert_hums(&listener.join().unwrap());
        let seconds = desktop.out().lines().count();
        desktop.until("the game to go on", || (desktop.out().lines().count() > seconds + 1).then_some(()));
    }
    assert_eq!(desktop.err().lines().count(), 1, "{}", desktop.err());
    assert_eq!(desktop.quit(), Some(0));
}
