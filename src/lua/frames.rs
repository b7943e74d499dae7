//! How a running cart hands control back: at a flip, when its cycles run out, and to ask for something.

use super::call::{Call, NOTHING, Outcome, Raise};
use super::runtime::{Reply, Request};
use super::value::{Kind, Value};
use crate::machine::Machine;
use crate::machine::clock::CYCLES_PER_TICK;

/// Real work for each tick, in about nanoseconds: see `toil` in `vm/shared.h`.
const PATIENCE_PER_TICK: i64 = 8_000_000;
/// How many times the usual budget an unthrottled cart has. Some bound must stay, or a loop would freeze the host.
const UNTHROTTLED: i64 = 256;

impl<'c> Call<'c> {
    /// Hands control to the console until it replies.
    pub fn ask(&mut self, request: Request) -> Result<Reply, Raise> {
        let yielder = self.runtime().yielder;
        // SAFETY: calls run only on the VM's own stack, at whose root the yielder lives.
        let reply = if self.shared().halted == 0 { unsafe { (*yielder).suspend(request) } } else { Reply::Halt };
        if let Reply::Halt = reply {
            self.shared().halted = 1;
            return Err(Raise::Halt);
        }
        Ok(reply)
    }

    /// Cycles since the last flip.
    pub fn used_cycles(&mut self) -> i64 {
        self.machine().clock.granted - self.shared().cycles
    }

    /// Shows the screen and waits for the next frame, in the middle of a function. It does not count as a flip.
    pub fn wait_frame(&mut self) -> Result<(), Raise> {
        self.holding_collector(|call| call.give_frame(false)).map(drop)
    }

    /// Lets the frame end in the middle of a long function, if its cycles have run out.
    #[inline]
    pub fn wait_if_spent(&mut self) -> Result<(), Raise> {
        if self.shared().cycles >= 0 {
            return Ok(());
        }
        self.holding_collector(Self::catch_up)
    }

    /// Ends the frame as a function's last act, which lets a menu callback run with the collector.
    pub(super) fn give_frame(&mut self, is_flip: bool) -> Outcome {
        self.catch_up()?;
        let (used, system) = (self.used_cycles(), self.system());
        system.cpu_load = system.machine.clock.share(used);
        self.machine().clock.holds_frame = false;
        self.wait(is_flip)?;
        self.machine().clock.clear_cycles();
        self.shared().cycles = 0;
        self.grant_frame();
        NOTHING
    }

    /// Waits out whatever has been spent beyond the budget.
    pub(super) fn catch_up(&mut self) -> Result<(), Raise> {
        while self.shared().cycles < 0 {
            self.machine().clock.overran = true;
            self.wait(false)?;
            self.grant_frame();
        }
        Ok(())
    }

    /// After `run()`, the new start has only what is left of that frame. [cpu/restart_mid_frame]
    pub(super) fn grant_first_frame(&mut self) {
        /// What PICO-8 spends before a cart's first line, most of it on clearing the screen.
        const START_UP: i64 = 2700;
        self.shared().cycles = 0;
        self.grant_frame();
        if let Some(left) = self.system().cycles_at_restart.take() {
            (self.shared().cycles, self.machine().clock.granted) = (left, left);
        }
        self.charge(START_UP);
    }

    fn grant_frame(&mut self) {
        let system = self.system();
        let ticks = i64::from(system.machine.clock.ticks_per_frame());
        let cycles = ticks * CYCLES_PER_TICK * if system.unthrottled { UNTHROTTLED } else { 1 };
        let patience = ticks * PATIENCE_PER_TICK * if system.unthrottled { 8 } else { 1 };
        system.machine.clock.granted += cycles;
        let shared = self.shared();
        (shared.cycles, shared.patience) = (shared.cycles + cycles, patience);
    }

    fn wait(&mut self, flipped: bool) -> Result<(), Raise> {
        let Machine { clock, controls, ram, .. } = self.machine();
        if clock.in_main_loop {
            controls.refresh(ram, flipped);
        }
        let mut request = Request::Wait { ticks: clock.ticks_per_frame(), flipped, shows: !clock.holds_frame };
        while let Reply::Menu { item, buttons } = self.ask(request)? {
            request = Request::MenuDone { keep_open: self.run_menu_callback(item, buttons)? };
        }
        let machine = self.machine();
        machine.clock.pass_frame();
        if !machine.clock.in_main_loop {
            machine.poll_buttons();
        }
        Ok(())
    }

    /// Where the registry keeps a menu item's callback.
    pub(super) fn menu_key(item: usize) -> Value<'c> {
        (-1 - item as i32).into()
    }

    fn run_menu_callback(&mut self, item: usize, buttons: u8) -> Result<bool, Raise> {
        let callback = self.registry().get(Self::menu_key(item));
        if callback.kind() != Kind::Function {
            return Ok(false);
        }
        // The callback has a frame's cycles of its own, as the game is paused.
        let before = (self.shared().cycles, self.machine().clock.granted);
        self.shared().cycles = 0;
        self.grant_frame();
        self.system().chosen_item = Some(item);
        // SAFETY: whoever waits with values in hand holds the collector.
        let result = unsafe { self.invoke_collecting(callback, &[buttons.into()]) };
        self.system().chosen_item = None;
        (self.shared().cycles, self.machine().clock.granted) = before;
        // The error is not the fault of whatever coroutine happened to be waiting.
        result.map(|[keep_open]| keep_open.is_true()).inspect_err(|_| self.shared().halted = 1)
    }
}
