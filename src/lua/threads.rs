//! Coroutines, as the bindings see them. `vm/threads.c` runs them.

use std::ffi::c_int;
use std::marker::PhantomData;

use mlua::ffi::{self, lua_State};

use super::call::{Call, Outcome, Raise, Results, Sequel};
use super::layout;
use super::traceback::Failure;
use super::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Coroutine<'c>(pub(super) *mut lua_State, PhantomData<&'c ()>);

#[cfg(feature = "cli")]
impl Coroutine<'_> {
    /// # Safety
    /// The thread must stay alive for as long as this.
    pub(super) unsafe fn new(thread: *mut lua_State) -> Self {
        Self(thread, PhantomData)
    }

    /// What tells it from every other thread that is alive in this cart.
    pub fn address(self) -> usize {
        self.0.addr()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Running,
    Suspended,
    /// It has resumed another, and waits for it.
    Normal,
    Dead,
}

impl<'c> Value<'c> {
    pub fn as_coroutine(self) -> Option<Coroutine<'c>> {
        self.payload_if(layout::THREAD).map(|thread| Coroutine(thread.cast(), PhantomData))
    }
}

impl<'c> Call<'c> {
    /// A coroutine that will call the first of these with the others.
    pub fn new_coroutine<const N: usize>(&mut self, call: [Value<'c>; N]) -> Value<'c> {
        const { assert!(N < 16) };
        // SAFETY: `Value` is a transparent `Slot`, a new thread has room for so many, and the result is that thread.
        unsafe {
            Value::from_object(layout::THREAD, layout::bonk8_thread(self.state, call.as_ptr().cast(), N as c_int))
        }
    }

    pub fn status(&self, coroutine: Coroutine<'c>) -> Status {
        let thread = coroutine.0;
        // SAFETY: these only read a live thread, and a zeroed activation record is a valid one to fill.
        unsafe {
            match ffi::lua_status(thread) {
                _ if thread == self.state => Status::Running,
                ffi::LUA_YIELD => Status::Suspended,
                ffi::LUA_OK if ffi::lua_getstack(thread, 0, &mut std::mem::zeroed()) != 0 => Status::Normal,
                ffi::LUA_OK if ffi::lua_gettop(thread) > 0 => Status::Suspended,
                _ => Status::Dead,
            }
        }
    }

    /// Goes back to `coresume` with the arguments, or outside any coroutine waits a frame.
    /// [loop/yield_outside_coroutine]
    pub fn give_yield(&mut self) -> Outcome {
        if self.shared().root == self.state { self.give_frame(false) } else { Err(Raise::Sequel(Sequel::Yields)) }
    }

    /// Whether one more coroutine fits inside those that are running.
    pub fn can_nest(&self) -> bool {
        // SAFETY: it only reads the running thread.
        unsafe { layout::bonk8_can_nest(self.state) != 0 }
    }

    /// Has the person told of an error that the cart gets only as a result.
    pub fn note_caught(&mut self, message: &[u8]) {
        let levels = self.levels(None);
        self.add_host_work(1000 + 100 * levels.len());
        self.runtime().caught_error = Some(Failure { message: message.to_vec(), levels, ..Failure::default() });
    }

    /// Runs the first argument, which must be a suspended coroutine, with the others. The function then runs again at
    /// `stage`, with that one argument.
    pub fn next_stage_after_resuming(&mut self, stage: u8) -> Raise {
        let coroutine = self.value(0).as_coroutine().filter(|&coroutine| self.status(coroutine) == Status::Suspended);
        let thread = coroutine.expect("the first argument is a suspended coroutine").0;
        // SAFETY: this only grows the stack, and reports failure by its result.
        if unsafe { ffi::lua_checkstack(thread, self.count() as c_int - 1) } == 0 {
            return Raise::error("too many arguments to resume");
        }
        self.set_stage(stage, &[]);
        self.progress().arguments = 1;
        Raise::Sequel(Sequel::Resumes)
    }

    /// Returns `true` and what a coroutine has just yielded or returned, or `false` and its error.
    pub fn give_results_of(&mut self, coroutine: Coroutine<'c>) -> Outcome {
        let thread = coroutine.0;
        if matches!(self.status(coroutine), Status::Running | Status::Normal) {
            return Err(Raise::error("the snapshot is damaged"));
        }
        // SAFETY: the thread is not running, has so many values, and room is made for them here.
        unsafe {
            let succeeded = matches!(ffi::lua_status(thread), ffi::LUA_OK | ffi::LUA_YIELD);
            let results = ffi::lua_gettop(thread).min(if succeeded { c_int::MAX } else { 1 });
            self.reserve(results as usize)?;
            self.push(succeeded.into());
            ffi::lua_xmove(thread, self.state, results);
            if !succeeded {
                self.runtime().caught_error = Some(std::mem::take(&mut self.runtime().latest_error));
            }
            // PICO-8 passes the results through `unpack({...})`, which loses nils by the rule of `#`.
            // [coroutines/trailing_nils]
            let (mut present, mut absent) = (0, results + 1);
            let is_nil = |position: c_int| ffi::lua_isnil(self.state, position - results - 2) != 0;
            if !is_nil(absent) {
                present = absent;
            }
            while absent - present > 1 {
                let middle = (present + absent) / 2;
                *(if is_nil(middle) { &mut absent } else { &mut present }) = middle;
            }
            self.pop((results + 1 - present) as usize);
            Ok(Results(present))
        }
    }
}
