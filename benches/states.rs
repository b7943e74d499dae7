//! Saving a state and loading it again, beside one step of the same cart.
//!
//! With `BONK8_CARTS` set to a file that lists carts, one to a line, it gives the median of those instead.

use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

use bonk8::{Console, Input, Options, State};
use criterion::{Criterion, criterion_group, criterion_main};

/// As much as PICO-8 holds, in the small tables and strings that cost a snapshot most.
const FULL_HEAP: &[u8] = b"list={} while stat(99)<2048 or stat(0)<2048 do \
    for i=1,200 do add(list,{x=rnd(),y=i,name='n'..#list,act=function() return i end}) end end \
    poke(0x4300,1) function _update60() end";

const CARTS: [(&str, &[u8]); 3] = [
    ("the platformer", include_bytes!("../carts/platformer.p8")),
    ("the shooter", include_bytes!("../carts/shooter.p8")),
    ("a full heap", FULL_HEAP),
];

/// The cart after five seconds of pressing X.
fn played(name: &str, cart: &[u8]) -> Option<Console> {
    let mut console = Console::load(name, cart, Options::default()).ok()?;
    let mut input = Input::default();
    for tick in 0..300 {
        input.buttons[0] = u8::from(tick % 20 < 10) << 5;
        console.step(&input);
    }
    (*console.state() == State::Running).then_some(console)
}

fn round_trip(console: &mut Console) -> usize {
    let state = console.save_state();
    console.load_state(&state).expect("a console takes its own state");
    state.len()
}

fn states(criterion: &mut Criterion) {
    if let Ok(list) = env::var("BONK8_CARTS") {
        return survey(&fs::read_to_string(list).expect("the list can be read"));
    }
    for (name, cart) in CARTS {
        let mut console = played("bench.p8", cart).expect("the cart runs");
        assert!(cart != FULL_HEAP || console.ram()[0x4300] == 1, "the heap is full by now");
        let mut group = criterion.benchmark_group(format!("{name}, {} KB", console.save_state().len() / 1000));
        group.sample_size(20).measurement_time(Duration::from_secs(2));
        group.bench_function("save", |bencher| bencher.iter(|| console.save_state()));
        group.bench_function("save and load", |bencher| bencher.iter(|| round_trip(&mut console)));
        group.bench_function("one step", |bencher| bencher.iter(|| console.step(&Input::default()).flipped));
    }
}

fn survey(list: &str) {
    let consoles = list.lines().filter_map(|path| played(path, &fs::read(path).ok()?));
    let best_of_ten = |mut console: Console| {
        let timed = (0..10).map(|_| {
            let start = Instant::now();
            let size = black_box(round_trip(&mut console));
            (start.elapsed(), size / 1000)
        });
        timed.min().expect("there are ten")
    };
    let (mut times, mut sizes): (Vec<_>, Vec<_>) = consoles.map(best_of_ten).unzip();
    times.sort();
    sizes.sort();
    for (which, at) in [("median", times.len() / 2), ("worst", times.len() - 1)] {
        println!("{which} of {} carts: {:.2?} to save and load, {} KB", times.len(), times[at], sizes[at]);
    }
}

criterion_group!(benches, states);
criterion_main!(benches);
