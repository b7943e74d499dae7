//! A cart in the window: running, or stopped on an error until it is loaded again.

use std::rc::Rc;

use super::Args;
use super::controls::Reading;
use super::run::{Exit, Run};
use super::shortcuts::Shortcut;
use super::stage::Stage;
use super::watch::Watch;
use crate::console::{Event, State};
use crate::host::launch::Launch;
use crate::host::report;
use crate::host::storage::library::{Library, Origin};
use crate::machine::video::Picture;
use crate::player::replay::{Action, Replay};
use crate::player::screens::notices;
use crate::player::screens::pause::PauseMenu;
use crate::player::screens::presses::CONFIRM;

/// The frames for which an error stays whatever is pressed, as the person was playing a moment ago.
const ERROR_GRACE: u32 = 30;

pub struct Game<'a> {
    origin: Origin,
    launch: &'a Launch,
    args: &'a Args,
    library: Rc<Library>,
    watch: Watch,
    /// The error has been written to the terminal.
    run: report::Result<Run>,
    frames_since_error: u32,
    /// What `--resume` replays, kept through saves that do not run.
    history: Option<Replay>,
}

impl<'a> Game<'a> {
    pub fn start(origin: Origin, launch: &'a Launch, args: &'a Args) -> Self {
        Self::resume(origin, launch, args, None)
    }

    fn resume(origin: Origin, launch: &'a Launch, args: &'a Args, history: Option<Replay>) -> Self {
        let library = Rc::new(Library::new(origin.clone()));
        let started = launch.start(&library, history.clone()).inspect_err(|error| report::error(error));
        let run = started.map(|started| Run::new(started, launch.captures(&library), history.is_some()));
        let mut watch = Watch::default();
        watch.add(library.take_files_read());
        Self { origin, launch, args, library, watch, run, frames_since_error: 0, history }
    }

    pub fn has_failed(&self) -> bool {
        self.run.is_err()
    }

    /// Whether the buttons go to the cart.
    pub fn is_playing(&self) -> bool {
        self.run.as_ref().is_ok_and(|run| run.menu.is_none())
    }

    /// A cart that reads the mouse draws its own pointer.
    pub fn hides_cursor(&self) -> bool {
        self.is_playing() && self.run.as_ref().is_ok_and(Run::uses_mouse)
    }

    pub fn flips(&self) -> u64 {
        self.run.as_ref().map_or(0, |run| run.started.play.console().flips())
    }

    pub fn title(&self) -> String {
        let own = self.run.as_ref().ok().and_then(|run| run.title.clone());
        own.unwrap_or_else(|| format!("{} - bonk8", self.library.name()))
    }

    pub fn update(&mut self, reading: &Reading, stage: &mut Stage) -> Option<Exit> {
        self.watch.add(self.library.take_files_read());
        if self.args.watches() && self.watch.has_settled_anew() {
            self.reload(self.args.resume);
            if !self.has_failed() {
                stage.say("reloaded");
            }
        }
        let Ok(run) = &mut self.run else {
            self.frames_since_error = self.frames_since_error.saturating_add(1);
            let confirms = reading.pressed & CONFIRM != 0 && self.frames_since_error > ERROR_GRACE && stage.has_shelf;
            let leaves = confirms || reading.shortcuts.contains(&Shortcut::Menu);
            return leaves.then_some(if stage.has_shelf { Exit::Shelf } else { Exit::Quit });
        };
        let exit = run.update(reading, stage);
        if let State::Failed(diagnostic) = run.started.play.console().state().clone() {
            report::error(&diagnostic);
            self.stop(diagnostic);
        }
        exit
    }

    /// Ends the run, which finishes its saves and its recording, and keeps what `--resume` needs.
    fn stop(&mut self, error: report::Error) {
        if let Ok(run) = std::mem::replace(&mut self.run, Err(error))
            && self.args.resume
        {
            self.history = run.started.play.so_far().ok();
        }
    }

    fn reload(&mut self, resumes: bool) {
        self.stop(report::Error::default());
        *self = Self::resume(self.origin.clone(), self.launch, self.args, self.history.take().filter(|_| resumes));
    }

    pub fn obey(&mut self, shortcut: Shortcut, stage: &mut Stage) {
        let keeps_recording = self.launch.record.is_some() && !self.watch.has_changed();
        let (run, capture) = match (shortcut, &mut self.run) {
            (Shortcut::Restart, Ok(run)) if keeps_recording => {
                run.menu = None;
                run.started.play.choose(Action::Reset);
                return;
            }
            (Shortcut::Restart, _) => return self.reload(false),
            (Shortcut::Menu, Ok(run)) => return run.menu = run.menu.is_none().then(PauseMenu::default),
            (Shortcut::Screenshot, Ok(run)) => (run, Event::Screenshot { scale: None }),
            (Shortcut::SaveGif, Ok(run)) => (run, Event::SaveVideo { scale: None }),
            (Shortcut::StartGif, Ok(run)) => {
                stage.say("the gif starts here");
                (run, Event::StartVideo)
            }
            _ => return,
        };
        stage.announce(run.captures.for_person(&capture, run.started.play.console().picture()));
    }

    pub fn draw(&self, picture: &mut Picture, stage: &Stage) {
        let advice = if self.args.watches() {
            "save a fix to go on"
        } else if stage.has_shelf {
            "❎ back to the shelf"
        } else {
            "ctrl+r reload   esc quit"
        };
        match &self.run {
            Ok(run) => run.draw(picture, stage),
            Err(diagnostic) => notices::draw_error(picture, diagnostic, advice),
        }
    }
}
