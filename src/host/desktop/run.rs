//! A cart that is running in the window, with its pause menu.

use std::time::{Duration, Instant};

use super::controls::Reading;
use super::speed::Speed;
use super::stage::Stage;
use crate::console::{Event, Input, State};
use crate::host::launch::Started;
use crate::host::report;
use crate::host::storage::captures::Captures;
use crate::machine::video::Picture;
use crate::player::overlay;
use crate::player::replay::Action;
use crate::player::screens::notices;
use crate::player::screens::pause::{Entry, PauseMenu};
use crate::player::screens::presses::{CONFIRM, LEFT, PAUSE, RIGHT};
use crate::spec::memory::DEVKIT;

/// How long to run at full speed before the window gets a turn.
const CATCH_UP_SLICE: Duration = Duration::from_millis(40);
/// Holding pause for this many frames opens the menu even if the cart would rather not.
const INSISTENT_PAUSE: u32 = 30;

/// Where the person wants to go from a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Shelf,
    Quit,
}

pub struct Run {
    pub started: Started,
    pub captures: Captures,
    pub menu: Option<PauseMenu>,
    /// From `extcmd`.
    pub title: Option<String>,
    /// `--resume` is still on its way back to where the author was.
    is_catching_up: bool,
    /// Input that came while the game was slow or frozen, and that no step has had yet.
    waiting: Input,
    pause_held_for: u32,
    exit: Option<Exit>,
}

impl Run {
    pub fn new(started: Started, captures: Captures, is_catching_up: bool) -> Self {
        let waiting = Input::default();
        Self { started, captures, menu: None, title: None, is_catching_up, waiting, pause_held_for: 0, exit: None }
    }

    pub fn uses_mouse(&self) -> bool {
        self.started.play.console().ram()[DEVKIT] & 1 != 0
    }

    /// One frame of the window.
    pub fn update(&mut self, reading: &Reading, stage: &mut Stage) -> Option<Exit> {
        let was_replaying = self.started.play.is_replaying();
        if self.menu.is_some() {
            self.work_menu(reading.pressed, stage);
        } else if self.is_catching_up {
            self.catch_up();
        } else {
            self.play(reading, stage);
            if was_replaying && !self.started.play.is_replaying() {
                stage.say("the replay is over");
            }
        }
        self.started.record();
        self.exit.take()
    }

    fn play(&mut self, reading: &Reading, stage: &mut Stage) {
        // The mouse and what is typed stay out of recordings unless the cart has asked for them.
        let buttons = reading.input.buttons;
        let now = if self.uses_mouse() { reading.input.clone() } else { Input { buttons, ..Input::default() } };
        self.waiting = merged(&self.waiting, &now);
        let mut speed = stage.speed;
        speed.run(|| {
            let input = merged(&std::mem::take(&mut self.waiting), &now.still_held());
            self.step(&input, stage)
        });
        stage.speed = speed;

        let holds_pause = buttons.iter().any(|buttons| buttons & PAUSE != 0);
        self.pause_held_for = if holds_pause { self.pause_held_for + 1 } else { 0 };
        let cart_cannot_answer = self.started.play.is_replaying() || speed == Speed::Frozen;
        if self.pause_held_for == if cart_cannot_answer { 1 } else { INSISTENT_PAUSE } {
            (self.menu, self.waiting) = (Some(PauseMenu::default()), Input::default());
        }
    }

    /// Tells whether the cart flipped.
    fn step(&mut self, input: &Input, stage: &mut Stage) -> bool {
        if self.menu.is_some() || self.has_failed() {
            return true;
        }
        self.started.play.set_tracing(stage.shows_hitboxes);
        let output = self.started.play.step(input);
        let console = self.started.play.console();
        if stage.speed == Speed::Normal {
            stage.sound.play(&output.samples);
        }
        if let Some(meter) = stage.meter.as_mut().filter(|_| output.flipped || output.shown) {
            meter.add(((i64::from(console.system().cpu_load.0.max(0)) * 100) >> 16) as u32);
        }
        self.captures.add_step(console.picture(), &output.samples);
        for event in output.events {
            match event {
                Event::Printed(line) => report::print(&(line + "\n")),
                Event::Notice(text) => report::notice(&text),
                Event::Pause => self.menu = Some(PauseMenu::default()),
                Event::Quit => self.exit = Some(if stage.has_shelf { Exit::Shelf } else { Exit::Quit }),
                Event::SetTitle(title) => self.title = Some(title),
                _ => stage.announce(self.captures.for_cart(&event, console.picture())),
            }
        }
        output.flipped
    }

    /// Runs in silence: all that the cart prints and asks for, it has printed and asked for before.
    fn catch_up(&mut self) {
        let began = Instant::now();
        while self.is_catching_up && !self.has_failed() && began.elapsed() < CATCH_UP_SLICE {
            self.is_catching_up = self.started.play.is_replaying();
            if self.is_catching_up {
                self.started.play.step(&Input::default());
            }
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self.started.play.console().state(), State::Failed(_))
    }

    fn entries(&self, stage: &Stage) -> Vec<Entry> {
        let system = self.started.play.console().system();
        let items = system.menu.iter().enumerate();
        let items = items.filter_map(|(index, item)| Some(Entry::Item { index, label: item.as_ref()?.label.clone() }));
        let mut entries: Vec<Entry> = [Entry::Continue].into_iter().chain(items).collect();
        entries.extend([Entry::Volume(stage.sound.volume()), Entry::Reset]);
        entries.extend(system.breadcrumb.clone().map(Entry::Breadcrumb));
        entries.extend(stage.has_shelf.then_some(Entry::Shelf));
        entries.push(Entry::Quit);
        entries
    }

    fn work_menu(&mut self, pressed: u8, stage: &mut Stage) {
        let entries = self.entries(stage);
        let Some(entry) = self.menu.as_mut().and_then(|menu| menu.press(&entries, pressed)) else { return };
        let (play, confirms) = (&mut self.started.play, pressed & CONFIRM != 0);
        let stays_open = match *entry {
            Entry::Continue => false,
            Entry::Item { index: item, .. } => {
                // Carts expect any confirming button as all three of them. No probe can reach the real menu.
                let buttons = if confirms { CONFIRM } else { pressed & (LEFT | RIGHT) };
                let ignored = play.console().system().menu[item].as_ref().map_or(0, |item| item.ignored_buttons);
                pressed & !ignored == 0 || play.choose(Action::Menu { item, buttons }) || !confirms
            }
            Entry::Volume(_) => {
                if confirms {
                    stage.sound.toggle_mute();
                } else {
                    stage.sound.turn(if pressed & LEFT != 0 { -1 } else { 1 });
                }
                true
            }
            Entry::Reset => play.choose(Action::Reset),
            Entry::Breadcrumb(_) => play.choose(Action::GoBack),
            Entry::Shelf | Entry::Quit => {
                self.exit = Some(if *entry == Entry::Shelf { Exit::Shelf } else { Exit::Quit });
                true
            }
        };
        self.menu.take_if(|_| !stays_open);
    }

    pub fn draw(&self, picture: &mut Picture, stage: &Stage) {
        let console = self.started.play.console();
        *picture = if stage.shows_hitboxes { overlay::draw(console) } else { *console.picture() };
        if let Some(menu) = &self.menu {
            menu.draw(picture, &self.entries(stage));
        } else if let Some(mode) = if self.is_catching_up { Some("resuming") } else { stage.speed.name() } {
            notices::draw_badge(picture, &format!("{mode} {}", self.started.play.console().flips()));
        }
        stage.meter.iter().for_each(|meter| meter.draw(picture));
    }
}

/// `now`, with the presses, the typing and the turns of the wheel in `earlier`.
fn merged(earlier: &Input, now: &Input) -> Input {
    let mut input = now.clone();
    input.buttons.iter_mut().zip(earlier.buttons).for_each(|(buttons, earlier)| *buttons |= earlier);
    input.mouse.buttons |= earlier.mouse.buttons;
    input.mouse.wheel = input.mouse.wheel.saturating_add(earlier.mouse.wheel);
    input.typed.splice(..0, earlier.typed.iter().copied());
    input
}
