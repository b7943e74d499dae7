//! What the driver of `bonk8 test` is built on.

use super::binding::*;
use crate::lua::outbox::{Reach, Screenshot};
use crate::lua::runtime::Ending;
use crate::machine::controls::{Input, PLAYERS};
use crate::machine::video;
use crate::spec::p8scii;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Tests", functions: &[
    Function::new("_test_hold(...)", native!(hold), "Holds just these buttons.").available(Availability::InTests),
    Function::new("_test_screen(name)", native!(screen), "Has the screen compared.").available(Availability::InTests),
    Function::new("_test_reach(number,buttons,seconds,budget,seed,goal,...)", native!(reach), "Asks for a route.")
        .available(Availability::InTests),
    Function::new("_test_again([parameter])", native!(again), "Has the machine reset, and gives the cart's code.")
        .available(Availability::InTests),
    Function::new("_test_join(old,new)", native!(join), "Has one closure use the variables of another.")
        .available(Availability::InTests),
    Function::new("_test_pass()", native!(pass), "Ends the test.").available(Availability::InTests),
]};

fn hold(call: &mut Call) -> Outcome {
    let mut buttons = [0; PLAYERS];
    for index in 0..call.count() {
        let button = call.value(index).as_number().and_then(|button| usize::try_from(button.int()).ok());
        let button = button.filter(|&button| button < 8 * PLAYERS);
        let button = button.ok_or_else(|| call.bad_argument(index, "hold", "a button from 0 to 5 expected"))?;
        buttons[button / 8] |= 1 << (button % 8);
    }
    let system = call.system();
    system.outbox.test.buttons = buttons;
    system.machine.controls.receive(&Input { buttons, ..Input::default() });
    NOTHING
}

fn screen(call: &mut Call) -> Outcome {
    let is_plain =
        |name: &&[u8]| !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    let name = call.text(0).filter(is_plain);
    let name = name.ok_or_else(|| call.bad_argument(0, "screen", "a name of letters, digits, _ and - expected"))?;
    let mut shot = Screenshot { name: p8scii::to_unicode(name), picture: Box::new([0; _]), levels: call.levels(None) };
    call.add_host_work(1_000_000);
    let system = call.system();
    video::display(&system.machine.ram, &mut shot.picture);
    system.outbox.test.screens.push(shot);
    NOTHING
}

/// The driver has checked its arguments. A budget may be text, as few frames fit a number.
fn reach(call: &mut Call) -> Outcome {
    let text = |index: usize| call.text(index).unwrap_or_default().to_vec();
    let budget =
        call.text(3).map(|digits| str::from_utf8(digits).ok()?.parse().ok().filter(|&frames: &u64| frames > 0));
    let complaint = "`budget` is a count of frames, in quotes if it is over 32767, as in budget=\"500000\"";
    let reach = Reach {
        number: call.int(0) as u32,
        buttons: call.value(1).as_number().map(|bits| bits.int() as u16),
        seconds: call.value(2).as_number().map(|seconds| f64::from(seconds.0.max(1)) / f64::from(Fix::ONE.0)),
        budget: budget.map(|frames| frames.ok_or_else(|| Raise::error(complaint))).transpose()?,
        seed: call.int(4) as u32,
        goal: text(5),
        hints: (6..call.count()).map(text).collect(),
        levels: call.levels(None),
    };
    call.outbox().test.reach = Some(reach);
    NOTHING
}

fn again(call: &mut Call) -> Outcome {
    call.outbox().test.restart = Some(call.text(0).map(<[u8]>::to_vec));
    let cart = call.cart_function();
    call.give(cart)
}

fn join(call: &mut Call) -> Outcome {
    call.join_upvalues(call.value(0), call.value(1));
    NOTHING
}

fn pass(call: &mut Call) -> Outcome {
    call.outbox().test.has_passed = true;
    Err(call.end(Ending::Stop))
}
