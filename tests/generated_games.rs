//! Generated games print the same as their exports.
//!
//! `BONK8_GAMES=5000` tries so many, from the seed in `BONK8_FIRST_SEED`. `BONK8_KEEP=FOLDER` keeps each game, its export
//! and what it printed, to try on PICO-8 itself.

mod common;
mod generator;

use std::{env, fs, thread};

use bonk8::{Console, Event, Options, State};
use common::Folder;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |number| number.parse().unwrap())
}

fn printed(cart: &str) -> Vec<String> {
    let mut options = Options::default();
    options.unthrottled = true;
    let (mut console, mut lines) = (Console::load("game.p8", cart.as_bytes(), options).unwrap(), Vec::new());
    while *console.state() == State::Running && console.ticks() < 600 {
        for event in console.step(&Default::default()).events {
            if let Event::Printed(line) = event {
                lines.push(line);
            }
        }
    }
    if let State::Failed(error) = console.state() {
        lines.push(error.to_string());
    }
    lines
}

/// What went wrong with the game of this seed, if anything did.
fn fault_in(seed: u64) -> Option<String> {
    let game = generator::game(seed);
    let (folder, native) = (Folder::with(&[("game.p8", &game)]), printed(&game));
    let ran = folder.bonk8("export game.p8 stock.p8 --no-check");
    let stock = fs::read_to_string(folder.path("stock.p8")).unwrap_or_default();
    if let Ok(kept) = env::var("BONK8_KEEP") {
        for (ending, text) in [("p8", &game), ("stock.p8", &stock), ("out", &(native.join("\n") + "\n"))] {
            fs::write(format!("{kept}/{seed}.{ending}"), text).unwrap();
        }
    }
    if native.last().is_none_or(|line| line != "done") {
        return Some(format!("seed {seed} makes a faulty game: {:?}", native.last()));
    }
    if ran.status != Some(0) {
        return Some(format!("seed {seed} is not exported: {}", ran.err));
    }
    let exported = printed(&stock);
    let line = (0..native.len().max(exported.len())).find(|&line| native.get(line) != exported.get(line))?;
    Some(format!("seed {seed}, line {}: {:?}, but once exported {:?}", line + 1, native.get(line), exported.get(line)))
}

#[test]
fn generated_games_print_the_same_as_their_exports() {
    let first = setting("BONK8_FIRST_SEED", 1);
    let seeds = first..first + setting("BONK8_GAMES", 200);
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let faults: Vec<String> = thread::scope(|scope| {
        let share = |thread| seeds.clone().skip(thread).step_by(threads);
        let workers: Vec<_> =
            (0..threads).map(share).map(|seeds| scope.spawn(|| Vec::from_iter(seeds.filter_map(fault_in)))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{} games went wrong:\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
}
