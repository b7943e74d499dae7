//! Lua's own structures, as far as the bindings read them, and the C side's functions. A call through Lua's public
//! interface costs more than most built-in functions do, so the bindings read values where they lie.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::MaybeUninit;

use mlua::ffi::{lua_CFunction, lua_State};

const _: () = assert!(cfg!(target_endian = "little"), "numbers are read from the low half of a word");

const COLLECTABLE: i32 = 1 << 6;
pub const NIL: i32 = 0;
pub const BOOLEAN: i32 = 1;
pub const NUMBER: i32 = 3;
pub const SHORT_STRING: i32 = 4 | COLLECTABLE;
pub const LONG_STRING: i32 = SHORT_STRING | 1 << 4;
pub const TABLE: i32 = 5 | COLLECTABLE;
pub const LIGHT_FUNCTION: i32 = 6 | 1 << 4;
pub const NATIVE_CLOSURE: i32 = 6 | 2 << 4 | COLLECTABLE;
pub const THREAD: i32 = 8 | COLLECTABLE;

/// `TValue`. A nil's payload may never have been written.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slot {
    pub payload: MaybeUninit<*mut c_void>,
    pub tag: i32,
}

impl Slot {
    pub fn is_object(self) -> bool {
        self.tag & COLLECTABLE != 0
    }
}

/// `TString`. The characters follow it.
#[repr(C)]
pub struct Text {
    _next: usize,
    _serial_and_tags: [u8; 8],
    pub hash: c_uint,
    pub length: usize,
}

#[repr(C)]
pub struct Node {
    pub value: Slot,
    pub key_payload: MaybeUninit<*mut c_void>,
    pub key_tag: i32,
    pub next: *mut Node,
}

#[repr(C)]
pub struct Table {
    _next: usize,
    _serial_tag_mark_flags: [u8; 7],
    pub node_bits: u8,
    pub array_length: c_int,
    pub array: *mut Slot,
    pub nodes: *mut Node,
    _last_free: usize,
    pub metatable: *mut Table,
}

/// `CClosure`.
#[repr(C)]
pub struct Closure {
    _next: usize,
    _serial_tag_mark: [u8; 6],
    pub upvalue_count: u8,
    _gray_and_function: [usize; 2],
    pub upvalues: [Slot; 0],
}

/// `CallInfo`.
#[repr(C)]
pub struct Frame {
    pub function: *mut Slot,
    pub top: *mut Slot,
}

/// `lua_State`.
#[repr(C)]
pub struct Thread {
    _next: usize,
    _serial_and_tags: [u8; 8],
    pub top: *mut Slot,
    pub global: *mut Global,
    pub frame: *mut Frame,
    _old_pc: usize,
    pub stack_end: *mut Slot,
}

/// `global_State`.
#[repr(C)]
pub struct Global {
    _allocator: usize,
    pub shared: *mut Shared,
}

/// See `vm/shared.h`.
#[repr(C)]
pub struct Shared {
    pub cycles: i64,
    pub patience: i64,
    pub ram: *const u8,
    pub runtime: *mut c_void,
    pub all_step: Option<lua_CFunction>,
    pub next: Option<lua_CFunction>,
    pub inext: Option<lua_CFunction>,
    pub heap_bytes: usize,
    pub collector_holds: c_int,
    pub halted: c_int,
}

/// # Safety
/// `state` must be a live thread of a Lua that `bonk8_open` made.
pub unsafe fn shared(state: *mut lua_State) -> *mut Shared {
    // SAFETY: such a Lua's allocator data starts with `Shared`.
    unsafe { (*(*state.cast::<Thread>()).global).shared }
}

unsafe extern "C-unwind" {
    pub fn bonk8_open() -> *mut lua_State;
    pub fn bonk8_close(state: *mut lua_State);
    pub fn bonk8_decode(function: *const c_void);
    pub fn bonk8_string(state: *mut lua_State, text: *const u8, length: usize) -> *mut Text;
    pub fn bonk8_lasting_string(state: *mut lua_State, text: *const u8, length: usize) -> *mut Text;
    pub fn bonk8_table(state: *mut lua_State, items: c_int, fields: c_int) -> *mut Table;
    pub fn bonk8_closure(state: *mut lua_State, f: lua_CFunction, upvalues: *const Slot, count: c_int) -> *mut Closure;
    pub fn bonk8_get(table: *mut Table, key: *const Slot) -> *const Slot;
    pub fn bonk8_set(state: *mut lua_State, table: *mut Table, key: *const Slot, value: *const Slot);
    pub fn bonk8_length(table: *mut Table) -> c_int;
    pub fn bonk8_serial(state: *mut lua_State, object: *mut c_void) -> c_uint;
    pub fn bonk8_collect(state: *mut lua_State);
    pub fn bonk8_index(state: *mut lua_State) -> c_int;
    pub fn bonk8_assign(state: *mut lua_State) -> c_int;
    pub fn bonk8_measure(state: *mut lua_State) -> c_int;
    pub fn bonk8_compare(state: *mut lua_State) -> c_int;
    pub fn bonk8_next(state: *mut lua_State) -> c_int;
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    #[test]
    fn the_structures_are_laid_out_as_in_c() {
        unsafe extern "C" {
            safe static bonk8_layout: [usize; 21];
        }
        #[rustfmt::skip]
        let ours = [
            size_of::<Slot>(), offset_of!(Slot, tag), size_of::<Text>(), offset_of!(Text, hash),
            offset_of!(Text, length), size_of::<Node>(), offset_of!(Node, next), offset_of!(Table, node_bits),
            offset_of!(Table, array_length), offset_of!(Table, array), offset_of!(Table, nodes),
            offset_of!(Table, metatable), offset_of!(Closure, upvalues), offset_of!(Thread, top),
            offset_of!(Thread, global), offset_of!(Thread, frame), offset_of!(Thread, stack_end),
            offset_of!(Global, shared), offset_of!(Frame, function), offset_of!(Frame, top), size_of::<Shared>(),
        ];
        assert_eq!(ours, bonk8_layout);
    }
}
