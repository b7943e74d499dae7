//! What keeping the past costs, beside the same minute of play without it.
//!
//! With `BONK8_CARTS` set to a file that lists carts, one to a line, it gives the median and the worst of those.

use std::time::{Duration, Instant};
use std::{env, fs};

use bonk8::front_end::{Cart, MemoryStorage, Playthrough, Start};
use bonk8::{Input, State};

const MINUTE: u64 = 3600;
const FULL_HEAP: &[u8] =
    b"list={} while stat(0)<2000 do for i=1,200 do add(list,{x=rnd(),y=i,name='n'..#list}) end end \
    function _update60() end";
const CARTS: [(&str, &[u8]); 3] = [
    ("the platformer", include_bytes!("../carts/platformer.p8")),
    ("the shooter", include_bytes!("../carts/shooter.p8")),
    ("a full heap", FULL_HEAP),
];

/// Megabytes for the minute, the percentage of a core that keeping it takes, and milliseconds for a tick of rewinding.
fn measure(name: &str, cart: &[u8]) -> Option<[f64; 3]> {
    let start = || {
        Playthrough::new(Cart::read_alone(name, cart).ok()?, Start::default(), Box::<MemoryStorage>::default(), None)
            .ok()
    };
    let mut runs = [start()?, start()?];
    runs[1].keep_history();
    let (mut times, mut input) = ([Duration::ZERO; 2], Input::default());
    // Step by step in turn, so that whatever else the machine is doing falls on both.
    for step in 0..MINUTE {
        input.buttons[0] = u8::from(step % 20 < 10) << 5 | 1 << (step / 50 % 5);
        for (run, time) in runs.iter_mut().zip(&mut times) {
            let began = Instant::now();
            run.step(&input);
            *time += began.elapsed();
        }
    }
    let [_, mut kept] = runs;
    (*kept.console().state() == State::Running).then_some(())?;
    let (megabytes, began) = (kept.history_bytes() as f64 / 1e6, Instant::now());
    (0..60).for_each(|_| assert_eq!(kept.rewind(2), Ok(true)));
    let share = times[1].saturating_sub(times[0]).as_secs_f64() / 60.0;
    Some([megabytes, 100.0 * share, began.elapsed().as_secs_f64() * 1000.0 / 60.0])
}

fn print(what: &str, [megabytes, percent, milliseconds]: [f64; 3]) {
    println!("{what}: {megabytes:.1} MB a minute, {percent:.2}% of a core more, {milliseconds:.2} ms a tick to rewind");
}

fn main() {
    let Ok(list) = env::var("BONK8_CARTS") else {
        return CARTS
            .into_iter()
            .for_each(|(name, cart)| print(name, measure("bench.p8", cart).expect("the cart runs")));
    };
    let list = fs::read_to_string(list).expect("the list can be read");
    let all: Vec<_> = list.lines().filter_map(|path| measure(path, &fs::read(path).ok()?)).collect();
    for (which, at) in [("median", all.len() / 2), ("worst", all.len() - 1)] {
        let ranked = |column: usize| {
            let mut figures: Vec<f64> = all.iter().map(|row| row[column]).collect();
            *figures.select_nth_unstable_by(at, f64::total_cmp).1
        };
        print(&format!("{which} of {} carts", all.len()), [0, 1, 2].map(ranked));
    }
}
