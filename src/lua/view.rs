//! A cart's threads, frames and variables, as a debugger sees them. Reading them changes nothing that a cart can notice.

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;

use mlua::ffi::lua_State;

use super::api;
use super::inspection::{self, Variables, Visit};
use super::layout::{self, Slot};
use super::runtime::{Runtime, System};
use super::threads::Coroutine;
use super::traceback::Level;
use super::value::{Table, Value};
use super::vm::{GLOBALS, Vm};

/// Lua's limit on coroutines inside one another.
const DEEPEST_NESTING: usize = 200;

unsafe extern "C" {
    fn bonk8_main_thread(state: *mut lua_State) -> *mut lua_State;
    fn bonk8_resumed_by(thread: *mut lua_State) -> *mut lua_State;
    fn bonk8_frame_below(thread: *mut lua_State, frame: *const layout::Frame) -> *const layout::Frame;
    fn bonk8_line_of(frame: *const layout::Frame, function_line: &mut c_int) -> c_int;
    fn bonk8_registers(frame: *const layout::Frame, thread: *mut lua_State, count: &mut c_int) -> *const Slot;
    fn bonk8_function_line(value: *const Slot) -> c_int;
    fn bonk8_variable(frame: *const layout::Frame, name: *const u8, length: usize) -> *mut Slot;
    fn bonk8_field(state: *mut lua_State, table: *mut layout::Table, text: *const u8, length: usize) -> *const Slot;
    fn bonk8_next_store(state: *mut lua_State, name: &mut *const u8, length: &mut usize) -> c_int;
    fn bonk8_arguments(state: *mut lua_State, count: &mut c_int) -> *const Slot;
}

pub(super) fn built_in_name(address: usize) -> Option<&'static str> {
    let is_there = |native: &layout::Native| native.function.is_some_and(|function| function as usize == address);
    api::natives().find(|(_, native)| is_there(native)).map(|(name, _)| name)
}

/// A cart between two instructions or two steps. No code runs and nothing is collected for `'v`.
pub struct View<'v> {
    state: *mut lua_State,
    is_running: bool,
    answers: &'v [Slot],
}

/// One run of a Lua function.
#[derive(Clone, Copy)]
pub struct Frame<'v>(*const layout::Frame, PhantomData<&'v ()>);

/// What an instruction may store in a table or an upvalue. `vm/debug.c` has the same list.
pub enum Store<'v> {
    Nothing,
    /// Under a string, or in the upvalue of that name.
    ByName(&'v [u8]),
    ByOtherKey,
    Anything,
}

/// A name in P8SCII, and its value.
pub type Variable<'v> = (Vec<u8>, Value<'v>);

impl<'v> Frame<'v> {
    fn new(frame: *const layout::Frame) -> Option<Self> {
        (!frame.is_null()).then_some(Self(frame, PhantomData))
    }

    pub fn level(self) -> Level {
        let mut function_line = 0;
        // SAFETY: it is a live frame of a Lua function.
        let line = unsafe { bonk8_line_of(self.0, &mut function_line) };
        Level { line: line as usize, function_line: function_line as usize }
    }

    /// In the order of the code, and without any that a later one hides.
    pub fn locals(self) -> Vec<Variable<'v>> {
        self.variables(inspection::bonk8_each_local_of)
    }

    pub fn upvalues(self) -> Vec<Variable<'v>> {
        self.variables(inspection::bonk8_each_upvalue_of)
    }

    fn variables(self, each: unsafe extern "C" fn(*const layout::Frame, Visit, *mut c_void)) -> Vec<Variable<'v>> {
        let mut places = Variables::new();
        // SAFETY: it is a live frame of a Lua function, and each place holds a value.
        unsafe {
            each(self.0, inspection::collect, (&raw mut places).cast());
            places.into_iter().map(|(name, place)| (name, Value::from_slot(*place))).collect()
        }
    }

    fn place_of(self, name: &[u8]) -> Option<*mut Slot> {
        // SAFETY: it is a live frame of a Lua function.
        Some(unsafe { bonk8_variable(self.0, name.as_ptr(), name.len()) }).filter(|place| !place.is_null())
    }

    /// Whether a name means a variable here that it does not mean in `other`.
    pub fn hides(self, other: Option<Self>, name: &[u8]) -> bool {
        self.place_of(name).is_some_and(|place| other.and_then(|other| other.place_of(name)) != Some(place))
    }

    /// The local or the upvalue of this name.
    pub fn variable(self, name: &[u8]) -> Option<Value<'v>> {
        // SAFETY: the place holds a value.
        self.place_of(name).map(|place| unsafe { Value::from_slot(*place) })
    }
}

impl<'v> View<'v> {
    /// # Safety
    /// `state` must be the running thread, and stay between two instructions for `'v`.
    pub(super) unsafe fn of_running(state: *mut lua_State) -> Self {
        Self { state, is_running: true, answers: &[] }
    }

    fn runtime(&self) -> *mut Runtime {
        // SAFETY: the state is live.
        unsafe { (*layout::shared(self.state)).runtime.cast() }
    }

    pub fn system(&self) -> &System {
        // SAFETY: nothing but this view uses the runtime meanwhile.
        unsafe { &(*self.runtime()).system }
    }

    pub fn system_mut(&mut self) -> &mut System {
        // SAFETY: nothing but this view uses the runtime meanwhile.
        unsafe { &mut (*self.runtime()).system }
    }

    /// The thread that the console runs, and then each that the one before has resumed. The last is the running one.
    pub fn running_threads(&self) -> Vec<Coroutine<'v>> {
        // SAFETY: the root is the main thread or is kept in the menu, and each keeps alive the one that it resumed.
        unsafe {
            let root = (*layout::shared(self.state)).root;
            let root = if self.is_running { root } else { self.state };
            let resumed = |&thread: &*mut lua_State| Some(bonk8_resumed_by(thread)).filter(|next| !next.is_null());
            let threads = std::iter::successors(Some(root), resumed).take(DEEPEST_NESTING);
            threads.map(|thread| Coroutine::new(thread)).collect()
        }
    }

    /// The frames of a thread's Lua functions, innermost first.
    pub fn frames(&self, thread: Coroutine<'v>) -> impl Iterator<Item = Frame<'v>> + use<'v> {
        // SAFETY: the thread is live, and each frame is one of its own.
        let below = move |frame: *const layout::Frame| Frame::new(unsafe { bonk8_frame_below(thread.0, frame) });
        std::iter::successors(below(std::ptr::null()), move |frame| below(frame.0))
    }

    /// The frames of all the running threads, innermost first.
    pub fn stack(&self) -> impl Iterator<Item = Frame<'v>> {
        self.running_threads().into_iter().rev().flat_map(|thread| self.frames(thread))
    }

    /// The frame of the cart's code as a whole, once that has begun.
    pub fn top_level(&self) -> Option<Frame<'v>> {
        // SAFETY: the state is live, and so is its main thread.
        Frame::new(unsafe { inspection::bonk8_top_level(bonk8_main_thread(self.state), 0) })
    }

    /// The values of the top level's locals, in their order. Unlike [`Frame::locals`], this takes no time.
    pub fn top_level_values(&self) -> &'v [Value<'v>] {
        let Some(frame) = self.top_level() else { return &[] };
        let mut count = 0;
        // SAFETY: the frame is the main thread's, and each of those registers holds a value, which is a transparent slot.
        unsafe {
            let first = bonk8_registers(frame.0, bonk8_main_thread(self.state), &mut count);
            std::slice::from_raw_parts(first.cast(), count.max(0) as usize)
        }
    }

    /// A local of the top level, or else a global.
    pub fn named(&self, name: &[u8]) -> Value<'v> {
        let global = || self.globals().as_table().map_or(Value::NIL, |globals| self.field(globals, name));
        self.top_level().and_then(|frame| frame.variable(name)).unwrap_or_else(global)
    }

    pub fn globals(&self) -> Value<'v> {
        // SAFETY: the registry is a table that lives as long as the state.
        let registry = unsafe { Value::from_object(layout::TABLE, layout::bonk8_registry(self.state)) };
        registry.as_table().map_or(Value::NIL, |registry| registry.item(GLOBALS))
    }

    /// `table[name]`, with no metamethod.
    pub fn field(&self, table: Table<'v>, name: &[u8]) -> Value<'v> {
        // SAFETY: the table is alive, and so is all that it holds.
        unsafe { Value::from_slot(*bonk8_field(self.state, table.0, name.as_ptr(), name.len())) }
    }

    /// The arguments of the built-in function that `instruction` is about to call.
    pub fn arguments(&self, instruction: &super::Instruction) -> Vec<Value<'v>> {
        if !self.is_running || instruction.built_in().is_none() {
            return Vec::new();
        }
        let mut count = 0;
        // SAFETY: the running function is at a call, whose arguments are in its registers.
        unsafe {
            let first = bonk8_arguments(self.state, &mut count);
            (0..count.max(0) as usize).map(|index| Value::from_slot(*first.add(index))).collect()
        }
    }

    /// What the instruction that is about to run may store, unless it is a call.
    pub fn next_store(&self) -> Store<'v> {
        let (mut name, mut length) = (std::ptr::null(), 0);
        // SAFETY: the running thread is in a Lua function, and a name is a string that it keeps alive.
        unsafe {
            match self.is_running.then(|| bonk8_next_store(self.state, &mut name, &mut length)) {
                Some(0) => Store::Nothing,
                Some(1) => Store::ByName(std::slice::from_raw_parts(name, length)),
                Some(2) => Store::ByOtherKey,
                _ => Store::Anything,
            }
        }
    }

    /// What the latest typed code returned, if nothing has run since.
    pub fn answer(&self, index: usize) -> Value<'v> {
        // SAFETY: nothing has been collected since the code returned them.
        self.answers.get(index).map_or(Value::NIL, |&slot| unsafe { Value::from_slot(slot) })
    }

    pub fn answer_count(&self) -> usize {
        self.answers.len()
    }

    pub fn new_string(&mut self, text: &[u8]) -> Value<'v> {
        // SAFETY: the state is live, and nothing is collected for `'v`.
        unsafe { Value::new_string(self.state, text) }
    }

    /// `table[key]=value`, with no metamethod.
    pub fn set_field(&mut self, table: Table<'v>, key: Value<'v>, value: Value<'v>) {
        if !key.is_nil() {
            // SAFETY: all three are alive, and with a key that is not nil nothing can fail.
            unsafe { layout::bonk8_set(self.state, table.0, &key.0, &value.0) }
        }
    }

    /// Tells whether the frame has a local or an upvalue of this name.
    pub fn set_variable(&mut self, frame: Frame<'v>, name: &[u8], value: Value<'v>) -> bool {
        // SAFETY: the place is a live variable, and the collector needs no barrier.
        frame.place_of(name).map(|place| unsafe { *place = value.0 }).is_some()
    }
}

impl Value<'_> {
    /// What tells a table, a function or a coroutine from every other that is alive in this cart.
    pub fn address(self) -> Option<usize> {
        self.payload_if(self.0.tag).map(<*mut c_void>::addr)
    }

    /// A number that equal values have in any copy of the cart, and others seldom. All tables have the same.
    #[inline]
    pub fn digest(self) -> u32 {
        // SAFETY: a short string has its hash from the start, and C only looks at the value.
        unsafe {
            match (self.0.tag, self.payload_if(self.0.tag)) {
                (layout::NUMBER, Some(bits)) => bits.addr() as u32,
                (layout::SHORT_STRING, Some(text)) => (*text.cast::<layout::Text>()).hash,
                (layout::LONG_STRING, _) => crc32fast::hash(self.as_text().unwrap_or_default()),
                (layout::BOOLEAN, _) => 1 + u32::from(self.is_true()),
                (layout::NIL, _) => 3,
                _ => 4 + bonk8_function_line(&self.0) as u32,
            }
        }
    }

    #[inline]
    pub fn is_built_in(self) -> bool {
        self.0.tag == layout::LIGHT_FUNCTION
    }

    pub fn built_in_name(self) -> Option<&'static str> {
        built_in_name(self.payload_if(layout::LIGHT_FUNCTION)?.addr())
    }
}

impl Vm {
    pub fn view(&mut self) -> View<'_> {
        if self.schedule.is_over() {
            // SAFETY: the heap is idle, and its main thread never runs again.
            unsafe { inspection::bonk8_top_level(self.heap.0, 1) };
        }
        let state = if self.halted_root.is_null() { self.heap.0 } else { self.halted_root };
        View { state, is_running: false, answers: &self.answers }
    }

    /// Has the next typed code see the variables of this frame.
    pub fn focus_on(&mut self, find: impl for<'v> FnOnce(&View<'v>) -> Option<Frame<'v>>) {
        self.focus = find(&self.view()).map_or(std::ptr::null(), |frame| frame.0);
    }
}
