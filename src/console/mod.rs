//! The whole console: a cart goes in, and each [`Console::step`] gives a sixtieth of a second of it.

mod deliveries;
mod diagnostic;
mod environment;
mod facts;
mod game;
mod ledger;
mod migration;
#[cfg(feature = "editor")]
mod new_art;
mod pause_button;
mod prompt;
mod running;
#[cfg(feature = "cli")]
mod savepoint;
#[cfg(feature = "files")]
mod sealing;
mod services;
mod snapshot;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod tools;

use std::sync::Arc;

pub use deliveries::{DropError, LONGEST_PASTE};
pub use diagnostic::{Diagnostic, Location};
pub use environment::{Environment, Finding, SavedData};
pub use game::{Fingerprint, Game, fingerprint};
pub use prompt::{CodeError, Typed};
use services::CartServices;
pub use snapshot::{LARGEST_STATE, StateError, Summary, checksum_in, split_state};
#[cfg(feature = "cli")]
pub use {deliveries::LARGEST_DROP, diagnostic::did_you_mean, savepoint::Savepoint};

use crate::cart::Cart;
use crate::collision::Trace;
pub use crate::lua::{Event, MENU_ITEMS, SaveChange, SaveName};
use crate::lua::{System, Tally, Vm};
use crate::machine::audio::SAMPLE_RATE;
use crate::machine::clock::TICKS_PER_SECOND;
pub use crate::machine::controls::{Input, Mouse};
use crate::machine::random;
use crate::machine::video::{Picture, Shown};
use crate::spec::fix::Fix;
use crate::spec::memory::{Ram, SCREEN_SIZE};
use crate::spec::stored::stored_apart;

/// Everything besides the cart, its environment and its input that a run depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// What `srand` gets before the cart's first line, as the 32 bits of a 16.16 number.
    pub seed: i32,
    /// Whether `run()` starts from that seed again. If not, it goes on to other numbers, as a person would expect.
    pub repeats_seed: bool,
    /// The date at the start, in seconds since 1970.
    pub date: i64,
    /// The seconds by which local time is ahead of UTC.
    pub utc_offset: i32,
    /// What `stat(6)` gives, in P8SCII.
    pub parameter: Vec<u8>,
    /// Lifts the CPU's budget.
    pub unthrottled: bool,
}

stored_apart!(mod stored_options for Options { seed, repeats_seed, date, utc_offset, parameter, unthrottled });

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: Fix::ONE.0,
            repeats_seed: true,
            date: 1_700_000_000,
            utc_offset: 0,
            parameter: Vec::new(),
            unthrottled: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    Running,
    /// The cart has stopped, or reached its end. Its picture stays and its sound plays on.
    Ended,
    Failed(Box<Diagnostic>),
}

/// What a step made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The cart finished a frame.
    pub flipped: bool,
    /// The picture is new: by a flip, or because a cart that does not flip ran out of time.
    pub shown: bool,
    /// Mono, at 22050 Hz.
    pub samples: &'a [i16],
    pub events: Vec<Event>,
}

/// One machine with a cart in it. It touches no file, clock or device, and any number can run side by side.
pub struct Console {
    vm: Vm,
    services: CartServices,
    options: Options,
    state: State,
    ticks: u64,
    flips: u64,
    /// The tick on which the cart next runs.
    due: u64,
    pause: pause_button::PauseLatch,
    /// The sheet as the running cart was loaded, which its sprites' boxes come from.
    loaded_sheet: Arc<[u8; SCREEN_SIZE]>,
    shown: Shown,
    has_new_picture: bool,
    /// What the collision functions tested in the frame that is shown.
    trace: Option<Trace>,
    samples: Vec<i16>,
    /// No one listens, so no samples are mixed.
    is_silent: bool,
    /// While the profiler is on, the counts of the carts that have run before this one.
    counts: Vec<(Arc<Game>, Tally)>,
    /// The latest error that a coroutine died of.
    caught: Option<Box<Diagnostic>>,
}

impl Console {
    /// Loads a cart in any format, as long as it includes no other file. `name` is for messages.
    /// Its saves last as long as the console.
    pub fn load(name: &str, bytes: &[u8], options: Options) -> Result<Self, Box<Diagnostic>> {
        let cart = Cart::read_alone(name, bytes).map_err(Diagnostic::from)?;
        Self::new(Arc::new(Game::compile("", cart)?), options, Arc::default())
    }

    /// The game's first line runs in the first step.
    pub(crate) fn new(
        game: Arc<Game>,
        options: Options,
        environment: Arc<Environment>,
    ) -> Result<Self, Box<Diagnostic>> {
        let mut console = Self {
            vm: game.load()?,
            services: CartServices::new(game, environment),
            options,
            state: State::Running,
            ticks: 0,
            flips: 0,
            due: 0,
            pause: Default::default(),
            loaded_sheet: Arc::new([0; _]),
            shown: Shown::default(),
            has_new_picture: false,
            trace: None,
            samples: Vec::new(),
            is_silent: false,
            counts: Vec::new(),
            caught: None,
        };
        let parameter = console.admit_parameter(console.options.parameter.clone());
        console.prepare_system(parameter.unwrap_or_default());
        random::seed(&mut console.vm.system_mut().machine.ram, Fix(console.options.seed));
        Ok(console)
    }

    /// Runs a sixtieth of a second.
    pub fn step(&mut self, input: &Input) -> Step<'_> {
        let flips = self.flips;
        let system = self.vm.system_mut();
        system.date = self.options.date.saturating_add((self.ticks / u64::from(TICKS_PER_SECOND)) as i64);
        system.machine.controls.receive(input);
        if self.state == State::Running && self.ticks >= self.due {
            self.run();
        }
        let samples_by = |tick: u64| tick * u64::from(SAMPLE_RATE) / u64::from(TICKS_PER_SECOND);
        let count = (samples_by(self.ticks + 1) - samples_by(self.ticks)) as usize;
        self.ticks += 1;
        let System { machine, outbox, .. } = self.vm.system_mut();
        if outbox.is_blind() {
            machine.audio.keep_time(&machine.ram, count);
        } else if self.is_silent {
            self.samples.clear();
            machine.audio.skip(&machine.ram, count);
        } else {
            self.samples.resize(count, 0);
            machine.audio.render(&machine.ram, &mut self.samples);
        }
        let (shown, events) = (std::mem::take(&mut self.has_new_picture), self.take_events());
        Step { flipped: self.flips != flips, shown, samples: &self.samples, events }
    }

    /// The events since the previous step, such as those of a menu item.
    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.system_mut().outbox.events)
    }

    /// The samples of the latest step.
    pub(crate) fn samples(&self) -> &[i16] {
        &self.samples
    }

    /// Stops or starts the mixing of samples, which changes nothing in a state. Gives the previous setting.
    pub(crate) fn set_silent(&mut self, is_silent: bool) -> bool {
        std::mem::replace(&mut self.is_silent, is_silent)
    }

    /// The displayed picture: 128 rows of 128 indices into [`crate::PALETTE`].
    pub fn picture(&self) -> &Picture {
        self.shown.picture()
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Steps so far.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Frames that the cart has finished.
    pub fn flips(&self) -> u64 {
        self.flips
    }

    pub fn ram(&self) -> &Ram {
        &self.system().machine.ram
    }

    /// Starts or stops recording what the collision functions test, which a cart cannot notice.
    pub(crate) fn set_tracing(&mut self, on: bool) {
        let trace = &mut self.vm.system_mut().outbox.trace;
        *trace = on.then(|| trace.take().unwrap_or_default());
    }

    pub(crate) fn is_tracing(&self) -> bool {
        self.system().outbox.trace.is_some()
    }

    pub(crate) fn trace(&self) -> Option<&Trace> {
        self.trace.as_ref()
    }

    pub(crate) fn system(&self) -> &System {
        self.vm.system()
    }

    pub(crate) fn system_mut(&mut self) -> &mut System {
        self.vm.system_mut()
    }
}
