//! How a built-in function survives the loss of its native frame.
//!
//! A binding is plain code, and nearly always runs once. One that must wait, or call a metamethod that might, is *run
//! again* instead of being resumed. It tells where it had got to in two ways:
//!
//! - Its **stage** is a number that it sets with [`Call::next_stage`], along with any values that it will need.
//! - Within a stage, the **journal** keeps every answer that the cart's tables and metamethods gave it. The rerun gets
//!   the same answers, with no metamethod called twice, and is not charged again for what it repeats.
//!
//! So within a stage, a binding must change nothing before its last question. Snapshots hold stages and journals, so
//! the order of a binding's questions is part of their format.

use std::ffi::c_int;

use mlua::ffi::{lua_CFunction, lua_State};

use super::call::{Call, Outcome, Raise, Results, Sequel};
use super::layout::{self, Progress};
use super::runtime::Wait;
use super::value::Value;

/// The stage of a function that has done all but return the values above its arguments.
const FINISHED: u8 = u8::MAX;
/// Enough for two lists of 32,767 objects that keep every field behind a metamethod.
const LONGEST_JOURNAL: u32 = 1 << 20;

/// One run of a binding other than its first.
#[derive(Clone, Copy, Default)]
pub(super) struct Rerun {
    stage: u8,
    /// The entry of the journal that comes next.
    next: u32,
    /// The meters as they were when the previous run stopped, for as long as this one only repeats it.
    meters: Option<Meters>,
}

#[derive(Clone, Copy)]
struct Meters {
    cycles: i64,
    patience: i64,
    system_cycles: i64,
}

/// Runs the binding of the running frame again. Above its arguments lie the results of the call that it waited for.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn bonk8_rerun(state: *mut lua_State, function: lua_CFunction) -> c_int {
    // SAFETY: `vm/threads.c` passes the running thread and its running function.
    unsafe {
        let mut call = Call::new(state);
        let Progress { journal_start, arguments, stage } = *call.progress();
        let above = arguments as usize..call.count();
        if stage == FINISHED {
            return above.len() as c_int;
        }
        above.clone().for_each(|index| call.add_to_journal(call.value(index)));
        call.pop(above.len());

        let repeated = call.shared().journal_length.saturating_sub(journal_start);
        call.add_host_work(20 * repeated as usize);
        let repeats = std::mem::take(&mut call.runtime().is_restarting) || repeated > 0;
        call.runtime().rerun = Rerun { stage, next: journal_start, meters: repeats.then(|| call.meters()) };
        call.shared().is_rerun = true;
        let code = function(state);
        call.shared().is_rerun = false;
        if code >= 0 {
            call.cut_journal(journal_start);
        }
        code
    }
}

impl<'c> Call<'c> {
    /// 0 until the function has called [`Self::next_stage`].
    #[inline]
    pub fn stage(&mut self) -> u8 {
        if self.is_rerun() { self.runtime().rerun.stage } else { 0 }
    }

    /// Whether answers go through the journal, so that the function must take no short cut to the cart's tables.
    #[inline]
    pub fn is_rerun(&mut self) -> bool {
        self.shared().is_rerun
    }

    /// Ends this run, and has the function run again at `stage`, where [`Self::recall`] gives it `values`.
    #[cold]
    pub fn next_stage(&mut self, stage: u8, values: &[Value<'c>]) -> Raise {
        self.set_stage(stage, values);
        Raise::Sequel(Sequel::Reruns)
    }

    /// Ends this run, and has the function run again at `stage` with `values` once the wait is over.
    pub fn next_stage_after(&mut self, wait: Wait, stage: u8, values: &[Value<'c>]) -> Raise {
        self.set_stage(stage, values);
        self.runtime().wait = wait;
        Raise::Sequel(Sequel::Suspends)
    }

    /// Ends this run, and has the function run again at `stage` once garbage has been collected. No value of this run can
    /// be used by then.
    pub fn next_stage_after_collecting(&mut self, stage: u8) -> Raise {
        self.set_stage(stage, &[]);
        Raise::Sequel(Sequel::Collects)
    }

    /// Returns nothing, at the start of the next frame.
    pub fn give_frame(&mut self, flips: bool) -> Outcome {
        Err(self.next_stage_after(Wait::Frame { flips }, FINISHED, &[]))
    }

    /// Runs a function that may take many frames' cycles, and waits those out before it returns.
    #[inline]
    pub fn overdrawing(&mut self, function: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let results = function(self)?;
        if self.is_spent() { Err(self.wait_with(results)) } else { Ok(results) }
    }

    #[cold]
    fn wait_with(&mut self, Results(count): Results) -> Raise {
        let raise = self.next_stage_after(Wait::Overrun, FINISHED, &[]);
        self.progress().arguments = (self.height() - count as usize) as u32;
        raise
    }

    /// Whether the frame's cycles have run out.
    #[inline]
    pub fn is_spent(&mut self) -> bool {
        self.shared().cycles < 0 && !(self.is_rerun() && self.runtime().rerun.meters.is_some())
    }

    /// The next entry of the journal, if the previous run got this far.
    pub fn recall(&mut self) -> Option<Value<'c>> {
        let (next, length) = (self.runtime().rerun.next, self.shared().journal_length);
        if !self.is_rerun() || next >= length {
            return None;
        }
        self.runtime().rerun.next += 1;
        if next + 1 == length {
            self.stop_repeating();
        }
        // SAFETY: the entry is within the journal, which the collector marks.
        Some(unsafe { Value::from_slot(*self.shared().journal.add(next as usize)) })
    }

    /// Something read from the cart's tables, as it was when the function first read it.
    #[inline]
    pub fn observed(&mut self, value: Value<'c>) -> Result<Value<'c>, Raise> {
        if self.is_rerun() { self.answer(|_| Ok(value)) } else { Ok(value) }
    }

    /// Asks a question once, however often the function is run.
    pub(super) fn answer(
        &mut self,
        ask: impl FnOnce(&mut Self) -> Result<Value<'c>, Raise>,
    ) -> Result<Value<'c>, Raise> {
        if !self.is_rerun() {
            return ask(self);
        }
        self.recall().map_or_else(|| ask(self).and_then(|value| self.keep(value)), Ok)
    }

    /// Calls the cart's `function` once, however often the binding is run, and gives its first `N` results.
    pub fn invoke<const N: usize>(&mut self, function: Value<'c>, with: &[Value<'c>]) -> Result<[Value<'c>; N], Raise> {
        if let Some(first) = self.recall() {
            return Ok(std::array::from_fn(|position| if position == 0 { first } else { self.recall().into() }));
        }
        let results = self.call_now::<N>(function, with)?;
        results.iter().try_for_each(|&result| self.keep(result).map(drop))?;
        Ok(results)
    }

    /// The caller must put the results in the journal, which is where they will be found if the call waits.
    pub(super) fn call_now<const N: usize>(
        &mut self,
        function: Value<'c>,
        arguments: &[Value<'c>],
    ) -> Result<[Value<'c>; N], Raise> {
        const { assert!(N >= 1 && N <= 3, "see MOST_NESTED_RESULTS in vm/frames.c") };
        self.require_journal()?;
        self.reserve(1 + arguments.len())?;
        self.push(function);
        arguments.iter().for_each(|&argument| self.push(argument));
        let rerun = self.runtime().rerun;
        self.shared().is_rerun = false;
        // SAFETY: the function and its arguments are on the stack. The collector does not run while this frame lives.
        let code = unsafe { layout::bonk8_call(self.state, arguments.len() as c_int, N as c_int) };
        self.shared().is_rerun = true;
        self.runtime().rerun = rerun;
        match code {
            0 => Ok(self.pop_values()),
            code if code == Sequel::Suspends as c_int => Err(Raise::Sequel(Sequel::Suspends)),
            _ => Err(Raise::Sequel(Sequel::PassesError)),
        }
    }

    /// A first run keeps no journal, so one that turns out to need it starts again.
    #[inline]
    pub(super) fn require_journal(&mut self) -> Result<(), Raise> {
        if self.is_rerun() {
            self.stop_repeating();
            return Ok(());
        }
        self.runtime().is_restarting = true;
        Err(self.next_stage(0, &[]))
    }

    /// The function has got as far as it did before, which it has paid for already.
    fn stop_repeating(&mut self) {
        if let Some(Meters { cycles, patience, system_cycles }) = self.runtime().rerun.meters.take() {
            self.shared().cycles = cycles;
            self.shared().patience = patience;
            self.machine().clock.system_cycles = system_cycles;
        }
    }

    pub(super) fn set_stage(&mut self, stage: u8, values: &[Value<'c>]) {
        self.progress().stage = stage;
        let start = self.progress().journal_start;
        self.cut_journal(start);
        values.iter().for_each(|&value| self.add_to_journal(value));
    }

    pub(super) fn progress(&mut self) -> &mut Progress {
        // SAFETY: it lies in the function's own frame, which outlives the call.
        unsafe { &mut *layout::bonk8_progress(self.state, self.count() as u32) }
    }

    fn keep(&mut self, value: Value<'c>) -> Result<Value<'c>, Raise> {
        if self.shared().journal_length >= LONGEST_JOURNAL {
            return Err(Raise::error(format!("stack overflow (over {LONGEST_JOURNAL} reads through metamethods)")));
        }
        self.add_to_journal(value);
        self.runtime().rerun.next = self.shared().journal_length;
        Ok(value)
    }

    fn add_to_journal(&mut self, value: Value<'c>) {
        // SAFETY: the value is alive, and the journal keeps it so.
        unsafe { layout::bonk8_add_to_journal(self.state, &value.0) }
    }

    fn cut_journal(&mut self, length: u32) {
        self.shared().journal_length = length.min(self.shared().journal_length);
    }

    fn meters(&mut self) -> Meters {
        let system_cycles = self.machine().clock.system_cycles;
        Meters { cycles: self.shared().cycles, patience: self.shared().patience, system_cycles }
    }
}
