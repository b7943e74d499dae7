//! Holds bonk8 to what official PICO-8 0.2.7 printed, drew and played. Each cart is a test, named for its path, such as
//! `probes/math/atan2`. A new test is a new pair of files: see tests/README.md.

mod common;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use common::{Folder, bonk8_in, files, project};
use libtest_mimic::{Arguments, Failed, Trial};

type Outcome = Result<(), Failed>;

fn main() -> ExitCode {
    let checks = [("probes", prints as fn(&Path) -> Outcome), ("display", shows), ("sounds", plays)];
    let mut trials = Vec::new();
    for (folder, check) in checks {
        let carts = files(&project("tests").join(folder), "p8");
        assert!(!carts.is_empty(), "tests/{folder} has no carts");
        for cart in carts {
            let name = cart.strip_prefix(project("tests")).unwrap().with_extension("");
            trials.push(Trial::test(name.to_string_lossy().replace('\\', "/"), move || check(&cart)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn prints(cart: &Path) -> Outcome {
    let ran = run(cart, 120, &[]);
    compare(&fs::read_to_string(cart.with_extension("out"))?, &ran.out)?;
    check_ending(cart, &ran)
}

fn shows(cart: &Path) -> Outcome {
    let (wanted, folder) = (fs::read_to_string(cart.with_extension("hashes"))?, Folder::with(&[]));
    check_ending(cart, &run(cart, wanted.lines().count(), &["--hashes", folder.path("hashes").to_str().unwrap()]))?;
    compare(&wanted, &folder.read("hashes"))
}

/// A line of a .sums file is the CRC-32 of 1/30 s of 16-bit samples, counted from the cart's start.
fn plays(cart: &Path) -> Outcome {
    const SAMPLES_IN_A_LINE: usize = 735;
    let (wanted, folder) = (fs::read_to_string(cart.with_extension("sums"))?, Folder::with(&[]));
    let lines = wanted.lines().count();
    let words = ["run", cart.to_str().unwrap(), "--headless", "--frames", &(lines + 1).to_string(), "--wav", "out.wav"];
    check_ending(cart, &bonk8_in(folder.0.path(), &words))?;
    let samples = hound::WavReader::open(folder.path("out.wav"))?.into_samples().collect::<Result<Vec<i16>, _>>()?;
    let bytes: Vec<u8> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
    let sums = bytes.chunks(2 * SAMPLES_IN_A_LINE).take(lines).map(|part| format!("{:08x}\n", crc32fast::hash(part)));
    compare(&wanted, &sums.collect::<String>())
}

fn run(cart: &Path, frames: usize, more: &[&str]) -> common::Ran {
    let (frames, input) = (frames.to_string(), project("tests/play.txt"));
    let words = ["run", cart.to_str().unwrap(), "--headless", "--frames", &frames, "--input", input.to_str().unwrap()];
    bonk8_in(&project("."), &[&words, more].concat())
}

fn compare(wanted: &str, got: &str) -> Outcome {
    let lines = |text: &str| text.lines().map(str::to_owned).chain(["(the end)".to_owned()]).collect::<Vec<_>>();
    match lines(wanted).into_iter().zip(lines(got)).zip(1..).find(|((wanted, got), _)| wanted != got) {
        Some(((wanted, got), line)) => Err(format!("line {line}: wanted {wanted:?}, got {got:?}").into()),
        None => Ok(()),
    }
}

/// A cart ends well and in silence, but for errors that its coroutines catch, unless a `.err` file says otherwise.
fn check_ending(cart: &Path, ran: &common::Ran) -> Outcome {
    let is_right = match fs::read_to_string(cart.with_extension("err")) {
        Ok(wanted) => ran.status == Some(wanted.starts_with("error").into()) && ran.err.contains(wanted.trim()),
        Err(_) => ran.status == Some(0) && ran.err.lines().all(|line| line.starts_with("bonk8: a coroutine stopped")),
    };
    if !is_right || ran.err.contains("bonk8 has a bug") {
        return Err(format!("ended with {:?}: {}", ran.status, ran.err).into());
    }
    Ok(())
}
