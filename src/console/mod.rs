//! The whole console: a cart goes in, and each [`Console::step`] gives a sixtieth of a second of it.

mod deliveries;
mod diagnostic;
mod facts;
mod game;
mod requests;
mod storage;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use deliveries::{LARGEST_DROP, LONGEST_PASTE};
pub use diagnostic::{Diagnostic, Location, did_you_mean};
pub use game::Game;
pub use storage::{MemoryStorage, Storage};

use crate::cart::Cart;
use crate::collision::{Sheet, SheetBoxes, Trace};
pub use crate::lua::{Event, MENU_ITEMS, Save};
use crate::lua::{Failure, Level, Reply, System, Vm};
use crate::machine::audio::SAMPLE_RATE;
use crate::machine::clock::TICKS_PER_SECOND;
pub use crate::machine::controls::{Input, Mouse};
use crate::machine::random;
use crate::machine::video::{self, Picture};
use crate::spec::fix::Fix;
use crate::spec::memory::{CART_DATA, CART_DATA_SIZE, Ram, SCREEN, SCREEN_SIZE};

/// Everything besides the cart, its storage and its input that a run depends on.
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
    game: Rc<Game>,
    /// The carts that left a breadcrumb, each with its label.
    trail: Vec<(Rc<Game>, Vec<u8>)>,
    storage: Box<dyn Storage>,
    /// The open save's id, and its numbers as they were last stored.
    save: Option<(String, Save)>,
    options: Options,
    state: State,
    ticks: u64,
    flips: u64,
    /// The tick on which the cart next runs.
    due: u64,
    /// The cart is between frames, and not before its first line.
    is_waiting: bool,
    picture: Box<Picture>,
    shown: bool,
    /// What the collision functions tested in the frame that is shown.
    trace: Option<Trace>,
    samples: Vec<i16>,
}

impl Console {
    /// Loads a cart in any format, as long as it includes no other file. `name` is for messages.
    /// Its saves last as long as the console.
    pub fn load(name: &str, bytes: &[u8], options: Options) -> Result<Self, Box<Diagnostic>> {
        Self::new(Cart::read_alone(name, bytes).map_err(Diagnostic::from)?, options)
    }

    /// Compiles the cart. Its first line runs in the first step.
    pub(crate) fn with_storage(
        cart: Cart,
        options: Options,
        storage: Box<dyn Storage>,
    ) -> Result<Self, Box<Diagnostic>> {
        Self::start(Game::compile("", cart)?, options, storage)
    }

    /// Gives the cart the functions that the driver of `bonk8 test` needs.
    pub(crate) fn for_test(cart: Cart, options: Options, storage: Box<dyn Storage>) -> Result<Self, Box<Diagnostic>> {
        Self::start(Game { is_test: true, ..Game::compile("", cart)? }, options, storage)
    }

    fn start(game: Game, options: Options, storage: Box<dyn Storage>) -> Result<Self, Box<Diagnostic>> {
        let game = Rc::new(game);
        let mut console = Self {
            vm: game.load()?,
            game,
            trail: Vec::new(),
            storage,
            save: None,
            options,
            state: State::Running,
            ticks: 0,
            flips: 0,
            due: 0,
            is_waiting: false,
            picture: Box::new([0; _]),
            shown: false,
            trace: None,
            samples: Vec::new(),
        };
        console.prepare_system(console.options.parameter.clone());
        random::seed(&mut console.vm.system_mut().machine.ram, Fix(console.options.seed));
        Ok(console)
    }

    /// A console whose saves last as long as it does.
    pub(crate) fn new(cart: Cart, options: Options) -> Result<Self, Box<Diagnostic>> {
        Self::with_storage(cart, options, Box::<MemoryStorage>::default())
    }

    /// Runs a sixtieth of a second.
    pub fn step(&mut self, input: &Input) -> Step<'_> {
        let flips = self.flips;
        let system = self.vm.system_mut();
        system.date = self.options.date.saturating_add((self.ticks / u64::from(TICKS_PER_SECOND)) as i64);
        system.machine.controls.receive(input);
        if self.state == State::Running && self.ticks >= self.due {
            self.run(Reply::Continue);
        }
        let samples_by = |tick: u64| tick * u64::from(SAMPLE_RATE) / u64::from(TICKS_PER_SECOND);
        self.samples.resize((samples_by(self.ticks + 1) - samples_by(self.ticks)) as usize, 0);
        self.ticks += 1;
        let system = self.vm.system_mut();
        system.machine.audio.render(&system.machine.ram, &mut self.samples);
        let (shown, events) = (std::mem::take(&mut self.shown), std::mem::take(&mut system.events));
        Step { flipped: self.flips != flips, shown, samples: &self.samples, events }
    }

    /// The displayed picture: 128 rows of 128 indices into [`crate::PALETTE`].
    pub fn picture(&self) -> &Picture {
        &self.picture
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
        let trace = &mut self.vm.system_mut().trace;
        *trace = on.then(|| trace.take().unwrap_or_default());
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

    /// An error with this message in these of the cart's functions.
    pub(crate) fn explain(&self, message: &str, levels: Vec<Level>) -> Diagnostic {
        Diagnostic { message: message.to_owned(), ..self.game.explain(&Failure { levels, ..Failure::default() }) }
    }

    /// Calls the callback of one of the items in `system().menu`, with the buttons that chose it, and tells whether
    /// the menu is to stay open.
    pub(crate) fn choose_menu_item(&mut self, item: usize, buttons: u8) -> bool {
        self.state == State::Running && self.is_waiting && self.run(Reply::Menu { item, buttons })
    }

    /// Starts the running cart again, as `run()` does.
    pub(crate) fn restart(&mut self) {
        self.switch_to(self.game.clone(), self.system().parameter.clone());
    }

    /// Follows the breadcrumb, if there is one.
    pub(crate) fn go_back(&mut self) -> bool {
        self.trail.pop().map(|(game, _)| self.switch_to(game, Vec::new())).is_some()
    }

    fn switch_to(&mut self, game: Rc<Game>, parameter: Vec<u8>) {
        self.store_save();
        let is_restart = Rc::ptr_eq(&game, &self.game);
        match game.load() {
            Ok(mut vm) => {
                std::mem::swap(vm.system_mut(), self.vm.system_mut());
                (self.vm, self.game, self.save, self.state) = (vm, game, None, State::Running);
                self.prepare_system(parameter);
                let ram = &mut self.vm.system_mut().machine.ram;
                if self.options.repeats_seed {
                    random::seed(ram, Fix(self.options.seed))
                } else {
                    random::reseed(ram)
                }
                if is_restart {
                    ram[SCREEN..][..SCREEN_SIZE].fill(0);
                }
            }
            Err(diagnostic) => self.state = State::Failed(diagnostic),
        }
    }

    fn prepare_system(&mut self, parameter: Vec<u8>) {
        let rom = self.storage.read_stored(&self.game.name);
        let system = self.vm.system_mut();
        system.machine.start(rom.as_ref().unwrap_or(&self.game.cart.rom));
        system.boxes =
            SheetBoxes::new(self.game.cart.hitboxes.clone(), Sheet(video::sheet::bytes(&system.machine.ram)));
        system.breadcrumb = self.trail.last().map(|(_, label)| label.clone());
        (system.parameter, system.menu, system.chosen_item, system.has_save) = (parameter, <_>::default(), None, false);
        (system.utc_offset, system.unthrottled) = (self.options.utc_offset, self.options.unthrottled);
        (self.due, self.is_waiting) = (self.ticks, false);
    }

    fn show(&mut self) {
        video::display(&self.vm.system().machine.ram, &mut self.picture);
        self.shown = true;
        self.trace = self.vm.system_mut().trace.as_mut().map(std::mem::take);
    }

    fn store_save(&mut self) {
        let system = self.vm.system_mut();
        let numbers = &system.machine.ram[CART_DATA..][..CART_DATA_SIZE];
        if let Some((id, stored)) = self.save.as_mut().filter(|(_, stored)| stored != numbers) {
            let numbers = Save::try_from(numbers).expect("it was cut to a save's size");
            match self.storage.write_save(id, &numbers) {
                Ok(()) => *stored = numbers,
                Err(cause) => system.report_loss(format!("cannot write the save `{id}`: {cause}")),
            }
        }
    }
}
