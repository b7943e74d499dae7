//! Runs the cart, and goes from one cart to the next.

use std::sync::Arc;

use super::{Console, Game, State};
use crate::collision::{Sheet, SheetBoxes};
use crate::lua::{Ending, Stop};
use crate::machine::{random, video};
use crate::spec::fix::Fix;
use crate::spec::memory::{SCREEN, SCREEN_SIZE};

/// Breadcrumbs that are remembered. Older ones are dropped.
pub const LONGEST_TRAIL: usize = 16;

impl Console {
    /// Counts cycles from now on, through all the carts that the game loads. The cart cannot notice.
    pub(crate) fn start_counting(&mut self) {
        self.vm.watch();
    }

    /// Tells whether cycles were being counted.
    pub(super) fn close_count(&mut self) -> bool {
        let Some(tally) = self.vm.system_mut().outbox.tally.take() else { return false };
        self.counts.push((self.services.game.clone(), tally));
        true
    }

    /// Runs until the cart has to wait.
    pub(super) fn run(&mut self) {
        let mut stop = self.vm.run(&mut self.services);
        // A callback that waited has returned, which ends the wait that it broke into.
        while let Stop::MenuDone { .. } = stop {
            stop = self.vm.run(&mut self.services);
        }
        self.settle(stop);
    }

    /// Calls the callback of one of the items in [`Self::menu`], with the buttons that chose it, and tells whether the
    /// menu is to stay open.
    pub(crate) fn choose_menu_item(&mut self, item: usize, buttons: u8) -> bool {
        let stop = self.vm.run_menu_item(item, buttons, &mut self.services);
        self.settle(stop)
    }

    /// Starts the running cart again, as `run()` does.
    pub(crate) fn restart(&mut self) {
        self.restart_with(self.system().parameter.clone());
    }

    /// Follows the breadcrumb, if there is one.
    pub(crate) fn go_back(&mut self) -> bool {
        self.services.trail.pop().map(|(game, _)| self.switch_to(game, Vec::new())).is_some()
    }

    /// Tells whether a menu item's callback asked to keep the menu open.
    fn settle(&mut self, stop: Stop) -> bool {
        let keeps_menu_open = matches!(stop, Stop::MenuDone { keep_open: true });
        match stop {
            Stop::Waits { ticks, flipped, shows } => {
                self.due = self.ticks + u64::from(ticks);
                self.flips += u64::from(flipped);
                if shows {
                    self.show();
                }
            }
            Stop::MenuDone { .. } => {}
            Stop::Ended(ending) => self.follow(ending),
            Stop::Failed(failure) => self.state = State::Failed(Box::new(self.services.game.explain(&failure))),
        }
        if let Some(failure) = self.vm.take_caught_error() {
            let error = self.services.game.explain(&failure);
            let help = error.help.iter().map(|help| format!(" ({help})")).collect::<String>();
            self.system_mut().outbox.say_once(format!("a coroutine stopped on an error: {error}{help}"));
            self.caught = Some(Box::new(error));
        }
        self.services.report_save(self.vm.system_mut());
        keeps_menu_open
    }

    fn follow(&mut self, ending: Ending) {
        match ending {
            Ending::Restart { parameter } => {
                let parameter = self.parameter_after_restart(parameter);
                self.restart_with(parameter);
            }
            Ending::GoBack if self.go_back() => {}
            Ending::Load { breadcrumb, parameter } => self.start_found_cart(breadcrumb, parameter),
            Ending::Stop | Ending::GoBack => {
                self.show();
                self.state = State::Ended;
            }
        }
    }

    /// The parameter stays as it is, unless `run` was given one that fits.
    pub(super) fn parameter_after_restart(&mut self, given: Option<Vec<u8>>) -> Vec<u8> {
        given.and_then(|given| self.admit_parameter(given)).unwrap_or_else(|| self.system().parameter.clone())
    }

    /// Stock PICO-8 ends a parameter at a zero byte, and ignores one that is too long.
    pub(super) fn admit_parameter(&mut self, mut parameter: Vec<u8>) -> Option<Vec<u8>> {
        const LONGEST: usize = 1024;
        if !self.services.environment.is_stock() {
            return Some(parameter);
        }
        let outbox = &mut self.system_mut().outbox;
        if let Some(end) = parameter.iter().position(|&byte| byte == 0) {
            outbox.say_once("PICO-8 ends a parameter at its first zero byte".to_owned());
            parameter.truncate(end);
        }
        if parameter.len() > LONGEST {
            outbox.say_once(format!("PICO-8 ignores a parameter of over {LONGEST} characters"));
            return None;
        }
        Some(parameter)
    }

    fn start_found_cart(&mut self, breadcrumb: Option<Vec<u8>>, parameter: Vec<u8>) {
        let parameter = self.admit_parameter(parameter).unwrap_or_default();
        let (name, cart) = self.services.found.take().expect("`load` ends a cart only once it has found the next");
        match self.services.environment.compile(&name, cart) {
            Ok(game) => {
                let trail = &mut self.services.trail;
                trail.extend(breadcrumb.map(|label| (self.services.game.clone(), label)));
                trail.drain(..trail.len().saturating_sub(LONGEST_TRAIL));
                self.switch_to(Arc::new(game), parameter);
            }
            Err(diagnostic) => self.state = State::Failed(diagnostic),
        }
    }

    fn restart_with(&mut self, parameter: Vec<u8>) {
        self.switch_to(self.services.game.clone(), parameter);
        self.system_mut().machine.ram[SCREEN..][..SCREEN_SIZE].fill(0);
    }

    fn switch_to(&mut self, game: Arc<Game>, parameter: Vec<u8>) {
        self.services.report_save(self.vm.system_mut());
        let mut vm = match game.load() {
            Ok(vm) => vm,
            Err(diagnostic) => return self.state = State::Failed(diagnostic),
        };
        let is_counting = self.close_count();
        std::mem::swap(vm.system_mut(), self.vm.system_mut());
        self.vm = vm;
        if is_counting {
            self.start_counting();
        }
        self.services.game = game;
        self.state = State::Running;
        self.reset_machine(parameter);
    }

    pub(super) fn reset_machine(&mut self, parameter: Vec<u8>) {
        self.services.open_save = None;
        self.prepare_system(parameter);
        let ram = &mut self.vm.system_mut().machine.ram;
        if self.options.repeats_seed { random::seed(ram, Fix(self.options.seed)) } else { random::reseed(ram) }
    }

    pub(super) fn prepare_system(&mut self, parameter: Vec<u8>) {
        let game = self.services.game.clone();
        let rom = self.services.read_stored(&game.name);
        self.vm.set_stock(self.services.environment.is_stock());
        if self.services.environment.is_compared {
            self.vm.number_objects_apart();
        }
        let system = self.vm.system_mut();
        system.machine.start(rom.as_ref().unwrap_or(&game.cart.rom));
        self.loaded_sheet = Arc::new(*video::sheet::bytes(&system.machine.ram));
        system.boxes = SheetBoxes::new(game.cart.hitboxes.clone(), Sheet(&self.loaded_sheet));
        system.breadcrumb = self.services.trail.last().map(|(_, label)| label.clone());
        system.parameter = parameter;
        system.menu = Default::default();
        system.chosen_item = None;
        system.has_save = false;
        system.utc_offset = self.options.utc_offset;
        system.unthrottled = self.options.unthrottled;
        self.due = self.ticks;
    }

    fn show(&mut self) {
        if !self.system().outbox.is_blind() {
            self.shown.update(&self.vm.system().machine.ram);
        }
        self.has_new_picture = true;
        self.trace = self.vm.system_mut().outbox.trace.as_mut().map(std::mem::take);
    }
}
