//! Saves, other carts and logs. The console does the reading, and writes come out as events.

use mlua::ffi::lua_CFunction;

use super::binding::*;
use super::{strings, unavailable};
use crate::lua::outbox::Event;
use crate::lua::runtime::{Ending, ServiceError};
use crate::machine::bus;
use crate::machine::video::reaches_screen;
use crate::spec::memory::{CART_DATA, CART_DATA_SIZE, ROM_SIZE};
use crate::spec::p8scii;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Saves and other carts", functions: &[
    Function::new("cartdata(id)", native!(cartdata),
        "Opens the save called `id`, which holds 64 numbers, and tells whether it existed. \
         An id has up to 64 of `a` to `z`, `0` to `9`, `_` and `-`."),
    Function::new("dget(index)", native!(dget), "Reads saved number 0 to 63."),
    Function::new("dset(index,value)", native!(dset), "Writes saved number 0 to 63."),
    Function::new("reload([to],[from],[length],[cart])", native!(reload),
        "Copies from the cart's data, or from another cart's, to memory: all of it if nothing is given."),
    Function::new("cstore([to],[from],[length],[cart])", native!(cstore),
        "Copies from memory to the cart's data, or to another cart's. It is kept with the saves, and the cart's \
         file does not change."),
    Function::new("load(cart,[breadcrumb],[parameter])", native!(load),
        "Runs another cart from the first one's folder. `breadcrumb` labels a pause menu item that leads back. \
         A BBS name such as `#game` is looked for there too."),
    Function::new("ls([folder])", LIST, "Gives a list of the carts and folders beside the first cart."),
    Function::new("dir([folder])", LIST, "Is the same as `ls`."),
    Function::new("printh(text,[file],[overwrite])", native!(printh),
        "Prints a line on standard output, or adds it to a file that is kept with the saves. \
         The file `\"@clip\"` is what `stat(4)` reads."),
]};

/// Real work, in about nanoseconds, for anything that may open a file.
const FILE_WORK: usize = 100_000;

/// `reload` and `cstore` cost no more for more bytes than these. [cpu/odd_costs]
const MOST_BYTES_CHARGED: usize = 4096;

fn name(call: &Call, index: usize) -> Option<String> {
    call.value(index).as_text().map(spell_name)
}

fn spell_name(name: &[u8]) -> String {
    p8scii::to_unicode(&name[..name.len().min(256)])
}

fn or_say<T>(call: &mut Call, result: Result<T, ServiceError>) -> Option<T> {
    if let Err(problem) = &result {
        call.outbox().say_once(problem.to_string());
    }
    result.ok()
}

pub fn is_save_id(id: &[u8]) -> bool {
    (1..=64).contains(&id.len()) && id.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// [memory/cartdata, memory/cartdata_twice]
fn cartdata(call: &mut Call) -> Outcome {
    let Some(id) = call.text(0) else { return NOTHING };
    if !is_save_id(id) {
        return Err(call.fatal("cartdata() takes an id of up to 64 letters, digits, _ and -"));
    }
    call.admit_save_id(id)?;
    call.add_host_work(FILE_WORK);
    let (services, system) = call.services();
    let save = services.open_save(&p8scii::to_unicode(id), system);
    system.has_save = true;
    system.machine.ram[CART_DATA..][..CART_DATA_SIZE].copy_from_slice(save.as_deref().unwrap_or(&[0; CART_DATA_SIZE]));
    call.give(save.is_some())
}

/// The address of a saved number, if there is one with that index.
fn saved_number(call: &mut Call, function: &str) -> Result<Option<u16>, Raise> {
    if !call.system().has_save {
        return Err(call.fatal(format!("{function}() was called before cartdata()")));
    }
    Ok(u16::try_from(call.int(0)).ok().filter(|&index| index < 64).map(|index| CART_DATA as u16 + 4 * index))
}

fn dget(call: &mut Call) -> Outcome {
    let number = saved_number(call, "dget")?.map(|address| bus::peek(&call.machine().ram, address, 4));
    call.give(number.unwrap_or_default())
}

fn dset(call: &mut Call) -> Outcome {
    let value = call.number(1);
    if let Some(address) = saved_number(call, "dset")? {
        bus::poke(&mut call.machine().ram, address, 4, value);
    }
    NOTHING
}

/// The target, the source and the length of `reload` or `cstore`.
fn range(call: &Call) -> (u16, u16, usize) {
    if call.count() < 3 {
        return (0, 0, ROM_SIZE);
    }
    (call.int(0) as u16, call.int(1) as u16, call.int(2).max(0) as usize)
}

/// [memory/reload]
fn reload(call: &mut Call) -> Outcome {
    let ((to, from, length), cart) = (range(call), name(call, 3));
    call.add_host_work(if cart.is_some() { FILE_WORK / 2 } else { 1000 });
    call.charge_system(16 * length.min(MOST_BYTES_CHARGED) as i64);
    let rom = call.services().0.read_rom(cart.as_deref());
    let Some(rom) = or_say(call, rom) else { return call.give(0) };
    let mut bytes = rom.get(usize::from(from)..).unwrap_or_default().to_vec();
    bytes.resize(length, 0);
    bus::write_many(&mut call.machine().ram, to, &bytes);
    call.give(length as i32)
}

/// [memory/cstore]
fn cstore(call: &mut Call) -> Outcome {
    let ((to, from, length), name) = (range(call), name(call, 3));
    let address = usize::from(to).min(ROM_SIZE);
    call.system().note_reading_screen(|ram| reaches_screen(ram, from, length));
    let bytes = bus::read_many(&call.machine().ram, from, length.min(ROM_SIZE - address));
    call.add_host_work(FILE_WORK);
    call.charge_system(128 * length.min(MOST_BYTES_CHARGED) as i64);
    match call.services().0.write_rom(name.as_deref(), address, &bytes) {
        Ok(change) => call.outbox().report_change(change),
        Err(loss) => call.outbox().report_loss(loss.to_string()),
    }
    call.give(length as i32)
}

fn load(call: &mut Call) -> Outcome {
    let Some(name) = name(call, 0) else { return NOTHING };
    // An empty breadcrumb is none.
    let breadcrumb = call.text(1).filter(|label| !label.is_empty()).map(<[u8]>::to_vec);
    let parameter = call.text(2).unwrap_or_default().to_vec();
    let is_from_bbs = name.starts_with('#');
    call.add_host_work(FILE_WORK);
    let found = call.services().0.find_cart(&name);
    call.outbox().note_missing_cart(found.is_err().then_some(&name));
    if or_say(call, found).is_some() {
        return Err(call.end(Ending::Load { breadcrumb, parameter }));
    }
    if is_from_bbs {
        unavailable::say(call, "load() from the BBS", "Put that cart in the same folder as this one.");
    }
    call.give(false)
}

/// Two names for one function, which are equal in every build.
const LIST: lua_CFunction = native!(ls);

fn ls(call: &mut Call) -> Outcome {
    let folder = name(call, 0).unwrap_or_default();
    let names = call.services().0.list(&folder);
    call.add_host_work(FILE_WORK + 5000 * names.len());
    let list = call.new_table(names.len(), 0);
    for (name, index) in names.iter().zip(1..) {
        call.set_item(list, index, call.string(&p8scii::from_unicode(name.as_bytes())));
    }
    call.give(list)
}

/// [strings/printh_values, strings/printh_file_names]
fn printh(call: &mut Call) -> Outcome {
    if call.count() == 0 {
        return NOTHING;
    }
    let text = strings::to_text(call, call.value(0))?;
    let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
    call.charge(70);
    call.charge_system(4);
    call.add_host_work(200 + 4 * text.len());
    match call.text(1).map(spell_name) {
        Some(name) if name == "@clip" => {
            let (services, system) = call.services();
            services.drop_paste();
            system.clipboard = text.to_vec();
            system.outbox.events.retain(|event| !matches!(event, Event::Copied(_)));
            system.outbox.events.push(Event::Copied(p8scii::to_unicode(text)));
        }
        Some(file) if !file.is_empty() => {
            call.add_host_work(FILE_WORK / 5);
            let overwrites = call.value(2).is_true();
            call.outbox().events.push(Event::Logged { file, line: p8scii::to_unicode(text), overwrites });
        }
        _ => call.outbox().events.push(Event::Printed(p8scii::to_unicode(text))),
    }
    NOTHING
}
