//! Buttons.

use super::binding::*;
use crate::machine::controls::PLAYERS;
use crate::spec::memory::BUTTONS;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Input", functions: &[
    Function::new("btn([button],[player])", native!(btn),
        "Tells whether a button is held: 0 to 5 are ⬅️ ➡️ ⬆️ ⬇️ 🅾️ ❎. Alone, gives a bit for each button of the \
         first two players."),
    Function::new("btnp([button],[player])", native!(btnp),
        "Tells whether a button has just been pressed. A held one repeats after 15 frames, and then every 4."),
    Function::new("_update_buttons([ticks])", native!(update_buttons),
        "Reads the buttons again, as each frame does, and moves `t()` on by so many sixtieths of a second."),
]};

/// [input/arguments]
fn report(call: &mut Call, buttons: [u8; PLAYERS]) -> Outcome {
    if call.count() == 0 {
        return call.give(i32::from(buttons[0]) | i32::from(buttons[1]) << 8);
    }
    call.charge_system(8);
    let glyph = call
        .value(0)
        .as_text()
        .and_then(|text| super::glyph_constants().find(|(glyph, _)| text.first() == Some(glyph)));
    let button = glyph.map_or(call.int(0), |(_, button)| button.int());
    let held = buttons.get(call.int(1) as usize).copied().unwrap_or(0);
    call.give(if button < 0 { held != 0 } else { button < 8 && held >> button & 1 != 0 })
}

fn btn(call: &mut Call) -> Outcome {
    let ram = &call.machine().ram;
    let held = std::array::from_fn(|player| ram[BUTTONS + player]);
    report(call, held)
}

fn btnp(call: &mut Call) -> Outcome {
    let pressed = call.machine().controls.pressed;
    report(call, pressed)
}

fn update_buttons(call: &mut Call) -> Outcome {
    let (ticks, machine) = (call.int(0), call.machine());
    machine.clock.advance(ticks as u32);
    machine.poll_buttons();
    NOTHING
}
