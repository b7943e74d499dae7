//! One game, for as long as the person stays with it: running, or stopped on an error until it is loaded again.

use super::input::{Reading, Shortcut};
use super::replay::Replay;
use super::run::{Exit, Run};
use super::screens::notices;
use super::screens::presses::CONFIRM;
use super::stage::Stage;
use super::{Errand, Reloading, Source};
use crate::console::{Console, Diagnostic, State};
use crate::machine::video::Picture;

/// The ticks for which an error stays whatever is pressed, as the person was playing a moment ago.
const ERROR_GRACE: u32 = 30;

pub struct Sitting {
    source: Box<dyn Source>,
    /// The error has been reported.
    run: Result<Run, Box<Diagnostic>>,
    ticks_since_error: u32,
    /// What [`Reloading::Resume`] replays, kept through saves that do not run.
    history: Option<Replay>,
}

impl Sitting {
    pub fn start(source: Box<dyn Source>, stage: &mut Stage) -> Self {
        let mut sitting = Self { source, run: Err(<_>::default()), ticks_since_error: 0, history: None };
        sitting.reload(false, stage);
        sitting
    }

    pub fn has_failed(&self) -> bool {
        self.run.is_err()
    }

    /// Whether the buttons go to the cart.
    pub fn is_playing(&self) -> bool {
        self.run.as_ref().is_ok_and(Run::is_playing)
    }

    pub fn is_catching_up(&self) -> bool {
        self.run.as_ref().is_ok_and(Run::is_catching_up)
    }

    pub fn console(&self) -> Option<&Console> {
        self.run.as_ref().ok().map(Run::console)
    }

    pub fn title(&self) -> String {
        let own = self.run.as_ref().ok().and_then(Run::title);
        own.map_or_else(|| format!("{} - bonk8", self.source.name()), str::to_owned)
    }

    pub fn update(&mut self, reading: &Reading, stage: &mut Stage) -> Option<Exit> {
        if stage.setup.reloading != Reloading::Never && self.source.has_settled_anew() {
            self.reload(stage.setup.reloading == Reloading::Resume, stage);
            if !self.has_failed() {
                stage.say("reloaded");
            }
        }
        let Ok(run) = &mut self.run else {
            self.ticks_since_error = self.ticks_since_error.saturating_add(1);
            let confirms =
                reading.pressed & CONFIRM != 0 && self.ticks_since_error > ERROR_GRACE && stage.way_to_shelf.is_some();
            return (confirms || reading.goes_back()).then(|| stage.way_out());
        };
        reading.activity.pasted.iter().for_each(|text| run.paste(text, stage));
        reading.activity.dropped.iter().for_each(|bytes| run.drop_file(bytes.clone(), stage));
        let exit = run.update(reading, stage);
        if let State::Failed(diagnostic) = run.console().state().clone() {
            stage.errands.push(Errand::Report(diagnostic.clone()));
            self.stop(diagnostic, stage);
        }
        exit
    }

    /// Ends the run, which finishes its saves and its recording, and keeps what resuming needs.
    fn stop(&mut self, error: Box<Diagnostic>, stage: &Stage) {
        self.ticks_since_error = 0;
        if let Ok(run) = std::mem::replace(&mut self.run, Err(error))
            && stage.setup.reloading == Reloading::Resume
        {
            self.history = run.playthrough().so_far().ok();
        }
    }

    fn reload(&mut self, resumes: bool, stage: &mut Stage) {
        self.stop(<_>::default(), stage);
        self.history.take_if(|_| !resumes);
        let started = self.source.start(self.history.clone());
        let started = started.inspect_err(|error| stage.errands.push(Errand::Report(error.clone())));
        self.run = started.map(|play| Run::new(play, &self.source.name(), self.history.is_some()));
    }

    pub fn obey(&mut self, shortcut: Shortcut, stage: &mut Stage) {
        // A restart goes into a recording as a reset, unless the cart is no longer the one that was recorded.
        let is_recorded = self.run.as_ref().is_ok_and(|run| run.playthrough().is_taped());
        if shortcut == Shortcut::Restart && (!is_recorded || self.source.has_changed()) {
            self.reload(false, stage);
        } else if let (Shortcut::KeepLabel, Ok(run)) = (shortcut, &mut self.run) {
            run.keep_label(&mut *self.source, stage);
        } else if let Ok(run) = &mut self.run {
            run.obey(shortcut, stage);
        }
    }

    pub fn draw(&self, picture: &mut Picture, stage: &Stage) {
        let advice = if stage.setup.reloading != Reloading::Never {
            "save a fix to go on"
        } else if stage.way_to_shelf.is_some() {
            "❎ back to the shelf"
        } else if stage.setup.can_quit {
            "ctrl+r reload   esc quit"
        } else {
            "ctrl+r reload"
        };
        match &self.run {
            Ok(run) => run.draw(picture, stage),
            Err(diagnostic) => notices::draw_error(picture, diagnostic, advice),
        }
    }
}
