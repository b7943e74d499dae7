//! From a change in the editor to its findings, through the real program and its pipes.

#[path = "../tests/language_client/mod.rs"]
mod language_client;

use criterion::{Criterion, criterion_group, criterion_main};
use language_client::Client;

/// Just under PICO-8's limits of 8,192 tokens and 65,535 characters, with one name mistyped.
fn full_cart() -> String {
    let function = |n: u32| {
        let comment =
            format!("-- moves thing {n} by its speed, and turns it round at the edge of room {}\n", n * 7919 % 997);
        format!(
            "{comment}-- and plays a sound when it does so\nfunction move_{n}(o)\n o.x+=o.speed*{n}\n if (o.x>{n}) o.speed*=-1 sfx({n})\n return o\nend\n"
        )
    };
    format!("pico-8 cartridge\nversion 43\n__lua__\n{}move_1(mvoe_2)\n", (0..314).map(function).collect::<String>())
}

fn findings(criterion: &mut Criterion) {
    let (mut client, cart) = (Client::start(), full_cart());
    criterion
        .bench_function("findings_in_a_full_cart", |bencher| bencher.iter(|| client.write("untitled:full", &cart)));
    criterion.bench_function("completion_in_a_full_cart", |bencher| {
        bencher.iter(|| client.at("completion", "untitled:full", (6, 1)))
    });
}

criterion_group!(benches, findings);
criterion_main!(benches);
