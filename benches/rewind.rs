//! What a session's checkpoints cost, beside the same play without them, and how long a seek takes after ten minutes.
//!
//! With `BONK8_CARTS` set to a file that lists carts, one to a line, it gives the median and the worst of those.

use std::time::{Duration, Instant};
use std::{env, fs};

use bonk8::{Input, Options, Session, State};

const MINUTE: u64 = 3600;
const SEEKS: u64 = 100;
const FULL_HEAP: &[u8] =
    b"list={} while stat(0)<2000 do for i=1,200 do add(list,{x=rnd(),y=i,name='n'..#list}) end end \
    function _update60() end";
const CARTS: [(&str, &[u8]); 3] = [
    ("the platformer", include_bytes!("../carts/platformer.p8")),
    ("the shooter", include_bytes!("../carts/shooter.p8")),
    ("a full heap", FULL_HEAP),
];
const COLUMNS: [&str; 5] = [
    "MB for a minute",
    "% of a core more",
    "ms for a tick of rewinding",
    "ms for a seek in ten minutes",
    "ms for the slowest seek",
];

fn input(step: u64) -> Input {
    let mut input = Input::default();
    input.buttons[0] = u8::from(step % 20 < 10) << 5 | 1 << (step / 50 % 5);
    input
}

fn time(session: &mut Session, action: impl FnOnce(&mut Session)) -> Duration {
    let began = Instant::now();
    action(session);
    let took = began.elapsed();
    session.take_effects();
    took
}

/// There are no figures for a cart that does not keep running.
fn measure(name: &str, cart: &[u8]) -> Option<[f64; COLUMNS.len()]> {
    let start = || Session::load(name, cart, Options::default()).ok();
    let (mut plain, mut kept, mut times) = (start()?, start()?, [Duration::ZERO; 2]);
    plain.set_checkpoints(false);
    // Step by step in turn, so that whatever else the machine is doing falls on both.
    for step in 0..MINUTE {
        times[0] += time(&mut plain, |session| _ = session.step(&input(step)));
        times[1] += time(&mut kept, |session| _ = session.step(&input(step)));
    }
    let megabytes = kept.checkpoint_bytes() as f64 / 1e6;
    for step in MINUTE..10 * MINUTE {
        time(&mut kept, |session| _ = session.step(&input(step)));
    }
    (*kept.console().state() == State::Running).then_some(())?;
    let mut seek = |step: u64| 1000.0 * time(&mut kept, |session| session.seek(step).expect("it seeks")).as_secs_f64();
    let rewinding: f64 = (1..=60).map(|tick| seek(10 * MINUTE - 2 * tick)).sum();
    // A stride that is prime to the length scatters them over all of it.
    let seeks: Vec<f64> = (1..=SEEKS).map(|count| seek(count * 22_247 % (10 * MINUTE))).collect();
    let (mean, slowest) = (seeks.iter().sum::<f64>() / SEEKS as f64, seeks.iter().copied().fold(0.0, f64::max));
    let percent = 100.0 * times[1].saturating_sub(times[0]).as_secs_f64() / 60.0;
    Some([megabytes, percent, rewinding / 60.0, mean, slowest])
}

fn print(what: &str, figures: [f64; COLUMNS.len()]) {
    let figures: Vec<String> =
        figures.iter().zip(COLUMNS).map(|(figure, unit)| format!("{figure:.2} {unit}")).collect();
    println!("{what}: {}", figures.join(", "));
}

fn main() {
    let Ok(list) = env::var("BONK8_CARTS") else {
        for (name, cart) in CARTS {
            print(name, measure("bench.p8", cart).expect("the cart runs"));
        }
        return;
    };
    let list = fs::read_to_string(list).expect("the list can be read");
    let all: Vec<_> = list.lines().filter_map(|path| measure(path, &fs::read(path).ok()?)).collect();
    for (which, at) in [("median", all.len() / 2), ("worst", all.len() - 1)] {
        let ranked = |column: usize| {
            let mut figures: Vec<f64> = all.iter().map(|row| row[column]).collect();
            *figures.select_nth_unstable_by(at, f64::total_cmp).1
        };
        print(&format!("{which} of {} carts", all.len()), std::array::from_fn(ranked));
    }
}
