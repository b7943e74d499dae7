//! Coroutines.

use super::binding::*;
use crate::lua::nested::{Status, yield_values};
use crate::lua::runtime::{Reply, Request};
use crate::spec::p8scii;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Coroutines", functions: &[
    Function::new("cocreate(action)", native!(|call| call.give_coroutine()),
        "Gives a coroutine that will run the function `action`."),
    Function::new("coresume(coroutine,...)", native!(coresume),
        "Runs a coroutine until it yields or ends. Gives `true` and its values, or `false` and its error: \
         `assert(coresume(c))` reports that error."),
    Function::new("costatus(coroutine)", native!(costatus),
        "Gives `\"suspended\"`, `\"running\"`, `\"normal\"` or `\"dead\"`."),
    Function::new("yield(...)", yield_values,
        "Goes back to `coresume` with these values. Outside a coroutine, waits a frame."),
    Function::new("trace([coroutine],[message])", native!(trace), "Gives the functions that are running, as text."),
]};

fn coresume(call: &mut Call) -> Outcome {
    let coroutine = call.coroutine(0).ok_or_else(|| call.bad_argument(0, "coresume", "coroutine expected"))?;
    // In PICO-8 this is a Lua wrapper, which unpacks the results. [cpu/control_flow]
    call.charge(34);
    let refusal: &[u8] = match call.status(coroutine) {
        Status::Suspended => {
            return call.give_resumed(coroutine).inspect(|results| call.charge_system(4 * i64::from(results.0)));
        }
        Status::Dead => b"corolib: cannot resume dead coroutine",
        Status::Running | Status::Normal => b"cannot resume non-suspended coroutine",
    };
    call.charge_system(8);
    call.give_all([false.into(), call.string(refusal)])
}

fn costatus(call: &mut Call) -> Outcome {
    let coroutine = call.coroutine(0).ok_or_else(|| call.bad_argument(0, "costatus", "coroutine expected"))?;
    call.give_text(match call.status(coroutine) {
        Status::Running => b"running",
        Status::Suspended => b"suspended",
        Status::Normal => b"normal",
        Status::Dead => b"dead",
    })
}

fn trace(call: &mut Call) -> Outcome {
    let coroutine = call.coroutine(0);
    let mut text = call.text(coroutine.is_some().into()).map(|message| [message, b"\n"].concat()).unwrap_or_default();
    text.extend(b"stack traceback:");
    if let Reply::Lines(lines) = call.ask(Request::Describe(call.levels(coroutine)))? {
        lines.iter().for_each(|line| text.extend(p8scii::from_unicode(format!("\n\t{line}").as_bytes())));
        call.toil(50_000 * lines.len());
    }
    call.give_text(&text)
}
