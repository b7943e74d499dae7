//! A cart that is running, with its pause menu.

use super::camera::Camera;
use super::input::{Reading, Shortcut};
use super::menus::{PauseMenu, Verdict};
use super::playthrough::Playthrough;
use super::replay::Action;
use super::screens::notices;
use super::screens::presses::PAUSE;
use super::speed::Speed;
use super::stage::Stage;
use super::{Errand, Source, overlay};
use crate::cart::Label;
use crate::console::{Console, Event, Input, LONGEST_PASTE, State};
use crate::machine::video::Picture;
use crate::spec::p8scii;

/// The steps that are run at full speed before the screen gets a turn.
const CATCH_UP_SLICE: usize = 120;
/// Holding pause for this many frames opens the menu even if the cart would rather not.
const INSISTENT_PAUSE: u32 = 30;

const LABEL_HINT: &str = "ctrl+0 makes this the label";

/// Where the person wants to go from a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Shelf,
    Quit,
}

pub struct Run {
    play: Playthrough,
    camera: Camera,
    menu: Option<PauseMenu>,
    /// A screen that the person may yet put in the cart.
    label: Option<Label>,
    /// From `extcmd`.
    title: Option<String>,
    /// `--resume` is still on its way back to where the author was.
    is_catching_up: bool,
    /// Input that came while the game was slow or frozen, and that no step has had yet.
    waiting: Input,
    pause_held_for: u32,
    exit: Option<Exit>,
}

impl Run {
    pub fn new(play: Playthrough, name: &str, is_catching_up: bool) -> Self {
        let (camera, waiting) = (Camera::new(name), Input::default());
        Self {
            play,
            camera,
            label: None,
            menu: None,
            title: None,
            is_catching_up,
            waiting,
            pause_held_for: 0,
            exit: None,
        }
    }

    pub fn playthrough(&self) -> &Playthrough {
        &self.play
    }

    pub fn console(&self) -> &Console {
        self.play.console()
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub fn is_playing(&self) -> bool {
        self.menu.is_none()
    }

    pub fn is_catching_up(&self) -> bool {
        self.is_catching_up && self.is_playing()
    }

    pub fn obey(&mut self, shortcut: Shortcut, stage: &mut Stage) {
        let scales = stage.scales();
        let mut capture =
            |event| self.camera.for_person(&event, self.play.console().picture(), scales).map(Errand::Keep);
        match shortcut {
            Shortcut::Screenshot => stage.errands.extend(capture(Event::Screenshot { scale: None })),
            Shortcut::SaveGif => stage.errands.extend(capture(Event::SaveVideo { scale: None })),
            Shortcut::Label => {
                self.label = Some(Label(Box::new(*self.console().picture())));
                stage.say(LABEL_HINT);
            }
            Shortcut::StartGif => {
                capture(Event::StartVideo);
                stage.say("the gif starts here");
            }
            Shortcut::Restart => {
                self.menu = None;
                self.play.choose(Action::Reset);
            }
            _ => {}
        }
    }

    /// Puts any label that was taken in the cart. If that cannot be done, it is kept as a capture.
    pub fn keep_label(&mut self, source: &mut dyn Source, stage: &mut Stage) {
        let Some(label) = self.label.take() else { return };
        match source.set_label(&label) {
            Ok(()) => stage.say("the label is in the cart"),
            Err(cause) => {
                stage.complain("cannot change the cart", &cause);
                stage.errands.extend(self.camera.for_person(&Event::Label, &label.0, stage.scales()).map(Errand::Keep));
            }
        }
    }

    pub fn paste(&mut self, text: &str, stage: &mut Stage) {
        let text = p8scii::from_unicode(text.replace("\r\n", "\n").as_bytes());
        if text.len() > LONGEST_PASTE {
            return stage.say("that is too long to paste");
        }
        self.play.choose(Action::Paste(text));
    }

    pub fn drop_file(&mut self, bytes: Vec<u8>, stage: &mut Stage) {
        if let Err(cause) = self.play.drop_file(bytes) {
            stage.complain("cannot take that file", &cause);
        }
    }

    pub fn update(&mut self, reading: &Reading, stage: &mut Stage) -> Option<Exit> {
        let was_replaying = self.play.is_replaying();
        if let Some(menu) = &mut self.menu {
            match menu.work(reading, &mut self.play, stage) {
                Some(Verdict::Continue) => self.menu = None,
                Some(Verdict::Leave(exit)) => return Some(exit),
                None => {}
            }
        } else if reading.goes_back() {
            self.menu = Some(PauseMenu::default());
        } else if self.is_catching_up {
            self.play.set_tracing(stage.shows_hitboxes);
            self.catch_up();
        } else {
            self.play(reading, stage);
            if was_replaying && !self.play.is_replaying() {
                stage.say("the replay is over");
            }
        }
        self.exit.take()
    }

    fn play(&mut self, reading: &Reading, stage: &mut Stage) {
        // The mouse and what is typed stay out of recordings unless the cart has asked for them.
        let buttons = reading.input.buttons;
        let now =
            if self.console().reads_mouse() { reading.input.clone() } else { Input { buttons, ..Input::default() } };
        self.waiting = merged(&self.waiting, &now);
        let mut speed = stage.speed;
        speed.run(|| {
            let input = merged(&std::mem::take(&mut self.waiting), &now.still_held());
            self.step(&input, stage)
        });
        stage.speed = speed;

        let holds_pause = buttons.iter().any(|buttons| buttons & PAUSE != 0);
        self.pause_held_for = if holds_pause { self.pause_held_for + 1 } else { 0 };
        let cart_cannot_answer = self.play.is_replaying() || speed == Speed::Frozen;
        if self.pause_held_for == if cart_cannot_answer { 1 } else { INSISTENT_PAUSE } {
            self.menu = Some(PauseMenu::default());
            self.waiting = Input::default();
        }
    }

    /// Tells whether the cart flipped.
    fn step(&mut self, input: &Input, stage: &mut Stage) -> bool {
        if self.menu.is_some() || self.has_failed() {
            return true;
        }
        self.play.set_tracing(stage.shows_hitboxes);
        let output = self.play.step(input);
        let console = self.play.console();
        if stage.speed == Speed::Normal {
            stage.samples.extend(&output.samples);
        }
        if let Some(meter) = stage.meter.as_mut().filter(|_| output.flipped || output.shown) {
            meter.add(console.cpu_percent());
        }
        self.camera.add_step(console.picture(), &output.samples);
        let scales = stage.scales();
        for event in output.events {
            match event {
                Event::Printed(line) => stage.errands.push(Errand::Print(line)),
                Event::Notice(text) => stage.errands.push(Errand::Notice(text)),
                Event::DataLost(text) => stage.errands.push(Errand::Loss(text)),
                Event::Copied(text) => stage.errands.push(Errand::Copy(text)),
                Event::MissingCart(name) => stage.say(&format!("missing: {name}")),
                Event::Label => {
                    // A cart may offer every frame.
                    if self.label.replace(Label(Box::new(*console.picture()))).is_none() {
                        stage.say(LABEL_HINT);
                    }
                }
                Event::Pause => self.menu = Some(PauseMenu::default()),
                Event::Quit => self.exit = Some(stage.way_out()),
                Event::SetTitle(title) => self.title = Some(title),
                _ => stage.errands.extend(self.camera.for_cart(&event, console.picture(), scales).map(Errand::Keep)),
            }
        }
        output.flipped
    }

    /// Runs in silence: all that the cart prints and asks for, it has printed and asked for before.
    fn catch_up(&mut self) {
        for _ in 0..CATCH_UP_SLICE {
            self.is_catching_up = self.play.is_replaying() && !self.has_failed();
            if self.is_catching_up {
                self.play.step(&Input::default());
            }
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self.console().state(), State::Failed(_))
    }

    pub fn draw(&self, picture: &mut Picture, stage: &Stage) {
        let console = self.console();
        *picture = if stage.shows_hitboxes && !stage.setup.enlarges_hitboxes {
            overlay::draw(console)
        } else {
            *console.picture()
        };
        if let Some(menu) = &self.menu {
            menu.draw(picture, console, stage);
        } else if let Some(mode) = if self.is_catching_up { Some("resuming") } else { stage.speed.name() } {
            notices::draw_badge(picture, &format!("{mode} {}", self.console().flips()));
        }
        stage.meter.iter().for_each(|meter| meter.draw(picture));
    }
}

/// `now`, with the presses, the typing and the movements in `earlier`.
fn merged(earlier: &Input, now: &Input) -> Input {
    let mut input = now.clone();
    input.buttons.iter_mut().zip(earlier.buttons).for_each(|(buttons, earlier)| *buttons |= earlier);
    input.mouse.buttons |= earlier.mouse.buttons;
    input.mouse.wheel = input.mouse.wheel.saturating_add(earlier.mouse.wheel);
    input.motion = (input.motion.0.saturating_add(earlier.motion.0), input.motion.1.saturating_add(earlier.motion.1));
    input.typed.splice(..0, earlier.typed.iter().copied());
    input
}
