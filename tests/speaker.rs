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
/// The file `heard` appears when the program has opened it.
fn plug_in(folder: &Folder, seconds: usize) -> thread::JoinHandle<Vec<f32>> {
    let pipe = folder.path("speaker");
    let _ = fs::remove_file(&pipe);
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    folder.write(".asoundrc", &format!("pcm.!default {{ type file; slave.pcm null; format raw; file {pipe:?} }}"));
    let sign = folder.path("heard");
    thread::spawn(move || {
        let (mut pipe, start) = (File::open(pipe).unwrap(), Instant::now());
        File::create(sign).unwrap();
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

/// The notes from c0 up that last for a twenty-fifth of a second or more, without repeats.
fn tune(heard: &[f32]) -> Vec<i32> {
    let rises: Vec<usize> = (1..heard.len()).filter(|&at| heard[at - 1] < 0.0 && heard[at] >= 0.0).collect();
    let pitch = |rises: &[usize]| {
        (33.0 + 12.0 * (4.0 * RATE as f32 / (rises[4] - rises[0]) as f32 / 440.0).log2()).round() as i32
    };
    let pitches: Vec<(i32, usize)> = rises.windows(5).map(|rises| (pitch(rises), rises[0])).collect();
    let lasts = |run: &&[(i32, usize)]| run.len() > 8 && run[run.len() - 1].1 - run[0].1 > RATE / 25;
    let mut notes: Vec<i32> = pitches.chunk_by(|a, b| a.0 == b.0).filter(lasts).map(|run| run[0].0).collect();
    notes.dedup();
    notes
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drawn_sound_and_typed_music_are_saved_and_heard() {
    let folder = Folder::with(&[("game.p8", "__lua__\n")]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    let click =
        |x: i32, y: i32| desktop.xdotool(&format!("mousemove --window WINDOW {x} {y} sleep 0.1 click 1 sleep 0.3"));
    // With no device yet: a rising line in sfx 1, and then two patterns of three notes each that loop.
    desktop.press("4 equal");
    desktop.xdotool("mousemove --window WINDOW 6 98 sleep 0.2 mousedown 1 sleep 0.2 mousemove --window WINDOW 18 91 sleep 0.3 mouseup 1 sleep 0.2");
    desktop.press("5 q e t equal y u i");
    click(270, 35);
    desktop.press("ctrl+s");
    let saved = desktop.until("the save", || Some(folder.read("game.p8")).filter(|cart| cart.contains("__music__")));
    let rows: Vec<&str> =
        saved.lines().map(|row| if row.len() > 11 { row.trim_end_matches('0') } else { row }).collect();
    assert_eq!(
        [rows[3], rows[10], rows[11]],
        ["00100000180501a0501c05", "0010000024050280502b05", "001000002d0502f0503005"]
    );
    assert_eq!(rows[12..], ["__music__", "00 08424344", "02 09424344"]);
    assert!(desktop.err().contains("no sound device"));

    let listener = plug_in(&folder, 600);
    desktop.until("the device to be found", || folder.path("heard").exists().then_some(()));
    desktop.press("ctrl+4");
    click(227, 129);
    desktop.xdotool("sleep 1.5");
    desktop.press("ctrl+5 minus space");
    for (what, x) in [("the second pattern", 221), ("the first again", 205)] {
        desktop.sees(what, |all| all[(x, 83)].0 == bonk8::PALETTE[12]);
    }
    assert_eq!(desktop.quit(), Some(0));
    let heard = tune(&listener.join().unwrap());
    assert!(heard.starts_with(&[24, 26, 28, 36, 40, 43, 45, 47, 48]), "{heard:?}");
}
