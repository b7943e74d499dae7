//! Holds bonk8 to what official PICO-8 0.2.7 printed and drew. A new test is a new pair of files: see tests/README.md.

mod common;

use std::fs;
use std::path::Path;

use common::{Folder, bonk8_in, files, project};

fn run(cart: &Path, frames: usize, more: &[&str]) -> common::Ran {
    let (frames, input) = (frames.to_string(), project("tests/play.txt"));
    let words = ["run", cart.to_str().unwrap(), "--headless", "--frames", &frames, "--input", input.to_str().unwrap()];
    bonk8_in(&project("."), &[&words, more].concat())
}

fn first_difference(wanted: &str, got: &str) -> Option<String> {
    let lines = |text: &str| text.lines().map(str::to_owned).chain(["(the end)".to_owned()]).collect::<Vec<_>>();
    let pairs = lines(wanted).into_iter().zip(lines(got)).zip(1..);
    pairs.filter(|((a, b), _)| a != b).map(|((a, b), line)| format!("line {line}: wanted {a:?}, got {b:?}")).next()
}

fn check_all(folder: &str, difference: impl Fn(&Path) -> Option<String>) {
    let carts = files(&project(folder), "p8");
    assert!(!carts.is_empty());
    let faults: Vec<_> =
        carts.iter().filter_map(|cart| Some(format!("{}: {}", cart.display(), difference(cart)?))).collect();
    assert!(faults.is_empty(), "{} of {} differ:\n{}", faults.len(), carts.len(), faults.join("\n"));
}

#[test]
fn every_probe_prints_what_pico8_printed() {
    check_all("tests/probes", |cart| {
        first_difference(&fs::read_to_string(cart.with_extension("out")).unwrap(), &run(cart, 120, &[]).out)
    });
}

#[test]
fn every_display_cart_shows_what_pico8_showed() {
    let folder = Folder::with(&[]);
    check_all("tests/display", |cart| {
        let wanted = fs::read_to_string(cart.with_extension("hashes")).unwrap();
        run(cart, wanted.lines().count(), &["--hashes", folder.path("hashes").to_str().unwrap()]);
        first_difference(&wanted, &folder.read("hashes"))
    });
}
