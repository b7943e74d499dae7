//! One game, for as long as the person stays with it: running, or stopped on an error.

use super::input::{Reading, Shortcut};
use super::prompt::Prompt;
use super::replay::Replay;
use super::run::{Exit, Run};
use super::screens::notices;
use super::screens::presses::CONFIRM;
use super::speed::Speed;
use super::stage::Stage;
use super::{Errand, Reloading, Source};
use crate::console::{Console, Diagnostic, State};
use crate::machine::video::Picture;

/// The ticks for which an error stays whatever is pressed, as the person was playing a moment ago.
const ERROR_GRACE: u32 = 30;

pub struct Sitting {
    source: Box<dyn Source>,
    /// Or why it would not start. A run that has failed is kept, to be rewound.
    run: Result<Run, Box<Diagnostic>>,
    ticks_since_error: u32,
    /// What [`Reloading::Resume`] replays, kept through saves that do not run.
    so_far: Option<Replay>,
    keeps_place: bool,
    /// Its pins outlast a reload.
    prompt: Prompt,
}

impl Sitting {
    pub fn start(source: Box<dyn Source>, stage: &mut Stage) -> Self {
        let mut sitting = Self {
            source,
            run: Err(<_>::default()),
            ticks_since_error: 0,
            so_far: None,
            keeps_place: false,
            prompt: Prompt::default(),
        };
        sitting.reload(false, stage);
        sitting
    }

    /// Offers to go on from where the game was left, and will keep the place at which it is left this time.
    pub fn keep_place(&mut self) {
        self.keeps_place = true;
        self.run.iter_mut().for_each(|run| run.offer_to_continue(&mut *self.source));
    }

    pub fn leave(&mut self, stage: &mut Stage) {
        if let Some(run) = self.run.as_ref().ok().filter(|_| self.keeps_place) {
            run.keep_place(&mut *self.source, stage);
        }
    }

    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref().ok()
    }

    pub fn run_mut(&mut self) -> Option<&mut Run> {
        self.run.as_mut().ok()
    }

    pub fn error(&self) -> Option<&Diagnostic> {
        match self.run.as_ref().map(|run| run.console().state()) {
            Err(error) | Ok(State::Failed(error)) => Some(error),
            Ok(_) => None,
        }
    }

    /// Whether the buttons go to the cart.
    pub fn is_playing(&self) -> bool {
        self.error().is_none() && !self.prompt.is_open && self.run().is_some_and(Run::is_playing)
    }

    pub fn console(&self) -> Option<&Console> {
        self.run().map(Run::console)
    }

    pub fn title(&self) -> String {
        let chosen = self.run().and_then(Run::title).map(str::to_owned).or_else(|| self.source.own_title());
        chosen.unwrap_or_else(|| format!("{} - bonk8", self.source.name()))
    }

    pub fn update(&mut self, reading: &Reading, stage: &mut Stage) -> Option<Exit> {
        self.prompt.is_open &= self.is_still(stage);
        let exit = match self.run.as_mut().ok().filter(|_| self.prompt.is_open) {
            Some(run) => {
                self.prompt.work(reading, run.playthrough_mut(), stage);
                self.go_on(&Reading::default(), stage)
            }
            None => self.go_on(reading, stage),
        };
        match (self.is_still(stage), &mut self.run) {
            (true, Ok(run)) => self.prompt.follow(run.console_mut()),
            _ => self.prompt.forget_values(),
        }
        exit
    }

    /// Whether there is a game that is frozen or has failed, with no menu over it.
    fn is_still(&self, stage: &Stage) -> bool {
        let is_frozen = matches!(stage.speed, Speed::Frozen | Speed::Stepping);
        self.run().is_some_and(|run| run.is_playing() && !run.is_catching_up()) && (is_frozen || self.error().is_some())
    }

    fn go_on(&mut self, reading: &Reading, stage: &mut Stage) -> Option<Exit> {
        if stage.setup.reloading != Reloading::Never && self.source.has_settled_anew() {
            self.reload(stage.setup.reloading == Reloading::Resume, stage);
            if self.error().is_none() {
                stage.say("reloaded");
            }
        }
        let had_failed = self.error().is_some();
        let exit = self.run.as_mut().ok().and_then(|run| run.update(reading, &mut *self.source, stage));
        let Some(error) = self.error() else {
            self.ticks_since_error = 0;
            return exit;
        };
        if !had_failed {
            stage.errands.push(Errand::Report(Box::new(error.clone())));
        }
        self.ticks_since_error = self.ticks_since_error.saturating_add(1);
        let confirms = reading.pressed & CONFIRM != 0 && self.ticks_since_error > ERROR_GRACE;
        (had_failed && (reading.goes_back() || (confirms && stage.way_to_shelf.is_some()))).then(|| stage.way_out())
    }

    fn reload(&mut self, resumes: bool, stage: &mut Stage) {
        // The old run ends first, which finishes its saves and its recording.
        if let Ok(run) = std::mem::replace(&mut self.run, Err(<_>::default())) {
            // A state that was loaded on the way is one of the old code.
            let play = Some(run.playthrough()).filter(|play| resumes && !play.recording().has_state());
            self.so_far = play.and_then(|play| play.so_far().ok());
        }
        self.prompt.forget_values();
        self.so_far.take_if(|_| !resumes);
        self.ticks_since_error = 0;
        let started = self.source.start(self.so_far.clone());
        let started = started.inspect_err(|error| stage.errands.push(Errand::Report(error.clone())));
        self.run = started.map(|play| Run::new(play, &self.source.name(), self.so_far.is_some(), &stage.setup));
    }

    pub fn obey(&mut self, shortcut: Shortcut, stage: &mut Stage) {
        // A restart goes into a recording as a reset, unless the cart is no longer the one that was recorded.
        let is_recorded = self.error().is_none() && self.run().is_some_and(|run| run.playthrough().is_taped());
        self.prompt.forget_values();
        if shortcut == Shortcut::Prompt {
            self.prompt.is_open ^= true;
            stage.speed = if self.error().is_none() { Speed::Frozen } else { stage.speed };
        } else if shortcut == Shortcut::Restart && (!is_recorded || self.source.has_changed()) {
            self.reload(false, stage);
        } else if let (Shortcut::KeepLabel, Ok(run)) = (shortcut, &mut self.run) {
            run.keep_label(&mut *self.source, stage);
        } else if let Ok(run) = &mut self.run {
            run.obey(shortcut, &mut *self.source, stage);
        }
    }

    pub fn draw(&self, picture: &mut Picture, stage: &Stage) {
        self.draw_game(picture, stage);
        if self.is_still(stage) {
            self.prompt.draw(picture);
        }
    }

    fn draw_game(&self, picture: &mut Picture, stage: &Stage) {
        let Some(error) = self.error() else { return self.run.iter().for_each(|run| run.draw(picture, stage)) };
        let advice = if stage.setup.reloading != Reloading::Never {
            "save a fix to go on"
        } else if stage.way_to_shelf.is_some() {
            "❎ back to the shelf"
        } else if stage.setup.is_bare {
            "reset to start again"
        } else if stage.setup.can_quit {
            "ctrl+r reload   esc quit"
        } else {
            "ctrl+r reload"
        };
        notices::draw_error(picture, error, advice);
        if stage.setup.has_states && self.run().is_some_and(|run| run.console().flips() > 0) {
            notices::draw_error_hint(picture, "shift+f4 back   ctrl+e values");
        }
    }
}
