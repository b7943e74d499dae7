//! Printing on the screen.

use borsh::BorshDeserialize;
use mlua::ffi::lua_CFunction;

use super::binding::*;
use super::drawing::{pixels, point, take_pen};
use super::strings::spell;
use crate::lua::runtime::Wait;
use crate::machine::Machine;
use crate::machine::video::state;
use crate::machine::video::text::{Pause, Printer};

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Text", functions: &[
    Function::new("print(value,[x],[y],[colour])", PRINT,
        "Prints a value, with P8SCII control codes. `print(value,[colour])` prints at the cursor, and scrolls the \
         screen at the bottom. Gives the largest `x` and `y` that the cursor reached. `?` at the start of a line is \
         short for it."),
    Function::new("cursor([x],[y],[colour])", native!(cursor),
        "Moves the cursor, and the column where new lines start. Gives the old `x`, `y` and pen."),
]};

pub const PRINT: lua_CFunction = native!(print);

/// The stage of a text that has had to wait.
const GOING_ON: u8 = 1;

/// [text/print_values, text/delay_codes]
fn print(call: &mut Call) -> Outcome {
    if call.stage() == GOING_ON {
        return go_on_printing(call);
    }
    // In PICO-8 a function in Lua comes first, and these are its cycles. [cpu/text_calls]
    if call.count() == 0 {
        call.charge(17);
        return NOTHING;
    }
    call.charge(70);
    let text = spell(call, call.value(0), false)?;
    let position = (call.count() > 2).then(|| point(call, 1));
    let colour_index = if position.is_some() { 3 } else { 1 };
    take_pen(call, colour_index);
    let background = call.int(colour_index) as u8 >> 4;
    let Machine { ram, video, .. } = call.machine();
    let printer = Printer::new(ram, &mut video.cursor, position, background);
    print_rest(call, text, Printing { printer, has_waited: false, frames_left: 0 })
}

#[derive(borsh::BorshSerialize, BorshDeserialize)]
struct Printing {
    printer: Printer,
    has_waited: bool,
    frames_left: u32,
}

#[inline]
fn print_rest<'c>(call: &mut Call<'c>, string: Value<'c>, mut printing: Printing) -> Outcome {
    let text = string.as_text().unwrap_or_default();
    while printing.frames_left == 0 {
        let pixels = pixels(call);
        let Machine { ram, video, .. } = call.machine();
        let (pause, cycles) = printing.printer.run(ram, pixels, &mut video.cursor, text);
        call.charge_system(cycles.into());
        match pause {
            // PICO-8 loses the results of a text that has waited. [text/cut_off_codes]
            Pause::Done(_) if printing.has_waited => return NOTHING,
            Pause::Done(reached) => return call.give_all([reached.x, reached.y]),
            Pause::Frames(0) if call.is_spent() => return Err(wait(call, Wait::Overrun, string, &printing)),
            Pause::Frames(count) => printing.frames_left = count,
            Pause::Sound(notes) => {
                let Machine { ram, audio, .. } = call.machine();
                audio.play_print_code(ram, &text[notes]);
            }
        }
    }
    printing.has_waited = true;
    printing.frames_left -= 1;
    Err(wait(call, Wait::Frame { flips: false }, string, &printing))
}

/// Keeps the text, and then the bytes of `printing` as numbers, which take no room in the cart's memory.
#[cold]
fn wait<'c>(call: &mut Call<'c>, wait: Wait, string: Value<'c>, printing: &Printing) -> Raise {
    let bytes = borsh::to_vec(printing).expect("writing to memory cannot fail");
    let values: Vec<_> = std::iter::once(string).chain(bytes.into_iter().map(Value::from)).collect();
    call.next_stage_after(wait, GOING_ON, &values)
}

#[cold]
fn go_on_printing(call: &mut Call) -> Outcome {
    let string = Value::from(call.recall());
    let bytes: Vec<u8> = std::iter::from_fn(|| Some(call.recall()?.as_number()?.int() as u8)).collect();
    let length = string.as_text().map_or(0, <[u8]>::len);
    match Printing::try_from_slice(&bytes) {
        Ok(printing) if printing.printer.could_be_printing(length) => print_rest(call, string, printing),
        _ => Err(call.fatal("the snapshot is damaged")),
    }
}

/// [text/cursor]
fn cursor(call: &mut Call) -> Outcome {
    let position = point(call, 0);
    let Machine { ram, video, .. } = call.machine();
    let (old, pen) = (video.cursor.position(ram), state::pen(ram));
    video.cursor.jump(ram, position);
    take_pen(call, 2);
    call.give_all([old.x, old.y, pen.into()])
}
