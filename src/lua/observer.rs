//! Tells a debugger of each instruction before it runs. A cart that is not being observed runs none of this.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::{c_int, c_void};
use std::sync::{Arc, LazyLock};

use mlua::ffi::lua_State;

use super::api;
use super::layout::{self, Upcoming};
use super::runtime::{Ending, Runtime};
use super::view::{View, built_in_name};
use super::vm::Vm;

unsafe extern "C" {
    fn bonk8_each_instruction(
        state: *mut lua_State,
        visit: unsafe extern "C" fn(*mut c_void, &Upcoming),
        visitor: *mut c_void,
    );
}

/// The kinds of instruction that a debugger tells apart. `vm/execute.c` has the same list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Computes,
    /// In a table or an upvalue.
    Stores,
    Calls,
    /// The callee takes the caller's frame.
    TailCalls,
    Returns,
    /// The last instruction of a function, which returns at its `end`.
    Ends,
    /// Goes on to the next pass of a `for` loop.
    Loops,
}

/// An instruction that is about to run.
#[derive(Clone, Copy)]
pub struct Instruction {
    /// How many have run in this step.
    pub number: u64,
    code: Upcoming,
}

impl Instruction {
    /// In the generated Lua.
    pub fn line(&self) -> usize {
        self.code.line as usize
    }

    /// The line on which its function is defined, or 0 for the top level.
    pub fn function_line(&self) -> usize {
        self.code.function_line as usize
    }

    /// Its place in its function.
    pub fn pc(&self) -> usize {
        self.code.pc as usize
    }

    pub fn deed(&self) -> Deed {
        use Deed::*;
        [Computes, Stores, Calls, TailCalls, Returns, Ends, Loops][self.code.deed as usize]
    }

    /// What tells the built-in function that it calls from the others, if it calls one.
    pub fn built_in(&self) -> Option<usize> {
        self.code.built_in.map(|function| function as usize)
    }

    /// Whether it calls a built-in function that may change a table.
    pub fn calls_table_changer(&self) -> bool {
        static HARMLESS: LazyLock<Vec<usize>> = LazyLock::new(|| {
            let functions = api::MACHINE_SECTIONS.iter().flat_map(|section| section.functions);
            let mut addresses: Vec<_> = functions.filter_map(|function| Some(function.native? as usize)).collect();
            addresses.sort_unstable();
            addresses
        });
        self.built_in().is_some_and(|address| HARMLESS.binary_search(&address).is_err())
    }

    pub fn built_in_name(&self) -> Option<&'static str> {
        built_in_name(self.built_in()?)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Run,
    /// Ends the cart before this instruction, with all of its frames left as they are, to be looked at.
    Halt,
}

/// Follows one step.
pub trait Observer: Any + Send {
    fn before_step(&mut self, _view: &mut View) {}
    fn before_instruction(&mut self, instruction: &Instruction, view: &mut View) -> Flow;
    /// The latest instruction has failed, with this message in P8SCII. A coroutine may yet catch that.
    fn on_error(&mut self, _message: &[u8]) {}
    fn after_step(&mut self, _view: &mut View) {}
}

/// A change that is made to the cart just before one of a step's instructions.
#[derive(Clone)]
pub struct Edit {
    pub instruction: u64,
    pub apply: Arc<dyn Fn(&mut View) + Send + Sync>,
}

/// What is to happen at the instructions of one step.
#[derive(Default)]
pub struct Observation {
    pub observer: Option<Box<dyn Observer>>,
    /// In the order of their instructions.
    pub edits: VecDeque<Edit>,
    count: u64,
}

impl Vm {
    /// All of the code's instructions: those of one function after another, each in its order.
    pub fn instructions(&self) -> Vec<Instruction> {
        unsafe extern "C" fn collect(all: *mut c_void, code: &Upcoming) {
            // SAFETY: it is the vector below.
            unsafe { (*all.cast::<Vec<Instruction>>()).push(Instruction { number: 0, code: *code }) }
        }
        let mut all = Vec::new();
        // SAFETY: the heap is idle, and this only reads its code.
        unsafe { bonk8_each_instruction(self.heap.0, collect, (&raw mut all).cast()) };
        all
    }
}

/// Tells whether the cart is to be halted.
///
/// # Safety
/// `state` must be the running thread, between two instructions.
pub(super) unsafe fn note_instruction(state: *mut lua_State, code: &Upcoming) -> c_int {
    // SAFETY: nothing else is using the runtime, and each use here is over before the view makes one.
    let runtime = || unsafe { &mut *(*layout::shared(state)).runtime.cast::<Runtime>() };
    let Some(mut observation) = runtime().system.outbox.observation.take() else { return 0 };
    let instruction = Instruction { number: observation.count, code: *code };
    observation.count += 1;
    // SAFETY: as the caller promises.
    let mut view = unsafe { View::of_running(state) };
    while let Some(edit) = observation.edits.pop_front_if(|edit| edit.instruction == instruction.number) {
        (edit.apply)(&mut view);
    }
    let flow = observation.observer.as_mut().map(|observer| observer.before_instruction(&instruction, &mut view));
    if flow.is_some() || !observation.edits.is_empty() {
        runtime().system.outbox.observation = Some(observation);
    }
    if flow == Some(Flow::Halt) {
        runtime().ending = Some(Ending::Stop);
    }
    (flow == Some(Flow::Halt)).into()
}
