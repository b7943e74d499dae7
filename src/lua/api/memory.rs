//! Reading and writing memory. Costs are from cpu/memory_calls.

use super::binding::*;
use crate::machine::bus::{self, Width};
use crate::machine::video::{is_remapped, reaches_screen};
use crate::spec::memory::{SCREEN, SCREEN_SIZE};

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Memory", functions: &[
    Function::new("peek(address,[count])", native!(peek::<1>), "Reads bytes. `@address` reads one.").local(),
    Function::new("peek2(address,[count])", native!(peek::<2>), "Reads 16-bit numbers. `%address` reads one.").local(),
    Function::new("peek4(address,[count])", native!(peek::<4>), "Reads 16.16 numbers. `$address` reads one.").local(),
    Function::new("poke(address,value,...)", native!(poke::<1>), "Writes bytes.").local(),
    Function::new("poke2(address,value,...)", native!(poke::<2>), "Writes 16-bit numbers.").local(),
    Function::new("poke4(address,value,...)", native!(poke::<4>), "Writes 16.16 numbers.").local(),
    Function::new("memcpy(to,from,length)", native!(memcpy), "Copies bytes. The ranges may overlap.").local(),
    Function::new("memset(address,value,length)", native!(memset), "Fills a range with one byte.").local(),
    Function::new("serial(channel,address,length)", native!(serial),
        "Channel 0x808 plays unsigned 8-bit samples at 5512.5 Hz. 0x800 reads a dropped file into memory, and 0x802 a \
         dropped PNG: its width and height in two bytes each, then a colour for each pixel. They give the bytes read. \
         The channels for pins and pipes are not available."),
]};

fn charge_values(call: &mut Call, count: usize) {
    call.charge(-2);
    call.charge_system(2 * (count as i64 - 1).max(1));
}

/// [memory/peek_poke_counts]
fn peek<const WIDTH: Width>(call: &mut Call) -> Outcome {
    let (address, count) = (call.int(0) as u16, call.int_or(1, 1).max(0) as usize);
    charge_values(call, count);
    call.system().note_reading_screen(|ram| reaches_screen(ram, address, count * usize::from(WIDTH)));
    call.give_many(count, |call, position| {
        bus::peek(&call.machine().ram, address.wrapping_add((position as u16).wrapping_mul(WIDTH)), WIDTH).into()
    })
}

fn poke<const WIDTH: Width>(call: &mut Call) -> Outcome {
    let (mut address, count) = (call.int(0) as u16, call.count().max(2) - 1);
    charge_values(call, count);
    for index in 1..count + 1 {
        let value = call.number(index);
        bus::poke(&mut call.machine().ram, address, WIDTH, value);
        address = address.wrapping_add(WIDTH);
    }
    call.give(0)
}

/// Half a cycle for each byte, to the nearest 2. [cpu/odd_costs]
fn range_cycles(length: i32) -> i64 {
    if length == 0 { 0 } else { i64::from((length + 2) / 4 * 2).max(2) }
}

fn memcpy(call: &mut Call) -> Outcome {
    let (to, from, length) = (call.int(0) as u16, call.int(1) as u16, call.int(2).max(0));
    if to == from {
        return NOTHING;
    }
    call.charge_system(range_cycles(length));
    // What is copied within the screen still cannot be seen.
    let stays_on_screen = usize::from(to) >= SCREEN && usize::from(to) + length as usize <= SCREEN + SCREEN_SIZE;
    call.system().note_reading_screen(|ram| {
        reaches_screen(ram, from, length as usize) && (!stays_on_screen || is_remapped(ram))
    });
    bus::copy(&mut call.machine().ram, to, from, length as usize);
    NOTHING
}

fn memset(call: &mut Call) -> Outcome {
    let (address, byte, length) = (call.int(0) as u16, call.int(1) as u8, call.int(2).max(0));
    call.charge_system(range_cycles(length));
    bus::fill(&mut call.machine().ram, address, byte, length as usize);
    NOTHING
}

fn serial(call: &mut Call) -> Outcome {
    const FILE: i32 = 0x800;
    const IMAGE: i32 = 0x802;
    const SPEAKER: i32 = 0x808;
    call.charge_system(2);
    let (channel, address, length) = (call.int(0), call.int(1) as u16, call.int(2).max(0) as usize);
    if channel == SPEAKER {
        call.add_host_work(4 * length);
        let machine = call.machine();
        machine.audio.queue_pcm(&bus::read_many(&machine.ram, address, length));
        return call.give(length as i32);
    } else if channel == FILE || channel == IMAGE {
        let machine = call.machine();
        let bytes = if channel == FILE { &mut machine.drops.file } else { &mut machine.drops.image }.read(length);
        bus::write_many(&mut machine.ram, address, &bytes);
        call.add_host_work(4 * bytes.len());
        return call.give(bytes.len() as i32);
    } else if call.count() > 0 {
        super::unavailable::say(call, "serial()", "Only its channels for dropped files and sound exist here.");
    }
    call.give(0)
}
