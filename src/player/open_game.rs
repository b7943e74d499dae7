//! One game, for as long as the person stays with it: through its restarts, and while it is stopped on an error.

use super::context::Context;
use super::gameplay::{Exit, Gameplay, Outcome};
use super::input::{Reading, Shortcut};
use super::menus::{FailureMenu, WayOn};
use super::prompt::Prompt;
use super::screens::notices;
use super::screens::presses::CONFIRM;
use super::screens::view::MenuView;
use super::speed::Speed;
use super::{Reloading, Request, Source};
use crate::console::{Console, Diagnostic, State};
use crate::machine::video::Picture;
use crate::session::Replay;

/// The ticks for which an error stays whatever is pressed, as the person was playing a moment ago.
const ERROR_GRACE: u32 = 30;

#[cfg(feature = "cli")]
const HOW_TO_KEEP: &str = "to keep this run as a replay, press Ctrl+E in the window and enter `replay`";

pub struct OpenGame {
    source: Box<dyn Source>,
    /// An error here is why the game would not start. One that has failed since is kept, to be rewound.
    play: Result<Gameplay, Box<Diagnostic>>,
    ticks_since_error: u32,
    failure_menu: FailureMenu,
    /// What [`Reloading::Resume`] replays, kept through versions that do not run.
    so_far: Option<Replay>,
    /// Whether it offers to go on from where it was left, and keeps the place at which it is left this time.
    keeps_place: bool,
    /// Its pins outlast a reload.
    prompt: Prompt,
}

impl OpenGame {
    pub fn start(source: Box<dyn Source>, keeps_place: bool, context: &mut Context) -> Self {
        let (play, prompt, failure_menu) = (Err(<_>::default()), Prompt::default(), FailureMenu::default());
        let mut game = Self { source, play, ticks_since_error: 0, failure_menu, so_far: None, keeps_place, prompt };
        game.restart(false, context);
        game.greet();
        game
    }

    fn greet(&mut self) {
        if let Ok(play) = &mut self.play {
            play.greet(self.keeps_place);
        }
    }

    /// Readies the game to be left, as it may be at any moment from now on.
    pub fn keep_place(&mut self, context: &mut Context) {
        if let Ok(play) = &mut self.play {
            play.settle(context);
            if self.keeps_place {
                play.keep_place();
            }
        }
    }

    pub fn play(&self) -> Option<&Gameplay> {
        self.play.as_ref().ok()
    }

    pub fn play_mut(&mut self) -> Option<&mut Gameplay> {
        self.play.as_mut().ok()
    }

    pub fn error(&self) -> Option<&Diagnostic> {
        match self.play.as_ref().map(|play| play.console().state()) {
            Err(error) | Ok(State::Failed(error)) => Some(error),
            Ok(_) => None,
        }
    }

    /// Whether the buttons go to the cart.
    pub fn is_playing(&self) -> bool {
        self.error().is_none() && !self.prompt.is_open && self.play().is_some_and(Gameplay::is_playing)
    }

    pub fn console(&self) -> Option<&Console> {
        self.play().map(Gameplay::console)
    }

    pub fn title(&self) -> String {
        let chosen = self.play().and_then(Gameplay::title).map(str::to_owned).or_else(|| self.source.own_title());
        chosen.unwrap_or_else(|| format!("{} - bonk8", self.source.name()))
    }

    pub fn update(&mut self, reading: &Reading, context: &mut Context) -> Option<Exit> {
        self.prompt.is_open &= self.is_still(context);
        let exit = match self.play.as_mut().ok().filter(|_| self.prompt.is_open) {
            Some(play) => {
                self.prompt.work(reading, &mut play.session, context);
                self.go_on(&Reading::default(), context)
            }
            None => self.go_on(reading, context),
        };
        #[cfg(feature = "cli")]
        if let (true, is_still, Ok(play)) = (context.setup.has_debugger(), self.is_still(context), &mut self.play) {
            self.prompt.inspect(reading, is_still, &mut play.session, context);
        }
        match (self.is_still(context), &mut self.play) {
            (true, Ok(play)) => self.prompt.follow(play.session.console_mut()),
            _ => self.prompt.forget_values(),
        }
        exit
    }

    /// Whether there is a game that is frozen or has failed, with no menu over it.
    fn is_still(&self, context: &Context) -> bool {
        let is_frozen = matches!(context.speed, Speed::Frozen | Speed::Stepping);
        let is_in_front = self.play().is_some_and(|play| play.is_playing() && !play.is_catching_up());
        is_in_front && (is_frozen || self.error().is_some())
    }

    fn go_on(&mut self, reading: &Reading, context: &mut Context) -> Option<Exit> {
        if context.setup.reloading != Reloading::Never
            && self.source.has_settled_anew()
            && !self.play.as_mut().is_ok_and(|play| self.source.update(&mut play.session))
        {
            self.restart(context.setup.reloading == Reloading::Resume, context);
            if self.error().is_none() {
                context.say("reloaded");
            }
        }
        let had_failed = self.error().is_some();
        match self.play.as_mut().ok().and_then(|play| play.update(reading, &mut *self.source, context)) {
            Some(Outcome::Leave(exit)) => return Some(exit),
            Some(Outcome::Restart { greets }) => {
                self.restart(false, context);
                if greets {
                    self.greet();
                }
                return None;
            }
            None => {}
        }
        let Some(error) = self.error() else {
            self.ticks_since_error = 0;
            return None;
        };
        if !had_failed {
            context.requests.push(Request::Report(Box::new(error.clone())));
            #[cfg(feature = "cli")]
            if context.setup.has_debugger() {
                context.requests.push(Request::Notice(HOW_TO_KEEP.to_owned()));
            }
        }
        self.ticks_since_error = self.ticks_since_error.saturating_add(1);
        if had_failed && reading.goes_back() {
            Some(context.way_out())
        } else if self.ticks_since_error <= ERROR_GRACE {
            None
        } else if context.setup.has_own_menus {
            self.work_failure_menu(reading, context)
        } else {
            (reading.pressed & CONFIRM != 0 && context.way_to_shelf.is_some()).then_some(Exit::Shelf)
        }
    }

    fn work_failure_menu(&mut self, reading: &Reading, context: &mut Context) -> Option<Exit> {
        match self.failure_menu.work(reading, self.can_go_back(context), context)? {
            WayOn::Rewind => self.play_mut()?.back_off(context),
            WayOn::Restart => self.restart(false, context),
            WayOn::Shelf => return Some(Exit::Shelf),
        }
        None
    }

    fn can_go_back(&self, context: &Context) -> bool {
        context.setup.has_states && self.console().is_some_and(|console| console.flips() > 0)
    }

    pub fn menu(&self, context: &Context) -> Option<MenuView> {
        let is_ready = self.ticks_since_error > ERROR_GRACE;
        match self.error() {
            _ if self.prompt.is_open => None,
            Some(error) => Some(self.failure_menu.view(error, is_ready, self.can_go_back(context), context)),
            None => self.play()?.menu(context),
        }
    }

    /// Reads the game anew.
    fn restart(&mut self, resumes: bool, context: &mut Context) {
        // The old session ends first, which finishes its saves and its recording.
        if let Ok(mut play) = std::mem::replace(&mut self.play, Err(<_>::default())) {
            play.settle(context);
            self.so_far = resumes.then(|| play.so_far()).flatten();
        }
        self.prompt.forget_values();
        self.so_far.take_if(|_| !resumes);
        self.ticks_since_error = 0;
        let started = self.source.start(self.so_far.clone());
        if let Err(error) = &started {
            context.requests.push(Request::Report(error.clone()));
        }
        self.play = started.map(|it| Gameplay::new(it, &self.source.name(), self.so_far.is_some(), &context.setup));
    }

    pub fn obey(&mut self, shortcut: Shortcut, context: &mut Context) {
        // A restart goes into a recording as a reset, unless that holds an error or is of another version of the cart.
        let is_recorded = self.error().is_none() && self.play().is_some_and(|play| play.session.is_recording());
        self.prompt.forget_values();
        if shortcut == Shortcut::Prompt {
            self.prompt.is_open ^= true;
            context.speed = if self.error().is_none() { Speed::Frozen } else { context.speed };
        } else if shortcut == Shortcut::Restart && (!is_recorded || self.source.has_changed()) {
            self.restart(false, context);
        } else if let Ok(play) = &mut self.play {
            play.obey(shortcut, &mut *self.source, context);
        }
    }

    /// Whether [`Self::draw`] would add nothing to the cart's picture.
    pub fn shows_only_the_cart(&self, context: &Context) -> bool {
        self.error().is_none()
            && !self.is_still(context)
            && self.play().is_some_and(|it| it.shows_only_the_cart(context))
    }

    pub fn draw(&self, picture: &mut Picture, context: &Context) {
        match (self.error(), &self.play) {
            (Some(error), _) if !context.setup.has_own_menus => self.draw_error(picture, error, context),
            (_, Ok(play)) => play.draw(picture, context),
            (_, Err(_)) => picture.fill(0),
        }
        if self.is_still(context) {
            #[cfg(feature = "cli")]
            if let Some(play) = self.play().filter(|_| context.setup.has_debugger()) {
                self.prompt.draw_timeline(picture, &play.session);
            }
            self.prompt.draw(picture);
        }
    }

    fn draw_error(&self, picture: &mut Picture, error: &Diagnostic, context: &Context) {
        let setup = &context.setup;
        let advice = if setup.reloading != Reloading::Never {
            "save a fix to go on"
        } else if context.way_to_shelf.is_some() {
            "❎ back to the shelf"
        } else if setup.is_bare {
            "reset to start again"
        } else {
            "ctrl+r reload   esc quit"
        };
        let hint = match (self.can_go_back(context), setup.has_prompt && self.play.is_ok()) {
            (true, true) => "shift+f4 back   ctrl+e values",
            (true, false) => "shift+f4 back",
            (false, true) => "ctrl+e values",
            (false, false) => "",
        };
        notices::draw_error(picture, error, hint, advice);
    }
}
