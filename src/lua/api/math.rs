//! Arithmetic, bits and random numbers.

use super::binding::*;
use crate::machine::random;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Maths", functions: &[
    Function::new("flr(x)", native!(|call| as_operator(call, |x, _| x.floor())), "Rounds down.").local(),
    Function::new("ceil(x)", native!(|call| as_operator(call, |x, _| -(-x).floor())), "Rounds up.").local(),
    Function::new("abs(x)", native!(|call| call.give(call.number(0).abs())), "Gives `x` without its sign."),
    Function::new("sgn(x)", native!(sgn), "Gives -1 below zero, and otherwise 1."),
    Function::new("min(x,y)", native!(|call| call.give(call.number(0).min(call.number(1)))),
        "Gives the smaller number.").local(),
    Function::new("max(x,y)", native!(|call| call.give(call.number(0).max(call.number(1)))),
        "Gives the larger number.").local(),
    Function::new("mid(x,y,z)", native!(mid), "Gives the middle one of three numbers, and so clamps.").local(),
    Function::new("sqrt(x)", native!(sqrt), "Gives the square root, or 0 below zero."),
    Function::new("sin(turns)", native!(|call| call.give(call.number(0).sin())),
        "Gives the sine, upside down to suit the screen: `sin(0.25)` is -1.").local(),
    Function::new("cos(turns)", native!(|call| call.give(call.number(0).cos())),
        "Gives the cosine. A whole turn is 1.").local(),
    Function::new("atan2(dx,dy)", native!(|call| call.give(Fix::atan2(call.number(0), call.number(1)))),
        "Gives the direction of `dx,dy`, from 0 to 1, anticlockwise on the screen.").local(),
    Function::new("rnd([limit])", native!(rnd),
        "Gives a random number from 0 up to but not including `limit`, which is 1 if left out. \
         Given a list, gives one of its items."),
    Function::new("srand(seed)", native!(srand), "Restarts the random numbers from `seed`.").local(),
    Function::new("band(x,y)", native!(|call| as_operator(call, |x, y| Fix(x.0 & y.0))), "Is `x & y`.").local(),
    Function::new("bor(x,y)", native!(|call| as_operator(call, |x, y| Fix(x.0 | y.0))), "Is `x | y`.").local(),
    Function::new("bxor(x,y)", native!(|call| as_operator(call, |x, y| Fix(x.0 ^ y.0))), "Is `x ^^ y`.").local(),
    Function::new("bnot(x)", native!(|call| as_operator(call, |x, _| Fix(!x.0))), "Is `~x`.").local(),
    Function::new("shl(x,n)", native!(|call| as_operator(call, |x, n| x.shift_left(n.int()))), "Is `x << n`.").local(),
    Function::new("shr(x,n)", native!(|call| as_operator(call, |x, n| x.shift_right(n.int()))),
        "Is `x >> n`, which keeps the sign.").local(),
    Function::new("lshr(x,n)", native!(|call| as_operator(call, |x, n| x.shift_left(-n.int()))),
        "Is `x >>> n`, which shifts in zeros.").local(),
    Function::new("rotl(x,n)", native!(|call| as_operator(call, |x, n| x.rotate_left(n.int()))),
        "Is `x <<> n`: rotates the 32 bits left.").local(),
    Function::new("rotr(x,n)", native!(|call| as_operator(call, |x, n| x.rotate_left(-n.int()))),
        "Is `x >>< n`: rotates the 32 bits right.").local(),
]};

/// These get a cycle back for each argument. [cpu/math_and_string_calls]
#[inline]
fn as_operator(call: &mut Call, operator: impl Fn(Fix, Fix) -> Fix) -> Outcome {
    call.charge(-(call.count() as i64));
    if call.count() > 2 {
        call.add_host_work(10 * call.count());
    }
    call.give(operator(call.number(0), call.number(1)))
}

fn sgn(call: &mut Call) -> Outcome {
    call.give(if call.number(0) < Fix::ZERO { -1 } else { 1 })
}

fn mid(call: &mut Call) -> Outcome {
    let (x, y, z) = (call.number(0), call.number(1), call.number(2));
    call.give(z.clamp(x.min(y), x.max(y)))
}

fn sqrt(call: &mut Call) -> Outcome {
    call.charge_system(28);
    call.give(call.number(0).sqrt())
}

/// [random/limits, random/table]
fn rnd(call: &mut Call) -> Outcome {
    call.charge_system(8);
    let Some(list) = call.value(0).as_table() else {
        let limit = call.given(0).unwrap_or(Fix::ONE);
        let number = random::below(&mut call.machine().ram, limit);
        return call.give(number);
    };
    let index = match call.recall() {
        Some(drawn) => drawn,
        // An empty list takes no step, but is still read. [tables/meta_and_library]
        None if list.length() <= 0 => 1.into(),
        None => ((random::next(&mut call.machine().ram) >> 8) as i32 % list.length() + 1).into(),
    };
    // `__index` may have the function run again, and the number must not be drawn twice.
    if call.stage() == 0 && list.metatable().is_some() && list.get(index).is_nil() {
        return Err(call.next_stage(1, &[index]));
    }
    let item = call.index(list.into(), index)?;
    call.give(item)
}

fn srand(call: &mut Call) -> Outcome {
    call.charge_system(16);
    let seed = call.number(0);
    random::seed(&mut call.machine().ram, seed);
    call.give(0)
}
