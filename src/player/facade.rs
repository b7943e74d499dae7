//! The whole player: signals go in, and a picture, samples and errands come out.

use super::camera::Capture;
use super::input::{self, Bindings, Devices, Inbox, Reading, Shortcut, Signal};
use super::run::Exit;
use super::screens::notices;
use super::shelf::Shelf;
use super::sitting::Sitting;
use super::speed::Speed;
use super::stage::Stage;
use super::{Folders, Source};
use crate::console::{Console, Diagnostic};
use crate::machine::video::Picture;

/// How a player starts out, and what its front end can do.
#[derive(Debug)]
pub struct Setup {
    pub bindings: Bindings,
    pub shows_hitboxes: bool,
    /// Whether they are left out of each frame, for a front end that shows [`Player::with_hitboxes`] in its place.
    pub enlarges_hitboxes: bool,
    pub reloading: Reloading,
    /// Whether the menu offers [`Errand::Quit`].
    pub can_quit: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            bindings: Bindings::default(),
            shows_hitboxes: false,
            enlarges_hitboxes: false,
            reloading: Reloading::Never,
            can_quit: true,
        }
    }
}

/// What to do when a game's [`Source`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reloading {
    Never,
    Restart,
    /// Restart, and replay the input so far.
    Resume,
}

/// What one tick made.
pub struct Frame<'a> {
    /// 128 rows of 128 indices into the palette.
    pub picture: &'a Picture,
    /// Mono, at 22050 Hz. There are none while the game is paused or not at its own speed.
    pub samples: &'a [i16],
    /// What to multiply the samples by, from 0 to 1.
    pub gain: f32,
    pub errands: Vec<Errand>,
    /// The player has work to get through, and would like its next tick at once.
    pub is_hurried: bool,
}

/// Something for the front end to do, if it can. Text may be a cart's, control characters included.
#[derive(Debug)]
#[non_exhaustive]
pub enum Errand {
    /// A line from `printh`.
    Print(String),
    /// For the terminal or the log.
    Notice(String),
    /// The same, for something that could not be saved so far.
    Loss(String),
    /// The same, for an error that is on the screen too.
    Report(Box<Diagnostic>),
    Keep(Capture),
    /// Text for the clipboard.
    Copy(String),
    /// The person wants to paste: send [`Signal::Paste`].
    Paste,
    ToggleFullscreen,
    Quit,
}

pub struct Player {
    inbox: Inbox,
    devices: Devices,
    stage: Stage,
    shelf: Option<Shelf>,
    /// In front of the shelf, if there are both.
    sitting: Option<Sitting>,
    shows_help: bool,
    picture: Box<Picture>,
}

impl Player {
    pub fn new(setup: Setup) -> Self {
        Self {
            inbox: Inbox::default(),
            stage: Stage::new(&setup),
            devices: Devices::new(setup.bindings),
            shelf: None,
            sitting: None,
            shows_help: false,
            picture: Box::new([0; _]),
        }
    }

    /// Starts a game, in place of any other. If it does not load, the screen says why.
    pub fn play(&mut self, source: Box<dyn Source>) {
        self.leave_game();
        self.sitting = Some(Sitting::start(source, &mut self.stage));
    }

    /// Puts a shelf behind any game, or says why there can be none.
    pub fn shelve(&mut self, folders: Box<dyn Folders>) -> Result<(), String> {
        self.shelf = Some(Shelf::open(folders)?);
        self.stage.has_shelf = true;
        Ok(())
    }

    pub fn send(&mut self, signal: Signal) {
        self.inbox.add(signal);
    }

    /// Runs a sixtieth of a second.
    pub fn tick(&mut self) -> Frame<'_> {
        self.stage.samples.clear();
        self.update();
        self.draw();
        Frame {
            picture: &self.picture,
            samples: &self.stage.samples,
            gain: self.stage.volume.gain(),
            errands: std::mem::take(&mut self.stage.errands),
            is_hurried: self.sitting.as_ref().is_some_and(Sitting::is_catching_up),
        }
    }

    /// The last frame, `scale` times as large and with the hitboxes in thin lines, while those are to be seen.
    pub fn with_hitboxes(&self, scale: usize) -> Option<Vec<u8>> {
        let console = self.console().filter(|_| self.stage.shows_hitboxes && self.is_playing())?;
        Some(super::overlay::draw_enlarged(&self.picture, console, scale.max(1)))
    }

    /// Shows a line at the foot of the screen for a moment.
    pub fn say(&mut self, message: &str) {
        self.stage.say(message);
    }

    pub fn title(&self) -> String {
        self.sitting.as_ref().map_or("bonk8".to_owned(), Sitting::title)
    }

    /// A cart that reads the mouse draws its own pointer.
    pub fn hides_cursor(&self) -> bool {
        self.is_playing() && self.console().is_some_and(Console::reads_mouse)
    }

    /// Whether the cart wants the pointer held in place, and its movements sent as [`Signal::PointerBy`].
    pub fn locks_pointer(&self) -> bool {
        self.is_playing() && self.stage.speed != Speed::Frozen && self.console().is_some_and(Console::locks_mouse)
    }

    pub fn console(&self) -> Option<&Console> {
        self.sitting.as_ref()?.console()
    }

    /// Whether the screen shows an error.
    pub fn has_failed(&self) -> bool {
        self.sitting.as_ref().is_some_and(Sitting::has_failed)
    }

    /// Whether the buttons go to a cart.
    fn is_playing(&self) -> bool {
        !self.shows_help && self.sitting.as_ref().is_some_and(Sitting::is_playing)
    }

    fn update(&mut self) {
        let activity = self.inbox.take();
        let reading = self.devices.read(&activity, self.is_playing());
        if self.shows_help {
            self.shows_help = reading.pressed == 0 && activity.presses.iter().all(|press| press.repeat);
            self.stage.errands.extend(reading.shortcuts.contains(&Shortcut::Quit).then_some(Errand::Quit));
            return;
        }
        reading.shortcuts.iter().for_each(|&shortcut| self.obey(shortcut));
        if let Some(sitting) = &mut self.sitting {
            sitting.receive(activity.pasted, activity.dropped, &mut self.stage);
        }
        match self.sitting.as_mut().map(|sitting| sitting.update(&reading, &mut self.stage)) {
            Some(Some(Exit::Quit)) => self.stage.errands.push(Errand::Quit),
            Some(Some(Exit::Shelf)) => self.leave_game(),
            Some(None) => {}
            None => self.browse(&reading),
        }
    }

    fn leave_game(&mut self) {
        self.sitting = None;
        self.stage.speed = Speed::Normal;
    }

    fn browse(&mut self, reading: &Reading) {
        match self.shelf.as_mut().map_or(Ok(None), |shelf| shelf.press(reading.pressed)) {
            Ok(Some(source)) => self.play(source),
            Ok(None) => {}
            Err(cause) => self.stage.say(&cause),
        }
    }

    fn obey(&mut self, shortcut: Shortcut) {
        let stage = &mut self.stage;
        match (shortcut, &mut self.sitting) {
            (Shortcut::Quit, _) => stage.errands.push(Errand::Quit),
            (Shortcut::Paste, _) => stage.errands.push(Errand::Paste),
            (Shortcut::Help, _) => self.shows_help = true,
            (Shortcut::Fullscreen, _) => stage.errands.push(Errand::ToggleFullscreen),
            (Shortcut::Mute, _) => {
                stage.volume.toggle_mute();
                stage.say(if stage.volume.steps() == 0 { "sound off" } else { "sound on" });
            }
            (Shortcut::CpuMeter, _) => stage.meter = stage.meter.is_none().then(<_>::default),
            (Shortcut::Hitboxes, _) => {
                stage.shows_hitboxes = !stage.shows_hitboxes;
                stage.say(if stage.shows_hitboxes { "hitboxes on" } else { "hitboxes off" });
            }
            (Shortcut::Menu, None) => stage.say("ctrl+q quits"),
            (_, Some(sitting)) => {
                stage.speed = stage.speed.after(shortcut);
                sitting.obey(shortcut, stage);
            }
            (_, None) => {}
        }
    }

    fn draw(&mut self) {
        let picture = &mut *self.picture;
        picture.fill(0);
        match (&self.sitting, &mut self.shelf) {
            _ if self.shows_help => notices::draw_keys(picture, &input::help(&self.devices.bindings)),
            (Some(sitting), _) => sitting.draw(picture, &self.stage),
            (None, shelf) => shelf.iter_mut().for_each(|shelf| shelf.draw(picture)),
        }
        self.stage.draw_message(picture);
    }
}
