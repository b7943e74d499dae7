//! Printing on the screen.

use super::binding::*;
use super::drawing::{point, take_pen};
use super::strings::to_text;
use crate::machine::Machine;
use crate::machine::video::state;
use crate::machine::video::text::{Pause, Printer};

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Text", functions: &[
    Function::new("print(value,[x],[y],[colour])", native!(print),
        "Prints a value, with P8SCII control codes. `print(value,[colour])` prints at the cursor, and scrolls the \
         screen at the bottom. Gives the largest `x` and `y` that the cursor reached. `?` at the start of a line is \
         short for it."),
    Function::new("cursor([x],[y],[colour])", native!(cursor),
        "Moves the cursor, and the column where new lines start. Gives the old `x`, `y` and pen."),
]};

/// [text/print_values, text/delay_codes]
fn print(call: &mut Call) -> Outcome {
    // In PICO-8 a function in Lua comes first, and these are its cycles. [cpu/text_calls]
    if call.count() == 0 {
        call.charge(17);
        return NOTHING;
    }
    call.charge(70);
    let text = to_text(call, call.value(0))?;
    let position = (call.count() > 2).then(|| point(call, 1));
    let colour_index = if position.is_some() { 3 } else { 1 };
    take_pen(call, colour_index);
    let background = call.int(colour_index) as u8 >> 4;
    let Machine { ram, video, .. } = call.machine();
    let mut printer = Printer::new(ram, &mut video.cursor, position, background);
    let mut has_waited = false;
    loop {
        let Machine { ram, video, .. } = call.machine();
        let (pause, cycles) = printer.run(ram, &mut video.cursor, text);
        call.charge_system(cycles.into());
        match pause {
            // PICO-8 loses the results of a text that has waited. [text/cut_off_codes]
            Pause::Done(_) if has_waited => return NOTHING,
            Pause::Done(reached) => return call.give_all([reached.x, reached.y]),
            Pause::Frames(0) => call.wait_if_spent()?,
            Pause::Frames(count) => {
                has_waited = true;
                (0..count).try_for_each(|_| call.wait_frame())?;
            }
            Pause::Sound(notes) => {
                let Machine { ram, audio, .. } = call.machine();
                audio.play_print_code(ram, &text[notes]);
            }
        }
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
