//! When a cart runs and when it waits: at a flip, when its cycles run out, and under a menu item's callback.

use borsh::{BorshDeserialize, BorshSerialize};

use super::runtime::{Ending, Services, Wait};
use super::traceback::Failure;
use super::vm::{Halt, Vm};
use crate::machine::Machine;
use crate::machine::clock::{CYCLE_COUNTS, CYCLES_PER_TICK};

/// Real work for each tick, in about nanoseconds: see `add_host_work` in `vm/shared.h`.
const PATIENCE_PER_TICK: i64 = 8_000_000;
/// How many times the usual budget an unthrottled cart has. Some bound must stay, or a loop would freeze the host.
const UNTHROTTLED: i64 = 256;
/// What is spent before a cart's first line, and the system's part of that, which is for clearing the screen.
/// [cpu/main_loop_30, cpu/main_loop_60]
const START_UP: i64 = 2514;
const START_UP_SYSTEM: i64 = 2064;
/// A callback that waits can be interrupted by another, this many times over.
const MOST_INTERRUPTIONS: usize = 64;

/// Why the cart has stopped running for now.
pub enum Stop {
    /// The frame is over, and the cart is due again after so many ticks.
    Waits {
        ticks: u32,
        flipped: bool,
        shows: bool,
    },
    /// A menu item's callback has returned.
    MenuDone {
        keep_open: bool,
    },
    Ended(Ending),
    Failed(Failure),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
enum Phase {
    #[default]
    BeforeFirstLine,
    /// It has spent more than its cycles, and waits those out before it does what it asked.
    CatchingUp(Wait),
    BetweenFrames,
    Over,
}

/// The wait that a menu item's callback has broken into.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
struct Interruption {
    phase: Phase,
    cycles: i64,
    granted: i64,
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Schedule {
    phase: Phase,
    interruptions: Vec<Interruption>,
}

impl Schedule {
    pub fn is_before_first_line(&self) -> bool {
        self.phase == Phase::BeforeFirstLine
    }

    pub fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    pub fn is_possible(&self) -> bool {
        let is_count = |cycles| CYCLE_COUNTS.contains(cycles);
        self.interruptions.len() <= MOST_INTERRUPTIONS
            && self.interruptions.iter().all(|broken| is_count(&broken.cycles) && is_count(&broken.granted))
    }
}

impl Vm {
    /// Starts the cart, or ends its wait, and runs it until it stops.
    pub fn run(&mut self, services: &mut dyn Services) -> Stop {
        match self.schedule.phase {
            Phase::BeforeFirstLine => self.grant_first_frame(),
            Phase::CatchingUp(wait) => {
                self.wake();
                self.grant_frame();
                if let Some(stop) = self.begin(wait) {
                    return stop;
                }
            }
            Phase::BetweenFrames => {
                self.wake();
                self.system_mut().machine.clock.clear_cycles();
                self.shared_mut().cycles = 0;
                self.grant_frame();
            }
            Phase::Over => return Stop::Ended(Ending::Stop),
        }
        self.go_on(services, 0)
    }

    #[cfg(feature = "cli")]
    pub fn is_catching_up(&self) -> bool {
        matches!(self.schedule.phase, Phase::CatchingUp(_))
    }

    /// While the cart waits, runs a menu item's callback with the buttons that chose it.
    pub fn run_menu_item(&mut self, item: usize, buttons: u8, services: &mut dyn Services) -> Stop {
        let (phase, depth) = (self.schedule.phase, self.schedule.interruptions.len());
        let can_interrupt = !matches!(phase, Phase::BeforeFirstLine | Phase::Over) && depth < MOST_INTERRUPTIONS;
        if !can_interrupt || !self.prepare_callback(depth + 1, item, buttons) {
            return Stop::MenuDone { keep_open: false };
        }
        // The callback has a frame's cycles of its own, as the game is paused.
        let cycles = std::mem::take(&mut self.shared_mut().cycles);
        self.schedule.interruptions.push(Interruption { phase, cycles, granted: self.system().machine.clock.granted });
        self.grant_frame();
        self.system_mut().chosen_item = Some(item);
        self.go_on(services, 1)
    }

    fn go_on(&mut self, services: &mut dyn Services, arguments: usize) -> Stop {
        let stop = loop {
            match self.enter(self.schedule.interruptions.len(), arguments, services) {
                Halt::Waits(wait) => match self.begin(wait) {
                    Some(stop) => return stop,
                    None => continue,
                },
                Halt::Returned { is_true } => match self.schedule.interruptions.pop() {
                    Some(broken) => return self.end_interruption(broken, is_true),
                    None => break Stop::Ended(Ending::Stop),
                },
                Halt::Ended(ending) => break Stop::Ended(ending),
                Halt::Failed(failure) => break Stop::Failed(failure),
            }
        };
        self.schedule.phase = Phase::Over;
        stop
    }

    fn end_interruption(&mut self, broken: Interruption, keep_open: bool) -> Stop {
        self.schedule.phase = broken.phase;
        self.shared_mut().cycles = broken.cycles;
        self.system_mut().machine.clock.granted = broken.granted;
        self.system_mut().chosen_item = None;
        Stop::MenuDone { keep_open }
    }

    /// Gives nothing if there is no longer anything to wait for.
    fn begin(&mut self, wait: Wait) -> Option<Stop> {
        let cycles = self.shared_mut().cycles;
        if cycles < 0 {
            self.system_mut().machine.clock.run_out_of_time();
            return Some(self.fall_asleep(Phase::CatchingUp(wait), false));
        }
        let Wait::Frame { flips } = wait else { return None };
        let system = self.system_mut();
        system.cpu_load = system.machine.clock.share(system.machine.clock.granted - cycles);
        system.machine.clock.holds_frame = false;
        Some(self.fall_asleep(Phase::BetweenFrames, flips))
    }

    fn fall_asleep(&mut self, phase: Phase, flipped: bool) -> Stop {
        self.schedule.phase = phase;
        let Machine { clock, controls, ram, .. } = &mut self.system_mut().machine;
        if clock.in_main_loop {
            controls.refresh(ram, flipped);
        }
        Stop::Waits { ticks: clock.ticks_per_frame(), flipped, shows: !clock.holds_frame }
    }

    fn wake(&mut self) {
        let machine = &mut self.system_mut().machine;
        machine.clock.pass_frame();
        if !machine.clock.in_main_loop {
            machine.poll_buttons();
        }
    }

    fn grant_first_frame(&mut self) {
        self.shared_mut().cycles -= START_UP;
        self.system_mut().machine.clock.system_cycles = START_UP_SYSTEM;
        self.grant_frame();
    }

    fn grant_frame(&mut self) {
        let system = self.system_mut();
        let ticks = i64::from(system.machine.clock.ticks_per_frame());
        let cycles = ticks * CYCLES_PER_TICK * if system.unthrottled { UNTHROTTLED } else { 1 };
        let patience = ticks * PATIENCE_PER_TICK * if system.unthrottled { 8 } else { 1 };
        system.machine.clock.granted += cycles;
        self.shared_mut().cycles += cycles;
        self.shared_mut().patience = patience;
    }
}
