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

/// A cart ends well and in silence, but for errors that its coroutines catch, unless a `.err` file says otherwise.
fn wrong_ending(cart: &Path, ran: &common::Ran) -> Option<String> {
    let is_right = match fs::read_to_string(cart.with_extension("err")) {
        Ok(wanted) => ran.status == Some(wanted.starts_with("error").into()) && ran.err.contains(wanted.trim()),
        Err(_) => ran.status == Some(0) && ran.err.lines().all(|line| line.starts_with("bonk8: a coroutine stopped")),
    };
    (!is_right || ran.err.contains("bonk8 has a bug")).then(|| format!("ended with {:?}: {}", ran.status, ran.err))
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
        let (wanted, ran) = (fs::read_to_string(cart.with_extension("out")).unwrap(), run(cart, 120, &[]));
        first_difference(&wanted, &ran.out).or_else(|| wrong_ending(cart, &ran))
    });
}

#[test]
fn every_display_cart_shows_what_pico8_showed() {
    let folder = Folder::with(&[]);
    check_all("tests/display", |cart| {
        let wanted = fs::read_to_string(cart.with_extension("hashes")).unwrap();
        let ran = run(cart, wanted.lines().count(), &["--hashes", folder.path("hashes").to_str().unwrap()]);
        wrong_ending(cart, &ran).or_else(|| first_difference(&wanted, &folder.read("hashes")))
    });
}
