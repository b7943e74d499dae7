//! What the benchmarks that play a cart for minutes share.

use std::{env, fs};

use bonk8::Input;

pub const MINUTE: u64 = 3600;

pub fn input(step: u64) -> Input {
    let mut input = Input::default();
    input.buttons[0] = u8::from(step % 20 < 10) << 5 | 1 << (step / 50 % 5);
    input
}

/// Prints the figures of `carts`. With `BONK8_CARTS` set to a file that lists others, one to a line, it prints the median
/// and the worst of those, but for any that `measure` has no figures for.
pub fn report<const N: usize>(carts: &[(&str, &[u8])], units: [&str; N], measure: fn(&str, &[u8]) -> Option<[f64; N]>) {
    let print = |what: &str, figures: [f64; N]| {
        let figures: Vec<String> =
            figures.iter().zip(units).map(|(figure, unit)| format!("{figure:.2} {unit}")).collect();
        println!("{what}: {}", figures.join(", "));
    };
    let Ok(list) = env::var("BONK8_CARTS") else {
        for (name, cart) in carts {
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
