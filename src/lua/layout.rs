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
    _serial_id_and_tags: [u8; 11],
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
    _serial_id_tag_mark_flags: [u8; 11],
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
    _serial_id_tag_mark: [u8; 10],
    pub upvalue_count: u8,
    _gray_and_function: [usize; 2],
    pub upvalues: [Slot; 0],
}

/// `CallInfo`.
#[repr(C)]
pub struct Frame {
    pub function: *mut Slot,
}

/// See `vm/suspension.h`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Progress {
    pub journal_start: u32,
    pub arguments: u32,
    pub stage: u8,
}

/// See `vm/shared.h`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Upcoming {
    pub built_in: Option<lua_CFunction>,
    pub line: c_int,
    pub function_line: c_int,
    pub pc: c_int,
    pub deed: c_int,
}

/// See `vm/snapshot.h`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Native {
    pub function: Option<lua_CFunction>,
    pub upvalues: u32,
}

/// `lua_State`.
#[repr(C)]
pub struct Thread {
    _next: usize,
    _serial_id_and_tags: [u8; 11],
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
    pub heap_bytes: i64,
    pub ram: *const u8,
    pub runtime: *mut c_void,
    pub all_step: Option<lua_CFunction>,
    pub next: Option<lua_CFunction>,
    pub inext: Option<lua_CFunction>,
    pub root: *mut lua_State,
    pub journal: *const Slot,
    pub journal_length: u32,
    pub is_rerun: bool,
    pub halted: bool,
    pub is_stock: bool,
    pub object_serials: u32,
}

macro_rules! size {
    ($in_c:ident, $type:ty, $wide:literal, $narrow:literal) => {
        const _: () = assert!(size_of::<$type>() == [$narrow, $wide][(usize::BITS == 64) as usize]);
    };
}

macro_rules! field {
    ($in_c:ident, $($field_in_c:ident).+, $type:ty, $field:ident, $wide:literal, $narrow:literal) => {
        const _: () = assert!(std::mem::offset_of!($type, $field) == [$narrow, $wide][(usize::BITS == 64) as usize]);
    };
}

// build.rs makes this from vm/layout.h.
include!(concat!(env!("OUT_DIR"), "/layout.rs"));

/// # Safety
/// `state` must be a live thread of a Lua that `bonk8_open` made.
pub unsafe fn shared(state: *mut lua_State) -> *mut Shared {
    // SAFETY: such a Lua's allocator data starts with `Shared`.
    unsafe { (*(*state.cast::<Thread>()).global).shared }
}

unsafe extern "C-unwind" {
    pub fn bonk8_open() -> *mut lua_State;
    pub fn bonk8_close(state: *mut lua_State);
    pub fn bonk8_adopt(state: *mut lua_State, function: *const c_void, places: c_int);
    pub fn bonk8_stock_bytes(state: *mut lua_State) -> i64;
    pub fn bonk8_registry(state: *mut lua_State) -> *mut Table;
    pub fn bonk8_string(state: *mut lua_State, text: *const u8, length: usize) -> *mut Text;
    pub fn bonk8_lasting_string(state: *mut lua_State, text: *const u8, length: usize) -> *mut Text;
    pub fn bonk8_table(state: *mut lua_State, items: c_int, fields: c_int) -> *mut Table;
    pub fn bonk8_closure(state: *mut lua_State, f: lua_CFunction, upvalues: *const Slot, count: c_int) -> *mut Closure;
    pub fn bonk8_get(table: *mut Table, key: *const Slot) -> *const Slot;
    pub fn bonk8_set(state: *mut lua_State, table: *mut Table, key: *const Slot, value: *const Slot);
    pub fn bonk8_length(table: *mut Table) -> c_int;
    pub fn bonk8_serial(state: *mut lua_State, object: *mut c_void) -> c_uint;
    pub fn bonk8_next(table: *mut Table, entry: *mut [Slot; 2]) -> c_int;
    pub fn bonk8_character(state: *mut lua_State, text: *const Slot, key: *const Slot, result: *mut Slot);

    pub fn bonk8_thread(state: *mut lua_State, values: *const Slot, count: c_int) -> *mut lua_State;
    pub fn bonk8_run(thread: *mut lua_State, arguments: c_int) -> c_int;
    pub fn bonk8_set_watched(state: *mut lua_State, is_on: c_int);
    pub fn bonk8_can_nest(state: *mut lua_State) -> c_int;
    pub fn bonk8_call(state: *mut lua_State, arguments: c_int, results: c_int) -> c_int;
    pub fn bonk8_progress(state: *mut lua_State, arguments: u32) -> *mut Progress;
    pub fn bonk8_add_to_journal(state: *mut lua_State, value: *const Slot);

    pub fn bonk8_save(
        state: *mut lua_State,
        natives: *const Native,
        native_count: u32,
        take: unsafe extern "C" fn(*mut c_void, *const u8, usize),
        taker: *mut c_void,
    );
    pub fn bonk8_load(
        state: *mut lua_State,
        compiled: *mut lua_State,
        natives: *const Native,
        native_count: u32,
        bytes: *const u8,
        length: usize,
    ) -> c_int;
}
