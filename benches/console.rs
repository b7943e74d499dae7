//! The console's speed on the project's own carts. Each group's first entry is the one to divide the others by.

use std::hint::black_box;

use bonk8::{Console, Input, Options, State};
use criterion::{BatchSize, Criterion, criterion_group, criterion_main};

const GAMES: [(&str, &[u8]); 4] = [
    ("blank", b"function _update60() end"),
    ("collide", include_bytes!("../carts/collide.p8")),
    ("platformer", include_bytes!("../carts/platformer.p8")),
    ("shooter", include_bytes!("../carts/shooter.p8")),
];

/// Each runs for as long as the virtual CPU lets it.
const WORKLOADS: [(&str, &str); 8] = [
    ("empty loop", "for i=1,1000 do end"),
    ("arithmetic", "local a=0 for i=1,1000 do a=(a*3+i)%97^^i\\5 end"),
    ("fields", "for o in all(list) do o.x+=o.dx if (o.x>99) o.x=0\nend"),
    ("add and del", "local t={} foreach(list,function(o) add(t,o) end) for o in all(t) do del(t,o) end"),
    ("garbage", "for i=1,100 do local t={x=i,s='n'..i} end"),
    ("pset", "for i=0,127 do pset(i,i,i) end"),
    ("sprites and map", "map() for i=0,127 do spr(i,i,i) end"),
    ("text", "print('the quick brown fox',3,3,7)"),
];

fn load(cart: &[u8]) -> Console {
    Console::load("bench.p8", cart, Options::default()).expect("the cart compiles")
}

/// Ten seconds of walking to and fro and firing.
fn play(console: &mut Console) {
    let mut input = Input::default();
    for tick in 0..600 {
        input.buttons[0] = 1 << (tick / 90 % 2) | u8::from(tick % 20 < 10) << 5;
        black_box(console.step(&input).samples);
    }
    assert_eq!(*console.state(), State::Running);
}

fn measure(criterion: &mut Criterion, group: &str, carts: impl IntoIterator<Item = (&'static str, Vec<u8>)>) {
    let mut group = criterion.benchmark_group(group);
    group.sample_size(10);
    for (name, cart) in carts {
        group.bench_function(name, |bencher| bencher.iter_batched_ref(|| load(&cart), play, BatchSize::PerIteration));
    }
}

fn ten_seconds(criterion: &mut Criterion) {
    measure(criterion, "ten seconds of a game", GAMES.map(|(name, cart)| (name, cart.to_vec())));
    let set_up = "memset(0,0x10,0x3000) list={} for i=1,100 do add(list,{x=i,dx=.5}) end";
    let looped = |(name, work)| (name, format!("{set_up} while true do {work} end").into_bytes());
    measure(criterion, "ten seconds at full CPU", WORKLOADS.map(looped));
}

/// Up to the first frame, for code of about PICO-8's limit of 8192 tokens, and for ten times as much.
fn start_up(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("start-up");
    for (name, functions) in [("full size", 320), ("ten times that", 3200)] {
        let function =
            |n| format!("function f{n}(o)\n if (o.x>{n}) o.dx*=-1\n spr({n},o.x,o.y) print('f{n}',1,2)\nend\n");
        let code = (0..functions).map(function).collect::<String>() + "function _draw() end";
        group.bench_function(name, |bencher| bencher.iter(|| load(code.as_bytes()).step(&Input::default()).flipped));
    }
}

criterion_group!(benches, ten_seconds, start_up);
criterion_main!(benches);
