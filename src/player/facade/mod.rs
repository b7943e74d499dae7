//! The whole player: signals go in, and a picture, samples and errands come out.

mod state;

use super::camera::{AskedScales, Capture};
use super::input::{self, Audience, Devices, Inbox, Reading, Shortcut, Signal};
use super::run::{Exit, Run};
use super::screens::notices;
use super::shelf::Shelf;
use super::sitting::Sitting;
use super::speed::Speed;
use super::stage::Stage;
use super::{Folders, Settings, Source};
use crate::console::{Console, Diagnostic};
use crate::machine::video::Picture;
use crate::spec::area::SIDE;

/// How a player starts out, and what its front end can do.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub shows_hitboxes: bool,
    /// Whether they are left out of each frame, for a front end that shows [`Player::with_hitboxes`] in its place.
    pub enlarges_hitboxes: bool,
    pub reloading: Reloading,
    /// Whether the menu offers [`Errand::Quit`].
    pub can_quit: bool,
    /// Whether it has the page that changes the [`Settings`].
    pub has_options: bool,
    /// Whether there are save states and rewinding.
    pub has_states: bool,
    /// Whether the help lists the keys that are for making a game.
    pub lists_tools: bool,
    pub scales: AskedScales,
    /// No key is a shortcut, and no captures are made, for a front end that has its own.
    pub is_bare: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            shows_hitboxes: false,
            enlarges_hitboxes: false,
            reloading: Reloading::Never,
            can_quit: true,
            has_options: false,
            has_states: false,
            lists_tools: true,
            is_bare: false,
            scales: AskedScales::default(),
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
    /// Rows of indices into the palette.
    pub picture: &'a [u8],
    /// The width and the height, which are 128 for all but the shelf.
    pub size: (usize, usize),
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
    help_page: Option<usize>,
    /// The size of the window, in the screen's pixels.
    room: (usize, usize),
    picture: Box<Picture>,
    shelf_picture: Vec<u8>,
}

impl Player {
    pub fn new(setup: Setup, settings: Settings) -> Self {
        Self {
            inbox: Inbox::default(),
            devices: Devices::default(),
            room: settings.window_size,
            stage: Stage::new(setup, settings),
            shelf: None,
            sitting: None,
            help_page: None,
            shelf_picture: Vec::new(),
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
        let invitation = folders.invitation();
        self.shelf = Some(Shelf::open(folders)?);
        self.stage.way_to_shelf = Some(invitation);
        Ok(())
    }

    /// Ends the game, and keeps its place if it came from the shelf. Gives what is left to do.
    pub fn close(&mut self) -> Vec<Errand> {
        self.leave_game();
        std::mem::take(&mut self.stage.errands)
    }

    pub fn send(&mut self, signal: Signal) {
        self.inbox.add(signal);
    }

    /// Only the shelf minds the size of the window.
    pub fn resize(&mut self, room: (usize, usize)) {
        self.room = room;
    }

    pub fn settings(&self) -> &Settings {
        &self.stage.settings
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.stage.settings
    }

    /// Runs a sixtieth of a second.
    pub fn tick(&mut self) -> Frame<'_> {
        self.stage.begin_tick();
        self.update();
        let (picture, size) = if let Some(size) = self.draw_shelf() {
            (&self.shelf_picture[..], size)
        } else {
            self.draw();
            (&self.picture[..], (SIDE as usize, SIDE as usize))
        };
        Frame {
            picture,
            size,
            samples: &self.stage.samples,
            gain: self.stage.settings.volume.gain(),
            errands: std::mem::take(&mut self.stage.errands),
            is_hurried: self.sitting.as_ref().and_then(Sitting::run).is_some_and(Run::is_catching_up),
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
        self.sitting.as_ref().is_some_and(|sitting| sitting.error().is_some())
    }

    /// Whether the buttons go to a cart.
    fn is_playing(&self) -> bool {
        self.help_page.is_none() && self.sitting.as_ref().is_some_and(Sitting::is_playing)
    }

    fn update(&mut self) {
        let audience = match self.console().filter(|_| self.is_playing()) {
            Some(console) if console.reads_mouse() => Audience::Devkit { is_locked: console.locks_mouse() },
            Some(_) => Audience::Cart,
            None => Audience::Menu,
        };
        let reading = self.devices.read(self.inbox.take(), audience, &self.stage.settings, &self.stage.setup);
        if let Some(page) = self.help_page {
            return self.read_help(page, &reading);
        }
        reading.shortcuts.iter().for_each(|&shortcut| self.obey(shortcut));
        match self.sitting.as_mut().map(|sitting| sitting.update(&reading, &mut self.stage)) {
            Some(Some(Exit::Quit)) => self.stage.errands.push(Errand::Quit),
            Some(Some(Exit::Shelf)) => {
                self.leave_game();
                self.browse(&Reading::default());
            }
            Some(None) => {}
            None => self.browse(&reading),
        }
    }

    /// F1 turns the page, and any other press closes the help.
    fn read_help(&mut self, page: usize, reading: &Reading) {
        self.stage.errands.extend(reading.shortcuts.contains(&Shortcut::Quit).then_some(Errand::Quit));
        if reading.shortcuts.contains(&Shortcut::Help) {
            self.help_page = Some(page + 1).filter(|page| page * notices::KEYS_ON_A_PAGE < self.help().len());
        } else if reading.pressed | reading.clicked != 0 || reading.activity.presses.iter().any(|press| !press.repeat) {
            self.help_page = None;
        }
    }

    fn help(&self) -> Vec<(String, &'static str)> {
        input::help(&self.stage.settings.bindings, &self.stage.setup)
    }

    fn leave_game(&mut self) {
        self.sitting.take().iter_mut().for_each(|sitting| sitting.leave(&mut self.stage));
        self.stage.speed = Speed::Normal;
    }

    fn browse(&mut self, reading: &Reading) {
        if let Some(source) = self.shelf.as_mut().and_then(|shelf| shelf.update(reading, self.room, &mut self.stage)) {
            self.play(source);
            self.sitting.iter_mut().filter(|_| self.stage.setup.has_states).for_each(Sitting::keep_place);
        }
    }

    fn obey(&mut self, shortcut: Shortcut) {
        let stage = &mut self.stage;
        match (shortcut, &mut self.sitting) {
            (Shortcut::Quit, _) => stage.errands.push(Errand::Quit),
            (Shortcut::Paste, _) => stage.errands.push(Errand::Paste),
            (Shortcut::Help, _) => self.help_page = Some(0),
            (Shortcut::Fullscreen, _) => stage.errands.push(Errand::ToggleFullscreen),
            (Shortcut::Mute, _) => {
                stage.settings.volume.toggle_mute();
                stage.say(if stage.settings.volume.heard() == 0 { "sound off" } else { "sound on" });
            }
            (Shortcut::CpuMeter, _) => stage.meter = stage.meter.is_none().then(<_>::default),
            (Shortcut::Hitboxes, sitting) => {
                stage.shows_hitboxes = !stage.shows_hitboxes;
                stage.say(if stage.shows_hitboxes { "hitboxes on" } else { "hitboxes off" });
                sitting.iter_mut().for_each(|sitting| sitting.obey(shortcut, stage));
            }
            (_, Some(sitting)) => {
                stage.speed = stage.speed.after(shortcut);
                sitting.obey(shortcut, stage);
            }
            (_, None) => {}
        }
    }

    /// Gives the size of the picture, if it is the shelf that is in front.
    fn draw_shelf(&mut self) -> Option<(usize, usize)> {
        let shelf = self.shelf.as_ref().filter(|_| self.sitting.is_none() && self.help_page.is_none());
        shelf.map(|shelf| shelf.draw(&mut self.shelf_picture, &self.stage))
    }

    fn draw(&mut self) {
        match (self.help_page.map(|page| (self.help(), page)), &self.sitting) {
            (Some((keys, page)), _) => notices::draw_keys(&mut self.picture, &keys, page),
            (None, Some(sitting)) => sitting.draw(&mut self.picture, &self.stage),
            (None, None) => self.picture.fill(0),
        }
        self.stage.message().inspect(|message| notices::draw_message(&mut self.picture, message));
    }
}
