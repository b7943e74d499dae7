//! One call of a built-in function: its arguments, its results, its cost and the machine.
//!
//! A binding never raises a Lua error, yields or waits by itself. It returns [`Raise`], and `vm/threads.c` acts on that
//! once the binding's frame is gone, so that no jump ever crosses Rust code.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi::{self, lua_CFunction, lua_State};

use super::layout::{self, Shared, Slot};
use super::names::Name;
use super::outbox::Outbox;
use super::runtime::{Ending, Runtime, Services, System};
use super::value::{Kind, Table, Value};
use crate::machine::Machine;
use crate::spec::fix::Fix;

/// Why a built-in function has no results yet. Whoever gets one must return it at once.
#[derive(Debug)]
pub enum Raise {
    /// A new error, which a coroutine can catch.
    Error(Box<[u8]>),
    Sequel(Sequel),
}

/// What is to happen next. `vm/suspension.h` has the same list.
#[derive(Clone, Copy, Debug)]
pub enum Sequel {
    Fails = -1,
    /// An error in the cart's own code is on its way out.
    PassesError = -2,
    Suspends = -3,
    Yields = -4,
    Resumes = -5,
    Collects = -6,
    Reruns = -7,
}

impl Raise {
    #[cold]
    pub fn error(message: impl Into<Vec<u8>>) -> Self {
        Self::Error(message.into().into())
    }
}

/// How many results a function has left on the stack.
pub struct Results(pub(super) c_int);
pub type Outcome = Result<Results, Raise>;
pub const NOTHING: Outcome = Ok(Results(0));

/// Turns `fn(&mut Call) -> Outcome` into a function that Lua can call.
macro_rules! native {
    ($function:expr) => {{
        unsafe extern "C-unwind" fn entry(state: *mut mlua::ffi::lua_State) -> std::ffi::c_int {
            // SAFETY: only the VM calls this, as a function of the thread `state`.
            unsafe { $crate::lua::call::enter(state, $function) }
        }
        entry as mlua::ffi::lua_CFunction
    }};
}
pub(super) use native;

/// # Safety
/// `state` must be a thread of a [`super::Vm`] that is calling a C function.
#[inline(always)]
pub unsafe fn enter(state: *mut lua_State, function: impl FnOnce(&mut Call) -> Outcome) -> c_int {
    // SAFETY: as the caller promises.
    let call = || unsafe { Call::new(state) };
    // A second `Call` for the rare outcomes lets the first stay in registers.
    match catch_unwind(AssertUnwindSafe(|| function(&mut call()))) {
        Ok(Ok(Results(count))) => count,
        other => call().sequel(other) as c_int,
    }
}

pub struct Call<'c> {
    pub(super) state: *mut lua_State,
    pub(super) shared: *mut Shared,
    frame: *mut layout::Frame,
    count: usize,
    lifetime: PhantomData<&'c mut &'c ()>,
}

impl<'c> Call<'c> {
    /// # Safety
    /// `state` must be the running thread of a [`super::Vm`].
    #[inline(always)]
    pub(super) unsafe fn new(state: *mut lua_State) -> Self {
        let thread = state.cast::<layout::Thread>();
        // SAFETY: a running thread has a frame, whose arguments lie between its function and the top.
        unsafe {
            let frame = (*thread).frame;
            let count = (*thread).top.offset_from_unsigned((*frame).function) - 1;
            Self { state, shared: layout::shared(state), frame, count, lifetime: PhantomData }
        }
    }

    #[inline(never)]
    fn sequel(&mut self, outcome: std::thread::Result<Outcome>) -> Sequel {
        let raise = outcome.ok().and_then(Result::err);
        match raise.unwrap_or_else(|| self.fatal("bonk8 has a bug here: a built-in function panicked")) {
            Raise::Error(message) => {
                self.push(self.string(&message));
                Sequel::Fails
            }
            Raise::Sequel(sequel) => sequel,
        }
    }

    /// Ends this run of the cart.
    pub fn end(&mut self, ending: Ending) -> Raise {
        self.runtime().ending = Some(ending);
        Raise::Sequel(Sequel::Suspends)
    }

    /// An error that ends the cart, even from inside a coroutine.
    pub fn fatal(&mut self, message: impl Into<Vec<u8>>) -> Raise {
        self.shared().halted = true;
        Raise::error(message)
    }

    #[inline]
    pub(super) fn shared(&mut self) -> &mut Shared {
        // SAFETY: it lives as long as the VM, and C touches it only during calls that borrow `self`.
        unsafe { &mut *self.shared }
    }

    #[inline]
    pub(super) fn runtime(&mut self) -> &mut Runtime {
        // SAFETY: the VM keeps its runtime alive, and touches it only while this call waits, which borrows `self`.
        unsafe { &mut *self.shared().runtime.cast() }
    }

    #[inline]
    pub fn system(&mut self) -> &mut System {
        &mut self.runtime().system
    }

    /// What the console does for a cart, and the system that it does it to.
    pub fn services(&mut self) -> (&mut dyn Services, &mut System) {
        let Runtime { services, system, .. } = self.runtime();
        // SAFETY: the VM lends them for as long as the cart runs.
        (unsafe { services.expect("a cart runs only with services").as_mut() }, system)
    }

    /// Cycles since the latest flip.
    pub fn used_cycles(&mut self) -> i64 {
        self.machine().clock.granted - self.shared().cycles
    }

    /// What the heap counts for, garbage included.
    pub fn heap_bytes(&mut self) -> i64 {
        self.shared().heap_bytes
    }

    /// What the heap would take on stock PICO-8, garbage included.
    pub fn stock_bytes(&mut self) -> i64 {
        // SAFETY: the state is live, and this only reads it.
        let bytes = unsafe { layout::bonk8_stock_bytes(self.state) };
        self.add_host_work(bytes as usize / 4);
        bytes
    }

    #[inline]
    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.system().outbox
    }

    #[inline]
    pub fn machine(&mut self) -> &mut Machine {
        &mut self.system().machine
    }

    /// Adds to the 2 cycles that any call costs. A negative count is a refund.
    #[inline]
    pub fn charge(&mut self, cycles: i64) {
        self.shared().cycles -= cycles;
    }

    /// Charges cycles that `stat(2)` counts too.
    #[inline]
    pub fn charge_system(&mut self, cycles: i64) {
        self.charge(cycles);
        self.machine().clock.system_cycles += cycles;
    }

    /// Accounts for real work, in about nanoseconds, that costs few cycles: see `add_host_work` in `vm/shared.h`.
    #[inline]
    pub fn add_host_work(&mut self, amount: usize) {
        let shared = self.shared();
        shared.patience -= amount as i64;
        if shared.patience < 0 {
            shared.cycles = shared.cycles.min(-1);
        }
    }

    /// How many arguments were given, explicit nils included.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The argument at `index`, from 0. One that was left out is nil.
    #[inline]
    pub fn value(&self, index: usize) -> Value<'c> {
        // SAFETY: arguments stay in their slots for the whole call.
        if index < self.count {
            unsafe { Value::from_slot(*(*self.frame).function.add(1 + index)) }
        } else {
            Value::NIL
        }
    }

    /// Anything that is not a number or numeric text reads as 0. [math/odd_arguments]
    #[inline]
    pub fn number(&self, index: usize) -> Fix {
        self.value(index).to_number().unwrap_or_default()
    }

    #[inline]
    pub fn int(&self, index: usize) -> i32 {
        self.number(index).int()
    }

    /// `None` only if the argument was left out: an explicit nil is 0.
    #[inline]
    pub fn given(&self, index: usize) -> Option<Fix> {
        (index < self.count).then(|| self.number(index))
    }

    #[inline]
    pub fn int_or(&self, index: usize, default: i32) -> i32 {
        self.given(index).map_or(default, Fix::int)
    }

    /// A string, or a number as text.
    #[inline]
    pub fn text(&self, index: usize) -> Option<&'c [u8]> {
        let value = self.value(index);
        value.as_text().or_else(|| self.string(value.as_number()?.spell().as_bytes()).as_text())
    }

    pub fn table(&self, index: usize, function: &str) -> Result<Table<'c>, Raise> {
        self.value(index).as_table().ok_or_else(|| self.wrong_type(index, function, Kind::Table))
    }

    #[cold]
    pub fn wrong_type(&self, index: usize, function: &str, wanted: Kind) -> Raise {
        let found = if index < self.count { self.value(index).kind().name() } else { "no value" };
        self.bad_argument(index, function, &format!("{} expected, got {found}", wanted.name()))
    }

    #[cold]
    pub fn bad_argument(&self, index: usize, function: &str, reason: &str) -> Raise {
        Raise::error(format!("bad argument #{} to '{function}' ({reason})", index + 1))
    }

    /// Makes room for `count` more values. A few always fit.
    pub fn reserve(&mut self, count: usize) -> Result<(), Raise> {
        // SAFETY: this only grows the stack, and reports failure by its result.
        let fits = c_int::try_from(count + 4).is_ok_and(|count| unsafe { ffi::lua_checkstack(self.state, count) } != 0);
        if fits { Ok(()) } else { Err(Raise::error("stack overflow (too many values)")) }
    }

    #[inline]
    pub(super) fn push(&self, value: Value<'c>) {
        let thread = self.state.cast::<layout::Thread>();
        // SAFETY: the slot is checked to be within the stack.
        unsafe {
            assert!((*thread).top < (*thread).stack_end, "no room was reserved on Lua's stack");
            let Slot { payload, tag } = value.0;
            ((*(*thread).top).payload, (*(*thread).top).tag) = (payload, tag);
            (*thread).top = (*thread).top.add(1);
        }
    }

    /// The values in the function's frame: its arguments, and what it has pushed.
    pub(super) fn height(&self) -> usize {
        // SAFETY: both point into the thread's stack.
        unsafe { (*self.state.cast::<layout::Thread>()).top.offset_from_unsigned((*self.frame).function) - 1 }
    }

    pub(super) fn pop(&mut self, count: usize) {
        assert!(count <= self.height());
        let thread = self.state.cast::<layout::Thread>();
        // SAFETY: the top stays within the frame.
        unsafe { (*thread).top = (*thread).top.sub(count) }
    }

    pub(super) fn pop_values<const N: usize>(&mut self) -> [Value<'c>; N] {
        self.pop(N);
        // SAFETY: these slots have just been popped, and the collector has not run.
        std::array::from_fn(|at| unsafe { Value::from_slot(*(*self.state.cast::<layout::Thread>()).top.add(at)) })
    }

    /// Returns one value.
    #[inline]
    pub fn give(&mut self, value: impl Into<Value<'c>>) -> Outcome {
        self.push(value.into());
        Ok(Results(1))
    }

    /// Returns up to 16 values.
    #[inline]
    pub fn give_all<const N: usize>(&mut self, values: [impl Into<Value<'c>>; N]) -> Outcome {
        const { assert!(N <= 16) };
        values.into_iter().for_each(|value| self.push(value.into()));
        Ok(Results(N as c_int))
    }

    /// Returns `count` values, each made by `value` from its position.
    #[inline]
    pub fn give_many(&mut self, count: usize, mut value: impl FnMut(&mut Self, usize) -> Value<'c>) -> Outcome {
        if count > 16 {
            self.reserve(count)?;
        }
        for position in 0..count {
            let value = value(self, position);
            self.push(value);
        }
        Ok(Results(count as c_int))
    }

    /// Returns the arguments from `first` on.
    pub fn give_arguments(&mut self, first: usize) -> Outcome {
        self.give_many(self.count.saturating_sub(first), |call, position| call.value(first + position))
    }

    pub fn give_text(&mut self, text: &[u8]) -> Outcome {
        self.give(self.string(text))
    }

    pub fn string(&self, text: &[u8]) -> Value<'c> {
        // SAFETY: the collector does not run during a call.
        unsafe { Value::new_string(self.state, text) }
    }

    #[inline]
    pub fn name(&mut self, name: Name) -> Value<'c> {
        if name as usize >= Name::FROM_THE_START && self.runtime().names[name as usize].is_null() {
            self.make_name(name);
        }
        // SAFETY: these are short strings that are never collected.
        unsafe { Value::from_object(layout::SHORT_STRING, self.runtime().names[name as usize]) }
    }

    #[cold]
    fn make_name(&mut self, name: Name) {
        // SAFETY: Lua copies the text.
        let text = unsafe { layout::bonk8_lasting_string(self.state, name.text().as_ptr(), name.text().len()) };
        self.runtime().names[name as usize] = text;
    }

    /// `text[key]`, if that is a string.
    pub(super) fn character(&mut self, text: Value<'c>, key: Value<'c>) -> Option<Value<'c>> {
        let mut character = Value::NIL;
        // SAFETY: the first is checked to be a string, and the result is a new one or nil.
        text.as_text().map(|_| unsafe { layout::bonk8_character(self.state, &text.0, &key.0, &mut character.0) })?;
        Some(character)
    }

    /// A table that carts cannot reach.
    pub(super) fn registry(&mut self) -> Table<'c> {
        // SAFETY: the registry is a table that lives as long as the VM.
        let registry = unsafe { Value::from_object(layout::TABLE, layout::bonk8_registry(self.state)) };
        registry.as_table().expect("it was made with a table's tag")
    }

    pub fn kind_name(&mut self, kind: Kind) -> Value<'c> {
        // SAFETY: these are short strings that are never collected.
        unsafe { Value::from_object(layout::SHORT_STRING, self.runtime().kind_names[kind as usize]) }
    }

    /// A table with room for so many list items and other fields.
    pub fn new_table(&mut self, items: usize, fields: usize) -> Table<'c> {
        // SAFETY: the result is a new table.
        let table = unsafe {
            Value::from_object(layout::TABLE, layout::bonk8_table(self.state, items as c_int, fields as c_int))
        };
        table.as_table().expect("it was made with a table's tag")
    }

    /// `rawset`. A nil key is ignored.
    pub fn set(&mut self, table: Table<'c>, key: Value<'c>, value: Value<'c>) {
        if !key.is_nil() {
            // SAFETY: all three are alive, and with a key that is not nil nothing can fail.
            unsafe { layout::bonk8_set(self.state, table.0, &key.0, &value.0) }
        }
    }

    #[inline]
    pub fn set_item(&mut self, table: Table<'c>, index: i32, value: Value<'c>) {
        match table.array_slot(index) {
            // SAFETY: the slot is within the array, and the collector needs no barrier.
            Some(slot) => unsafe { *slot = value.0 },
            None => self.set(table, index.into(), value),
        }
    }

    /// A function made with [`native!`] that keeps some values of its own, which [`Self::upvalue`] reads.
    pub fn closure(&mut self, function: lua_CFunction, upvalues: &[Value<'c>]) -> Value<'c> {
        let count = u8::try_from(upvalues.len()).expect("a closure has few upvalues");
        // SAFETY: `Value` is a transparent `Slot`, and the result is a new closure.
        unsafe {
            let closure = layout::bonk8_closure(self.state, function, upvalues.as_ptr().cast(), count.into());
            Value::from_object(layout::NATIVE_CLOSURE, closure)
        }
    }

    #[inline]
    fn upvalue_slot(&self, index: usize) -> *mut Slot {
        // SAFETY: the running function is checked to be a closure with that many upvalues.
        unsafe {
            let function = Value::from_slot(*(*self.frame).function).payload_if(layout::NATIVE_CLOSURE);
            let closure = function.expect("the running function is a closure").cast::<layout::Closure>();
            assert!(index < usize::from((*closure).upvalue_count));
            (&raw mut (*closure).upvalues).cast::<Slot>().add(index)
        }
    }

    pub fn upvalue(&self, index: usize) -> Value<'c> {
        // SAFETY: the slot is valid, and its closure keeps the value alive.
        unsafe { Value::from_slot(*self.upvalue_slot(index)) }
    }

    pub fn set_upvalue(&mut self, index: usize, value: impl Into<Value<'c>>) {
        // SAFETY: the slot is valid, and the collector needs no barrier.
        unsafe { *self.upvalue_slot(index) = value.into().0 }
    }

    /// A number for an object that stands in for its address, and is the same on every run.
    pub fn serial(&mut self, value: Value<'c>) -> u32 {
        let object = value.payload_if(value.0.tag).filter(|_| value.0.is_object());
        // SAFETY: it is a live object.
        object.map_or(0, |object| unsafe { layout::bonk8_serial(self.state, object) })
    }
}
