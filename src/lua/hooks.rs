//! The functions that the C side calls.

use std::alloc::{Layout, handle_alloc_error};
use std::ffi::{c_int, c_void};

use mlua::ffi::lua_State;

use super::call::Call;
use super::layout::{self, Upcoming};
use super::runtime::{Runtime, System};
use super::tally;
use super::traceback::Failure;
use crate::machine::bus;
use crate::machine::video::reaches_screen;
use crate::spec::fix::Fix;

/// For a hook that comes in the middle of an instruction, where there is no [`Call`].
///
/// # Safety
/// `state` must be the running thread, and nothing else may use its system meanwhile.
unsafe fn system_of<'a>(state: *mut lua_State) -> &'a mut System {
    // SAFETY: as the caller promises.
    unsafe { &mut (*(*layout::shared(state)).runtime.cast::<Runtime>()).system }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_number_to_text(number: Fix, text: *mut u8) -> c_int {
    let spelling = number.spell();
    let bytes = spelling.as_bytes();
    // SAFETY: Lua's buffer has 32 bytes, and a spelling at most 11.
    unsafe { text.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    bytes.len() as c_int
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_text_to_number(
    text: *const u8,
    length: usize,
    number: &mut std::mem::MaybeUninit<Fix>,
) -> c_int {
    // SAFETY: Lua passes a string and its length.
    let parsed = Fix::coerce(unsafe { std::slice::from_raw_parts(text, length) });
    parsed.map(|parsed| number.write(parsed)).is_some().into()
}

#[unsafe(no_mangle)]
extern "C" fn bonk8_power(base: Fix, exponent: Fix) -> Fix {
    base.pow(exponent)
}

/// 16 system cycles, and as many again for each root that the exponent needs. [cpu/operators]
#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_charge_power(state: *mut lua_State, exponent: Fix) {
    let roots = 16 - exponent.fraction().trailing_zeros();
    // SAFETY: the interpreter passes its own thread.
    unsafe { Call::new(state) }.charge_system(16 * i64::from(u32::from(exponent != Fix::ZERO) + roots));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_peek(state: *mut lua_State, address: Fix, width: c_int) -> Fix {
    // SAFETY: the interpreter passes its own thread.
    let (system, address) = (unsafe { system_of(state) }, address.int() as u16);
    system.note_reading_screen(|ram| reaches_screen(ram, address, width as usize));
    bus::peek(&system.machine.ram, address, width as bus::Width)
}

#[unsafe(no_mangle)]
#[cfg_attr(not(feature = "cli"), expect(unused_variables, reason = "only the explorer probes"))]
unsafe extern "C" fn bonk8_note_gain(state: *mut lua_State, place: u32) {
    #[cfg(feature = "cli")]
    // SAFETY: the interpreter passes its own thread.
    unsafe { system_of(state) }.outbox.exploration.note_gain(place);
}

#[unsafe(no_mangle)]
extern "C" fn bonk8_no_memory(size: usize) -> ! {
    handle_alloc_error(Layout::array::<u8>(size.min(isize::MAX as usize)).expect("the size was cut to fit"))
}

/// Tells whether the cart is to be halted before this instruction.
#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_note_instruction(state: *mut lua_State, frame: *const c_void, next: &Upcoming) -> c_int {
    // SAFETY: the interpreter passes its own thread, between two instructions.
    unsafe {
        tally::note_instruction(state, frame, next);
        cfg_select! {
            feature = "cli" => super::observer::note_instruction(state, next),
            _ => 0,
        }
    }
}

/// Takes the traceback of the error on top of the stack, while there still is one.
#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_note_error(state: *mut lua_State) {
    // SAFETY: Lua passes the thread that is raising the error.
    let mut call = unsafe { Call::new(state) };
    let message = call.count().checked_sub(1).and_then(|top| call.text(top)).unwrap_or(b"error").to_vec();
    #[cfg(feature = "cli")]
    if let Some(observer) = call.outbox().observation.as_mut().and_then(|it| it.observer.as_mut()) {
        observer.on_error(&message);
    }
    let levels = call.levels(None);
    call.add_host_work(1000 + 100 * levels.len() + message.len());
    let locals = call.locals();
    call.add_host_work(100 * locals.values.iter().map(|[_, value]| value.len()).sum::<usize>());
    call.runtime().latest_error = Failure { message, levels, locals, globals: Vec::new() };
}
