//! What a session's checkpoints cost, beside the same play without them, and how long a seek takes after ten minutes.
//!
//! With `BONK8_CARTS` set to a file that lists carts, one to a line, it gives the median and the worst of those.

mod played;

use std::time::{Duration, Instant};

use bonk8::{Options, Session, State};
use played::{MINUTE, input};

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

fn main() {
    played::report(&CARTS, COLUMNS, measure);
}
