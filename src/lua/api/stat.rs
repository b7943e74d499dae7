//! `stat`: everything that a cart can ask about the machine. [loop/stat_defaults]

use jiff::Timestamp;
use jiff::tz::Offset;

use super::binding::*;
use crate::machine::audio::Stat;
use crate::spec::memory::DEVKIT;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Status", functions: &[
    Function::new("stat(index)", native!(stat),
        "Gives 0: memory in use, in KiB. 1: the share of the frame's CPU used so far. 2: the system's part of that. \
         4: what was last pasted or copied. 5: the version. 6: the parameter. 7: the frame rate. 8: the rate aimed at. \
         46 to 49: each channel's sfx. 50 to 53: its note. 54: the music pattern. 55: patterns played. \
         56: ticks into the pattern. 57: whether music plays. 80 to 85: the date and time in UTC. 90 to 95: local. \
         100: the breadcrumb. 108: queued samples. 110: whether F4 is stepping frame by frame. \
         120 and 121: whether a dropped file or image waits. \
         After `poke(0x5f2d,1)`, 28: whether the key with the scancode given second is held. 30: whether typing \
         waits. 31: the next character. 32 and 33: the mouse. 34: its buttons. 36: its wheel. \
         38 and 39: its movement, which `poke(0x5f2d,5)` frees from the edges of the screen."),
]};

const HAS_COLLECTED: u8 = 1;

fn stat(call: &mut Call) -> Outcome {
    if call.stage() == HAS_COLLECTED {
        return memory_in_use(call);
    }
    call.charge_system(32);
    let (index, used) = (call.int(0), call.used_cycles());
    if index == 4
        && let Some(pasted) = call.services().0.read_paste()
    {
        call.system().clipboard = pasted;
    }
    let system = call.system();
    let clock = &system.machine.clock;
    let value: Value = match index {
        0 => return Err(call.next_stage_after_collecting(HAS_COLLECTED)),
        1 | 2 => {
            let share = clock.share(if index == 1 { used } else { clock.system_cycles });
            return gauge(call, share);
        }
        4 | 6 | 100 => {
            let text = if index == 4 {
                Some(&system.clipboard)
            } else if index == 6 {
                Some(&system.parameter)
            } else {
                system.breadcrumb.as_ref()
            };
            let text = text.cloned();
            call.add_host_work(text.as_ref().map_or(0, Vec::len));
            text.map(|text| call.string(&text)).into()
        }
        5 => 43.into(),
        7 | 9 => clock.real_fps().into(),
        8 => clock.fps().into(),
        11 => 1.into(),
        // The corners of the pause menu.
        12..=15 => [23, 47, 104, 80][index as usize - 12].into(),
        28..=39 => return devices(call, index),
        80..=85 => date_part(system.date, 0, index - 80).into(),
        90..=95 => date_part(system.date, system.utc_offset, index - 90).into(),
        99 => return memory_in_use(call),
        64..=71 | 101 => Value::NIL,
        120 => system.machine.drops.file.has_more().into(),
        121 => system.machine.drops.image.has_more().into(),
        110 => system.machine.controls.is_stepping().into(),
        104 | 122 => false.into(),
        103 | 106 | 124 => call.string(b""),
        _ => match system.machine.audio.stat(index) {
            Some(Stat::Number(number)) => number.into(),
            Some(Stat::Flag(flag)) => flag.into(),
            None => 0.into(),
        },
    };
    call.give(value)
}

/// A reading of the memory or the CPU that the cart uses.
fn gauge(call: &mut Call, reading: Fix) -> Outcome {
    let reading = call.outbox().gauges.read(reading);
    call.give(reading)
}

/// In KiB. PICO-8's objects are about half the size of ours.
fn memory_in_use(call: &mut Call) -> Outcome {
    let bytes = if call.is_stock() { call.stock_bytes() } else { call.heap_bytes() / 2 };
    gauge(call, Fix::ratio(bytes, 1024))
}

fn devices(call: &mut Call, index: i32) -> Outcome {
    let (scancode, machine) = (call.int(1), call.machine());
    let enabled = machine.ram[DEVKIT] & 1 != 0;
    let controls = &mut machine.controls;
    let number = |value: i32| Value::from(if enabled { value } else { 0 });
    let value = match index {
        28 => (enabled && controls.is_key_held(scancode)).into(),
        30 => (enabled && controls.has_typing()).into(),
        31 => {
            let typed = enabled.then(|| controls.take_typed()).flatten();
            call.string(typed.as_slice())
        }
        32 => number(controls.mouse.x.into()),
        33 => number(controls.mouse.y.into()),
        34 => number(controls.mouse.buttons.into()),
        36 => number(controls.mouse.wheel.into()),
        38 => number(controls.mouse_movement.0.into()),
        39 => number(controls.mouse_movement.1.into()),
        _ => 0.into(),
    };
    call.give(value)
}

/// The year, month, day, hour, minute or second.
fn date_part(seconds: i64, utc_offset: i32, part: i32) -> i32 {
    let offset = Offset::from_seconds(utc_offset).unwrap_or(Offset::UTC);
    let date = offset.to_datetime(Timestamp::from_second(seconds).unwrap_or_default());
    let smaller = [date.month(), date.day(), date.hour(), date.minute(), date.second()];
    if part == 0 { date.year().into() } else { smaller[part as usize - 1].into() }
}
