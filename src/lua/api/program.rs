//! Frames, time, the pause menu, and starting and stopping.

use mlua::ffi::lua_CFunction;

use super::binding::*;
use super::{strings, unavailable};
use crate::lua::outbox::Event;
use crate::lua::runtime::{Ending, MENU_ITEMS, MenuItem, Wait};
use crate::spec::p8scii;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "The program", functions: &[
    Function::new("time()", TIME, "Gives the seconds since the cart started, by its count of frames.").local(),
    Function::new("t()", TIME, "Is short for `time()`."),
    Function::new("flip()", native!(|call| call.give_frame(true)),
        "Shows the screen and waits for the next frame. A cart with `_update` or `_draw` does not need it."),
    Function::new("holdframe()", HOLD_FRAME, "Keeps the screen from being shown until the next `flip`."),
    Function::new("_set_fps(fps)", native!(set_fps), "Sets the rate of `flip`: 15, 30 or 60."),
    Function::new("menuitem(index,[label],[action])", native!(menuitem),
        "Puts an item in place 1 to 5 of the pause menu, or removes it. `action` gets the pressed buttons, and keeps \
         the menu open by returning `true`. Inside it, an `index` of nil is the item itself."),
    Function::new("run([parameter])", native!(run), "Restarts the cart. `stat(6)` then gives `parameter`."),
    Function::new("stop([message],[x],[y],[colour])", native!(stop), "Prints `message`, and ends the cart."),
    Function::new("reset()", native!(reset), "Resets the draw state and the other registers from 0x5f00 to 0x5f7f."),
    Function::new("extcmd(command,[argument])", native!(extcmd),
        "Asks the player to `\"pause\"`, `\"reset\"`, `\"go_back\"`, `\"shutdown\"`, `\"set_title\"`, show the data `\"folder\"`, or to capture: \
         `\"screen\"`, `\"label\"`, `\"rec\"` or `\"rec_frames\"` (a picture for each flip) and `\"video\"`, `\"audio_rec\"` and `\"audio_end\"`, named by `\"set_filename\"`."),
    Function::new("_set_mainloop_exists(state)", native!(set_main_loop),
        "Is a step of the main loop: unless `state` is 0, `flip` no longer moves `t()` or `btnp`."),
    Function::new("_startframe()", HOLD_FRAME, "Is a step of the main loop, and does what `holdframe` does."),
    Function::new("_mark_cpu(stage)", native!(mark_cpu), "Is a step of the main loop: stage 0 begins an update, and 1 the draw."),
    Function::new("_update_framerate()", native!(update_framerate),
        "Is a step of the main loop: it halves the frame rate if the previous update and draw were over budget."),
    Function::new("__flip()", native!(|call| call.give_frame(false)), "Is `flip`, but `--frames` does not count it."),
]};

/// Two names for one function, which are equal in every build.
const TIME: lua_CFunction = native!(time);

fn time(call: &mut Call) -> Outcome {
    let time = call.machine().clock.time();
    call.give(time)
}

/// Two names for one function, which are equal in every build.
const HOLD_FRAME: lua_CFunction = native!(holdframe);

fn holdframe(call: &mut Call) -> Outcome {
    call.machine().clock.holds_frame = true;
    NOTHING
}

fn set_fps(call: &mut Call) -> Outcome {
    let fps = call.int(0);
    call.machine().clock.set_fps(fps);
    NOTHING
}

/// How many more cycles of Lua, and of the system, PICO-8's main loop takes than ours at one of its steps.
/// [cpu/main_loop_30, cpu/main_loop_60, cpu/late_threshold]
struct Surcharge(i64, i64);

const BEFORE_LOOP_30: Surcharge = Surcharge(14, 0);
const BEFORE_LOOP_60: Surcharge = Surcharge(10, 0);
const BEFORE_UPDATE_30: Surcharge = Surcharge(7, 64);
const BEFORE_UPDATE_60: Surcharge = Surcharge(-11, 0);
const BETWEEN_UPDATES_30: Surcharge = Surcharge(-14, 32);
const BETWEEN_UPDATES_60: Surcharge = Surcharge(-6, 32);
const BEFORE_DRAW: Surcharge = Surcharge(18, 32);
const BEFORE_DRAW_AT_FULL_30: Surcharge = Surcharge(20, 32);
const AFTER_DRAW: Surcharge = Surcharge(134, 32);

fn surcharge(call: &mut Call, Surcharge(lua, system): Surcharge) {
    call.charge(lua);
    call.charge_system(system);
}

fn set_main_loop(call: &mut Call) -> Outcome {
    let cost = if call.machine().clock.fps() == 60 { BEFORE_LOOP_60 } else { BEFORE_LOOP_30 };
    surcharge(call, cost);
    call.machine().clock.in_main_loop = call.int(0) != 0;
    NOTHING
}

fn mark_cpu(call: &mut Call) -> Outcome {
    if call.int(0) != 0 {
        let clock = &call.machine().clock;
        let cost = if (clock.fps(), clock.real_fps()) == (30, 30) { BEFORE_DRAW_AT_FULL_30 } else { BEFORE_DRAW };
        surcharge(call, cost);
        return NOTHING;
    }
    let clock = &call.machine().clock;
    let cost = match (clock.has_updated(), clock.fps() == 60) {
        (false, false) => BEFORE_UPDATE_30,
        (false, true) => BEFORE_UPDATE_60,
        (true, false) => BETWEEN_UPDATES_30,
        (true, true) => BETWEEN_UPDATES_60,
    };
    surcharge(call, cost);
    let used = call.used_cycles();
    call.machine().clock.begin_update(used);
    NOTHING
}

fn update_framerate(call: &mut Call) -> Outcome {
    if call.stage() == 0 {
        surcharge(call, AFTER_DRAW);
    }
    if call.is_spent() {
        return Err(call.next_stage_after(Wait::Overrun, 1, &[]));
    }
    let (used, system) = (call.used_cycles(), call.system());
    system.outbox.loop_load = Some(system.machine.clock.loop_load(used));
    if !system.unthrottled {
        system.machine.clock.judge_frame(used);
    }
    NOTHING
}

fn menuitem(call: &mut Call) -> Outcome {
    call.charge(42);
    let (index, label, callback) = (call.value(0).to_number().map(Fix::int), call.text(1), call.value(2));
    let system = call.system();
    let item = index.map_or(system.chosen_item, |index| usize::from(index as u8).checked_sub(1));
    let Some(item) = item.filter(|&item| item < MENU_ITEMS) else { return NOTHING };
    let old_mask = system.menu[item].as_ref().map_or(0, |old| old.ignored_buttons);
    system.menu[item] = label.map(|label| MenuItem {
        label: label[..label.len().min(MenuItem::LONGEST_LABEL)].to_vec(),
        ignored_buttons: index.map_or(old_mask, |index| (index >> 8) as u8),
    });
    // Renaming an item keeps its callback.
    if label.is_none() || !callback.is_nil() {
        call.set_menu_callback(item, callback);
    }
    NOTHING
}

fn run(call: &mut Call) -> Outcome {
    Err(call.end(Ending::Restart { parameter: call.text(0).map(<[u8]>::to_vec) }))
}

fn stop(call: &mut Call) -> Outcome {
    const PRINTING: u8 = 1;
    if call.stage() == PRINTING {
        let arguments: Vec<_> = (0..call.count().min(4)).map(|index| call.value(index)).collect();
        call.invoke::<1>(Value::from_native(super::text::PRINT), &arguments)?;
    } else if !call.value(0).is_nil() {
        let message = p8scii::to_unicode(strings::to_text(call, call.value(0))?);
        call.outbox().events.push(Event::Notice(format!("the cart stopped: {message}")));
        return Err(call.next_stage(PRINTING, &[]));
    }
    Err(call.end(Ending::Stop))
}

fn reset(call: &mut Call) -> Outcome {
    call.charge_system(48);
    call.machine().reset();
    NOTHING
}

fn extcmd(call: &mut Call) -> Outcome {
    /// Names and titles are cut to this.
    const LONGEST: usize = 100;
    call.charge(13);
    let text = |index: usize| {
        let text = call.text(index).unwrap_or_default();
        p8scii::to_unicode(&text[..text.len().min(LONGEST)])
    };
    let scale = u8::try_from(call.int(1)).ok().filter(|&scale| scale > 0);
    let (command, argument) = (text(0), text(1));
    let event = match command.as_str() {
        "reset" => {
            // Unlike `run()`, it leaves the next start nothing to be late for. [cpu/late_after_run]
            call.machine().clock.holds_frame = false;
            return Err(call.end(Ending::Restart { parameter: None }));
        }
        "go_back" | "breadcrumb" if call.system().breadcrumb.is_some() => return Err(call.end(Ending::GoBack)),
        "go_back" | "breadcrumb" => return NOTHING,
        "pause" => Event::Pause,
        "shutdown" => Event::Quit,
        "screen" => Event::Screenshot { scale },
        "rec" => Event::StartVideo,
        "rec_frames" => Event::StartVideoOfFlips,
        "folder" => Event::ShowFolder,
        "video" => Event::SaveVideo { scale },
        "label" => Event::Label,
        "audio_rec" => Event::StartAudio,
        "audio_end" => Event::SaveAudio,
        "set_filename" => Event::SetFileName(argument),
        "set_title" => Event::SetTitle(argument),
        other => {
            unavailable::say(call, &format!("extcmd(\"{other}\")"), "There is no such command here.");
            return call.give(Value::NIL);
        }
    };
    call.add_host_work(100_000);
    call.outbox().events.push(event);
    call.give(Value::NIL)
}
