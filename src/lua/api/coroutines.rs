//! Coroutines.

use super::binding::*;
use crate::lua::threads::{Coroutine, Status};
use crate::lua::traceback::TOO_DEEP;
use crate::spec::p8scii;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Coroutines", functions: &[
    Function::new("cocreate(action)", native!(cocreate),
        "Gives a coroutine that will run the function `action`."),
    Function::new("coresume(coroutine,...)", native!(coresume),
        "Runs a coroutine until it yields or ends. Gives `true` and its values, or `false` and its error: \
         `assert(coresume(c))` reports that error."),
    Function::new("costatus(coroutine)", native!(costatus),
        "Gives `\"suspended\"`, `\"running\"`, `\"normal\"` or `\"dead\"`."),
    Function::new("yield(...)", native!(|call| call.give_yield()),
        "Goes back to `coresume` with these values. Outside a coroutine, waits a frame."),
    Function::new("trace([coroutine],[message])", native!(trace), "Gives the functions that are running, as text."),
]};

fn coroutine<'c>(call: &Call<'c>, function: &str) -> Result<Coroutine<'c>, Raise> {
    call.value(0).as_coroutine().ok_or_else(|| call.bad_argument(0, function, "coroutine expected"))
}

fn cocreate(call: &mut Call) -> Outcome {
    if call.value(0).kind() != Kind::Function {
        return Err(call.wrong_type(0, "cocreate", Kind::Function));
    }
    let coroutine = call.new_coroutine([call.value(0)]);
    call.give(coroutine)
}

/// In PICO-8 this is a Lua wrapper, which unpacks the results. [cpu/control_flow]
fn coresume(call: &mut Call) -> Outcome {
    const HAS_RUN: u8 = 1;
    const WRAPPER: i64 = 34;
    const PER_RESULT: i64 = 4;
    let coroutine = coroutine(call, "coresume")?;
    if call.stage() == HAS_RUN {
        let results = call.give_results_of(coroutine)?;
        call.charge_system(PER_RESULT * i64::from(results.0));
        return Ok(results);
    }
    call.charge(WRAPPER);
    let refusal: &[u8] = match call.status(coroutine) {
        Status::Suspended if call.can_nest() => return Err(call.next_stage_after_resuming(HAS_RUN)),
        Status::Suspended => {
            call.note_caught(TOO_DEEP.as_bytes());
            TOO_DEEP.as_bytes()
        }
        Status::Dead => b"corolib: cannot resume dead coroutine",
        Status::Running | Status::Normal => b"cannot resume non-suspended coroutine",
    };
    call.charge_system(2 * PER_RESULT);
    call.give_all([false.into(), call.string(refusal)])
}

fn costatus(call: &mut Call) -> Outcome {
    let coroutine = coroutine(call, "costatus")?;
    call.give_text(match call.status(coroutine) {
        Status::Running => b"running",
        Status::Suspended => b"suspended",
        Status::Normal => b"normal",
        Status::Dead => b"dead",
    })
}

fn trace(call: &mut Call) -> Outcome {
    let coroutine = call.value(0).as_coroutine();
    let mut text = call.text(coroutine.is_some().into()).map(|message| [message, b"\n"].concat()).unwrap_or_default();
    text.extend(b"stack traceback:");
    let levels = call.levels(coroutine);
    let lines = call.services().0.describe(&levels);
    lines.iter().for_each(|line| text.extend(p8scii::from_unicode(format!("\n\t{line}").as_bytes())));
    call.add_host_work(50_000 * lines.len());
    call.give_text(&text)
}
