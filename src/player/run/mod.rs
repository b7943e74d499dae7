//! A cart that is running, with its pause menu.

mod requests;
mod states;

use borsh::{BorshDeserialize, BorshSerialize};

use super::camera::Camera;
use super::input::Reading;
use super::menus::{PauseMenu, Verdict};
use super::playthrough::Playthrough;
use super::screens::menu::Menu;
use super::screens::notices;
use super::screens::presses::PAUSE;
use super::speed::Speed;
use super::stage::Stage;
use super::{Errand, Reloading, Setup, Source, overlay};
use crate::cart::Label;
use crate::console::{Console, Event, Input, State};
use crate::machine::video::Picture;

/// The steps that are run at full speed before the screen gets a turn.
const CATCH_UP_SLICE: usize = 120;
/// Holding pause for this many frames opens the menu even if the cart would rather not.
const INSISTENT_PAUSE: u32 = 30;

const LABEL_HINT: &str = "ctrl+zero makes this the label";

/// Where the person wants to go from a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Shelf,
    Quit,
}

pub struct Run {
    play: Playthrough,
    camera: Option<Camera>,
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
    rewound_for: u32,
    /// The state that the last load replaced.
    before_load: Option<Vec<u8>>,
    /// The cart has asked to quit.
    has_shut_down: bool,
    /// And to show its folder.
    wants_folder: bool,
}

/// What a bare player's run has beside its console that decides its next ticks.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Posture {
    menu: Option<Menu>,
    pause_held_for: u32,
}

impl Run {
    pub fn new(mut play: Playthrough, name: &str, is_catching_up: bool, setup: &Setup) -> Self {
        if setup.has_states {
            play.keep_history();
        }
        Self {
            play,
            camera: (!setup.is_bare).then(|| Camera::new(name)),
            menu: None,
            label: None,
            title: None,
            is_catching_up,
            waiting: Input::default(),
            pause_held_for: 0,
            rewound_for: 0,
            before_load: None,
            has_shut_down: false,
            wants_folder: false,
        }
    }

    pub fn posture(&self) -> Posture {
        Posture { menu: self.menu.as_ref().map(|pause| pause.menu), pause_held_for: self.pause_held_for }
    }

    /// Goes to a state without a word. It is recorded only if there is a tape or a past to keep true.
    pub fn take_up(&mut self, state: &[u8], posture: Posture) -> Result<(), String> {
        if self.play.is_taped() || self.play.history_bytes() > 0 {
            self.play.load(state)?;
        } else {
            self.console_mut().load_state(state).map_err(|error| error.message)?;
        }
        self.settle();
        self.menu = posture.menu.map(|menu| {
            let mut pause = PauseMenu::default();
            pause.menu = menu;
            pause
        });
        self.pause_held_for = posture.pause_held_for;
        Ok(())
    }

    pub fn console_mut(&mut self) -> &mut Console {
        self.play.console_mut()
    }

    pub fn playthrough_mut(&mut self) -> &mut Playthrough {
        &mut self.play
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
        self.is_catching_up && self.is_playing() && !self.has_failed()
    }

    pub fn update(&mut self, reading: &Reading, source: &mut dyn Source, stage: &mut Stage) -> Option<Exit> {
        if (self.menu.is_none() && self.rewind(reading, stage)) || self.has_failed() {
            return None;
        }
        reading.activity.pasted.iter().for_each(|text| self.paste(text, stage));
        reading.activity.dropped.iter().for_each(|bytes| self.drop_file(bytes.clone(), stage));
        let was_replaying = self.play.is_replaying();
        self.has_shut_down = false;
        if self.menu.is_some() {
            return self.work_menu(reading, source, stage);
        } else if reading.goes_back() {
            self.open_menu();
        } else if self.is_catching_up {
            self.play.set_tracing(stage.shows_hitboxes);
            self.catch_up();
        } else {
            self.play(reading, stage);
            if was_replaying && !self.play.is_replaying() {
                stage.say("the replay is over");
            }
        }
        if std::mem::take(&mut self.wants_folder) {
            source.show_folder().unwrap_or_else(|cause| stage.complain("cannot show the folder", &cause));
        }
        if stage.setup.reloading != Reloading::Resume {
            self.play.discard_recording();
        }
        self.has_shut_down.then(|| stage.way_out())
    }

    fn open_menu(&mut self) {
        let menu = self.menu.insert(PauseMenu::default());
        menu.can_undo = self.before_load.is_some();
    }

    fn work_menu(&mut self, reading: &Reading, source: &mut dyn Source, stage: &mut Stage) -> Option<Exit> {
        let verdict = self.menu.as_mut()?.work(reading, &mut self.play, source, stage);
        // A cart's own item may have failed, and the error has the screen then.
        if verdict.is_some() || self.has_failed() {
            self.menu = None;
        }
        match verdict? {
            Verdict::Continue => {}
            Verdict::Save(slot) => slot.save(source, self.console(), stage),
            Verdict::Load(slot) => self.load(slot, source, stage),
            Verdict::UndoLoad => self.undo_load(stage),
            Verdict::Leave(exit) => return Some(exit),
        }
        None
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
            self.step(&Input { is_stepping: stage.speed == Speed::Stepping, ..input }, stage)
        });
        stage.speed = speed;

        let holds_pause = buttons.iter().any(|buttons| buttons & PAUSE != 0);
        self.pause_held_for = if holds_pause { self.pause_held_for.saturating_add(1) } else { 0 };
        let cart_cannot_answer = self.play.is_replaying() || speed == Speed::Frozen;
        if self.pause_held_for == if cart_cannot_answer { 1 } else { INSISTENT_PAUSE } {
            self.open_menu();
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
        self.camera.iter_mut().for_each(|camera| camera.add_step(console.picture(), output.flipped, &output.samples));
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
                    if self.label.replace(Label(Box::new(*self.play.console().picture()))).is_none() {
                        stage.say(LABEL_HINT);
                    }
                }
                Event::ShowFolder => self.wants_folder = true,
                Event::Pause => self.open_menu(),
                Event::Quit => self.has_shut_down = true,
                Event::SetTitle(title) => self.title = Some(title),
                _ => {
                    let picture = self.play.console().picture();
                    let capture = self.camera.as_mut().and_then(|camera| camera.for_cart(&event, picture, scales));
                    stage.errands.extend(capture.map(Errand::Keep));
                }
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

    fn mode(&self, stage: &Stage) -> Option<&'static str> {
        match stage.speed.name() {
            _ if self.is_catching_up => Some("resuming"),
            _ if self.rewound_for > 0 && stage.speed != Speed::Frozen => Some("rewinding"),
            name => name,
        }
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
        } else if let Some(mode) = self.mode(stage) {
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
