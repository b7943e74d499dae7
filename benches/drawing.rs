//! Each drawing call, from Lua.

mod common;

use common::time_frames;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const SETUP: &str = "for address=0,0x2ffc,4 do poke4(address,rnd(-1)) end";

/// A name, the calls in a frame, and the call.
const CALLS: [(&str, u64, &str); 18] = [
    ("pset", 20_000, "pset(9,9,7)"),
    ("line", 5000, "line(3,9,100,60,7)"),
    ("upright_line", 5000, "line(9,0,9,127,7)"),
    ("small_rectfill", 20_000, "rectfill(9,9,12,12,7)"),
    ("rectfill", 1000, "rectfill(0,0,127,127,7)"),
    ("circ", 2000, "circ(64,64,30,7)"),
    ("small_circfill", 10_000, "circfill(64,64,3,7)"),
    ("circfill", 2000, "circfill(64,64,30,7)"),
    ("spr", 10_000, "spr(1,9,9)"),
    ("recoloured_spr", 10_000, "pal(1,2) spr(1,9,9,1,1,true)"),
    ("sspr", 200, "sspr(0,0,32,32,0,0,100,100)"),
    ("sspr_column", 5000, "sspr(9,0,1,32,9,0,1,100)"),
    ("map", 100, "map(0,0,-3,-3)"),
    ("opaque_map", 100, "palt(0,false) map(0,0,-3,-3)"),
    ("tline", 2000, "tline(0,9,127,9,1,1,.1,.03)"),
    ("print", 5000, "print('hello, world',9,9,7)"),
    ("outlined_print", 1000, "print('\\^o1ffhello, world',9,9,7)"),
    ("mget", 20_000, "mget(9,9)"),
];

fn drawing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("drawing");
    for (name, times, work) in CALLS {
        group.throughput(Throughput::Elements(times));
        group.bench_function(name, |bencher| time_frames(bencher, SETUP, times, work));
    }
}

criterion_group!(benches, drawing);
criterion_main!(benches);
