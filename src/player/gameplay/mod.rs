//! A session with a person at its controls, and its pause menu.

mod events;
#[cfg(feature = "files")]
mod netplay;
mod states;

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::camera::Camera;
use super::context::Context;
use super::input::Reading;
use super::menus::{PagePosture, PauseMenu, Verdict};
use super::screens::menu::Menu;
use super::screens::notices;
use super::screens::presses::PAUSE;
use super::screens::view::MenuView;
use super::speed::Speed;
use super::{Reloading, Setup, Source, Started, overlay};
use crate::cart::Label;
use crate::console::{Console, Finding, Input, State};
use crate::machine::video::Picture;
use crate::saves::{GameSaves, Undo};
use crate::session::{Replay, Session};

/// The steps that are run at full speed before the screen gets a turn.
const CATCH_UP_SLICE: usize = 120;
/// Holding pause for this many frames opens the menu even if the cart would rather not.
const INSISTENT_PAUSE: u32 = 30;
/// A timeline that nothing will ask for is begun anew once it has so many changes of input.
const LONGEST_UNUSED_TIMELINE: usize = 10_000;

/// Where the person wants to go from a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Shelf,
    Quit,
}

/// How a session ends.
pub enum Outcome {
    Leave(Exit),
    /// The game must read its saves anew. If it `greets`, that is as if it had just been opened.
    Restart {
        greets: bool,
    },
}

pub struct Gameplay {
    pub session: Session,
    saves: Option<Arc<GameSaves>>,
    /// Whether other machines have this run too, and would not see the same in a menu of saves.
    is_shared: bool,
    camera: Option<Camera>,
    menu: Option<PauseMenu>,
    /// A screen that the person may yet put in the cart.
    label: Option<Label>,
    /// From `extcmd`.
    title: Option<String>,
    /// `--resume` is still on its way back to where the author was.
    is_catching_up: bool,
    /// Whether the game is to offer to go on from where it was left.
    offers_to_continue: bool,
    /// Input that came while the game was slow or frozen, and that no step has had yet.
    waiting: Input,
    pause_held_for: u32,
    rewound_for: u32,
    undo: Option<Undo>,
    /// The cart has asked to quit.
    has_shut_down: bool,
    /// The cart has asked to show the data folder.
    wants_folder: bool,
}

/// What a bare player has beside its console that decides its next ticks.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Posture {
    menu: Option<Menu>,
    pause_held_for: u32,
}

impl Gameplay {
    pub fn new(Started { mut session, saves }: Started, name: &str, is_catching_up: bool, setup: &Setup) -> Self {
        session.set_checkpoints(setup.has_states);
        Self {
            session,
            saves,
            is_shared: false,
            camera: (!setup.is_bare).then(|| Camera::new(name)),
            menu: None,
            label: None,
            title: None,
            is_catching_up,
            offers_to_continue: false,
            waiting: Input::default(),
            pause_held_for: 0,
            rewound_for: 0,
            undo: None,
            has_shut_down: false,
            wants_folder: false,
        }
    }

    pub fn console(&self) -> &Console {
        self.session.console()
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

    /// A replay that leads a new version of the game to this moment. There is none through a state, which is of the
    /// old code.
    pub fn so_far(&self) -> Option<Replay> {
        let mut timeline = Some(self.session.timeline()).filter(|timeline| !timeline.has_state())?;
        // The author may have added the very cart that was missing.
        timeline.start.findings.retain(|finding| matches!(finding, Finding::Save { .. }));
        Some(self.session.replay().cloned().unwrap_or_else(|| timeline.into()))
    }

    pub fn update(&mut self, reading: &Reading, source: &mut dyn Source, context: &mut Context) -> Option<Outcome> {
        let outcome = self.act_on(reading, context);
        self.carry_out_effects(context);
        if std::mem::take(&mut self.wants_folder)
            && let Err(cause) = source.show_folder()
        {
            context.complain("cannot show the folder", &cause);
        }
        if !self.needs_timeline(context) && self.session.inputs().change_count() > LONGEST_UNUSED_TIMELINE {
            self.session.forget_past();
        }
        outcome
    }

    fn needs_timeline(&self, Context { setup, .. }: &Context) -> bool {
        setup.has_states || setup.reloading == Reloading::Resume || self.session.is_recording()
    }

    fn act_on(&mut self, reading: &Reading, context: &mut Context) -> Option<Outcome> {
        if (self.menu.is_none() && self.rewind(reading, context)) || self.has_failed() {
            return None;
        }
        self.take_deliveries(&reading.activity, context);
        self.has_shut_down = false;
        if self.menu.is_some() {
            return self.work_menu(reading, context);
        } else if reading.goes_back() {
            self.open_menu();
        } else if self.is_catching_up {
            self.catch_up(context);
        } else {
            let was_replaying = self.session.is_replaying();
            self.play(reading, context);
            if was_replaying && !self.session.is_replaying() {
                context.say("the replay is over");
            }
        }
        self.has_shut_down.then(|| Outcome::Leave(context.way_out()))
    }

    fn open_menu(&mut self) {
        self.menu = Some(self.new_menu());
    }

    fn new_menu(&self) -> PauseMenu {
        PauseMenu::new(self.saves.clone().filter(|_| !self.is_shared), self.undo.as_ref())
    }

    fn work_menu(&mut self, reading: &Reading, context: &mut Context) -> Option<Outcome> {
        let verdict = self.menu.as_mut()?.work(reading, &mut self.session, context);
        if let Some(Verdict::ShowSaves) = verdict {
            // The page is to show all that the game has saved, and nothing may be written over what it restores.
            self.settle(context);
            self.menu.as_mut()?.show_saves(&self.session);
            return None;
        }
        // A cart's own item may have failed, and the error has the screen then.
        if verdict.is_some() || self.has_failed() {
            self.menu = None;
        }
        match verdict? {
            Verdict::Continue | Verdict::ShowSaves => {}
            Verdict::Save(slot) => self.save(slot, context),
            Verdict::Load(slot) => self.load(slot, context),
            Verdict::ContinueGame => self.continue_game(context),
            Verdict::Undo => self.undo(context),
            Verdict::Answer(is_same_game) => return self.answer(is_same_game),
            Verdict::Restart => return Some(Outcome::Restart { greets: false }),
            Verdict::Leave(exit) => return Some(Outcome::Leave(exit)),
        }
        None
    }

    fn play(&mut self, reading: &Reading, context: &mut Context) {
        // The mouse and what is typed stay out of recordings unless the cart has asked for them.
        let buttons = reading.input.buttons;
        let now =
            if self.console().reads_mouse() { reading.input.clone() } else { Input { buttons, ..Input::default() } };
        self.waiting = merged(&self.waiting, &now);
        let mut speed = context.speed;
        speed.run(|| {
            let input = merged(&std::mem::take(&mut self.waiting), &now.still_held());
            self.step(&Input { is_stepping: context.speed == Speed::Stepping, ..input }, context)
        });
        context.speed = speed;

        let holds_pause = buttons.iter().any(|buttons| buttons & PAUSE != 0);
        self.pause_held_for = if holds_pause { self.pause_held_for.saturating_add(1) } else { 0 };
        let cart_cannot_answer = self.session.is_replaying() || speed == Speed::Frozen;
        if self.pause_held_for == if cart_cannot_answer { 1 } else { INSISTENT_PAUSE } {
            self.open_menu();
            self.waiting = Input::default();
        }
    }

    /// Tells whether the cart flipped.
    fn step(&mut self, input: &Input, context: &mut Context) -> bool {
        if self.menu.is_some() || self.has_failed() {
            return true;
        }
        self.session.console_mut().set_tracing(context.shows_hitboxes);
        let step = self.session.step(input);
        let (has_flipped, is_shown, events) = (step.flipped, step.shown, step.events);
        if context.speed == Speed::Normal {
            context.samples.extend(self.session.samples());
        }
        if let Some(meter) = context.meter.as_mut().filter(|_| has_flipped || is_shown) {
            meter.add(self.console().cpu_percent());
        }
        if let Some(camera) = &mut self.camera {
            camera.add_step(self.session.picture(), has_flipped, self.session.samples());
            // A capture is of its own step's picture, and a tick may have several steps.
            self.carry_out_effects(context);
        }
        for event in events {
            self.handle(event, context);
        }
        has_flipped
    }

    /// Runs in silence: all that the cart prints and asks for, it has printed and asked for before.
    fn catch_up(&mut self, context: &Context) {
        self.session.console_mut().set_tracing(context.shows_hitboxes);
        for _ in 0..CATCH_UP_SLICE {
            self.is_catching_up = self.session.is_replaying()
                && !self.has_failed()
                && self.session.seek(self.session.position() + 1).is_ok();
            if !self.is_catching_up {
                break;
            }
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self.console().state(), State::Failed(_))
    }

    pub fn posture(&self) -> (Posture, PagePosture) {
        let (menu, page) = self.menu.as_ref().map(PauseMenu::posture).unzip();
        (Posture { menu, pause_held_for: self.pause_held_for }, page.unwrap_or_default())
    }

    fn take_posture(&mut self, posture: Posture, page: PagePosture, previous: Option<PauseMenu>) {
        self.pause_held_for = posture.pause_held_for;
        self.menu = posture.menu.map(|menu| {
            let mut pause = previous.unwrap_or_else(|| self.new_menu());
            pause.take_posture(menu, page, &self.session);
            pause
        });
    }

    fn mode(&self, context: &Context) -> Option<&'static str> {
        match context.speed.name() {
            _ if self.is_catching_up => Some("resuming"),
            _ if self.rewound_for > 0 && context.speed != Speed::Frozen => Some("rewinding"),
            name => name,
        }
    }

    pub fn menu(&self, context: &Context) -> Option<MenuView> {
        Some(self.menu.as_ref()?.view(self.console(), context))
    }

    /// Whether [`Self::draw`] would add nothing to the cart's picture.
    pub fn shows_only_the_cart(&self, context: &Context) -> bool {
        !context.shows_hitboxes && self.menu.is_none() && self.mode(context).is_none() && context.meter.is_none()
    }

    pub fn draw(&self, picture: &mut Picture, context: &Context) {
        let console = self.console();
        if context.shows_hitboxes && !context.setup.enlarges_hitboxes {
            *picture = overlay::draw(console);
        } else {
            picture.copy_from_slice(console.picture());
        }
        if let Some(menu) = &self.menu {
            if !context.setup.has_own_menus {
                menu.draw(picture, console, context);
            }
        } else if let Some(mode) = self.mode(context) {
            notices::draw_badge(picture, &format!("{mode} {}", console.flips()));
        }
        if let Some(meter) = &context.meter {
            meter.draw(picture);
        }
    }
}

/// `now`, with the presses, the typing and the movements in `earlier`.
fn merged(earlier: &Input, now: &Input) -> Input {
    let mut input = now.clone();
    for (buttons, earlier) in input.buttons.iter_mut().zip(earlier.buttons) {
        *buttons |= earlier;
    }
    input.mouse.buttons |= earlier.mouse.buttons;
    input.mouse.wheel = input.mouse.wheel.saturating_add(earlier.mouse.wheel);
    input.motion = (input.motion.0.saturating_add(earlier.motion.0), input.motion.1.saturating_add(earlier.motion.1));
    input.typed.splice(..0, earlier.typed.iter().copied());
    input
}
