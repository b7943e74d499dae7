//! Playing, for every front end: what keys and pads mean, the menus, the settings and the shelf. Nothing here touches a
//! window, a clock or a file.
//!
//! A front end sends the [`Player`] each [`Signal`], and calls [`Player::tick`] sixty times a second.
//!
//! ```
//! use std::sync::Arc;
//!
//! use bonk8::library::{GameCarts, MemoryTree};
//! use bonk8::player::{FixedGame, Key, Player, Settings, Setup, Signal};
//! use bonk8::saves::{MemoryStore, Saves};
//!
//! let files = [("hello.lua".to_owned(), b"function _draw() cls(btn(5) and 8 or 1) end".to_vec())];
//! let carts = GameCarts::new(Box::new(MemoryTree::from_iter(files)), "hello.lua");
//! let saves = Saves::new(Arc::new(MemoryStore::default()));
//! let mut player = Player::new(Setup::default(), Settings::default(), saves.clone());
//! player.play(Box::new(FixedGame::new(Ok(Arc::new(carts)), saves.clone(), Box::new(bonk8::Options::default))));
//!
//! player.send(Signal::key(Key::X, true));
//! assert_eq!(player.tick().picture[0], 8);
//! saves.flush();
//! ```

pub(crate) mod camera;
mod context;
pub(crate) mod film;
pub(crate) mod frame_hash;
mod gameplay;
pub(crate) mod input;
#[cfg(feature = "cli")]
mod inspector;
mod menus;
#[cfg(feature = "files")]
mod netplay;
mod open_game;
pub(crate) mod overlay;
pub(crate) mod pictures;
mod prompt;
pub(crate) mod screens;
mod settings;
mod setup;
mod shelf;
mod source;
mod speed;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod timeline_bar;
mod toml_file;
mod volume;
mod whole_state;

use std::io;

pub use camera::Capture;
use context::Context;
pub use frame_hash::FrameHasher;
use gameplay::{Exit, Gameplay};
use input::{Audience, Devices, Inbox, Reading};
pub use input::{Key, MouseButton, PadAxis, PadButton, PadChange, Shortcut, Signal, Stick};
#[cfg(feature = "files")]
pub use netplay::Company;
use open_game::OpenGame;
pub use pictures::label_png;
use screens::notices;
pub use screens::view::{MenuView, RowAction, RowKind, RowView};
pub use settings::Settings;
pub use setup::{Frame, Reloading, Request, Setup};
use shelf::{Browsing, Shelf};
pub use shelf::{BuiltInGames, Folders, Title};
pub use source::{FixedGame, Source, Started};
use speed::Speed;

use crate::console::Console;
use crate::machine::video::Picture;
use crate::saves::{News, Saves};
use crate::spec::area::SIDE;

/// Signals go in, and a picture, samples and requests come out.
pub struct Player {
    inbox: Inbox,
    devices: Devices,
    context: Context,
    saves: Saves,
    shelf: Option<Box<dyn Browsing>>,
    /// In front of the shelf, if there are both.
    game: Option<OpenGame>,
    /// A line over the first game, which says that Tab leads to the shelf.
    signpost: Option<&'static str>,
    help_page: Option<usize>,
    /// The size of the window, in the screen's pixels.
    room: (usize, usize),
    picture: Box<Picture>,
    shelf_picture: Vec<u8>,
}

impl Player {
    /// The front end goes on flushing `saves`, which the games' sources use too.
    pub fn new(setup: Setup, settings: Settings, saves: Saves) -> Self {
        Self {
            saves,
            inbox: Inbox::default(),
            devices: Devices::default(),
            room: settings.window_size,
            context: Context::new(setup, settings),
            shelf: None,
            game: None,
            signpost: None,
            help_page: None,
            shelf_picture: Vec::new(),
            picture: Box::new([0; _]),
        }
    }

    /// Starts a game, in place of any other. If it does not load, the screen says why.
    pub fn play(&mut self, source: Box<dyn Source>) {
        self.leave_game();
        self.game = Some(OpenGame::start(source, self.context.setup.has_own_shelf, &mut self.context));
    }

    /// Puts a shelf behind any game, unless it would be empty.
    pub fn shelve(&mut self, folders: Box<dyn Folders>) -> io::Result<()> {
        let invitation = folders.invitation();
        self.shelf = Some(Box::new(Shelf::open(folders, self.saves.clone())?));
        self.context.way_to_shelf = Some(invitation);
        Ok(())
    }

    /// Has Tab lead from this game to the shelf, and shows these words over it to say so.
    #[cfg(feature = "window")]
    pub(crate) fn point_to_shelf(&mut self, words: &'static str) {
        self.signpost = self.shelf.is_some().then_some(words);
    }

    /// Ends the game, and keeps its place if it came from the shelf. Gives what is left to do.
    pub fn close(&mut self) -> Vec<Request> {
        self.leave_game();
        std::mem::take(&mut self.context.requests)
    }

    /// Keeps the place of a game that came from the shelf, for a front end that can be ended with no warning.
    pub fn keep_place(&mut self) {
        if let Some(game) = &mut self.game {
            game.keep_place(&mut self.context);
        }
    }

    pub fn has_game(&self) -> bool {
        self.game.is_some()
    }

    pub fn is_fast(&self) -> bool {
        self.context.speed == Speed::Fast
    }

    /// The menu, the error or the help that is in front of the game. [`Signal::Row`] works it.
    pub fn menu(&self) -> Option<MenuView> {
        if self.help_page.is_none() {
            return self.game.as_ref()?.menu(&self.context);
        }
        let facts = self.help().into_iter().map(|(keys, job)| RowView::new(RowKind::Fact, job, &keys));
        let rows = [RowView::new(RowKind::Button, "back", "")].into_iter().chain(facts).collect();
        Some(MenuView { heading: "keys".to_owned(), rows, ..MenuView::default() })
    }

    /// The line of news that is being shown.
    pub fn message(&self) -> Option<&str> {
        self.context.message()
    }

    pub fn send(&mut self, signal: Signal) {
        self.inbox.add(signal);
    }

    /// Only the shelf minds the size of the window.
    pub fn resize(&mut self, room: (usize, usize)) {
        self.room = room;
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.context.settings
    }

    /// Runs a sixtieth of a second.
    pub fn tick(&mut self) -> Frame<'_> {
        self.context.begin_tick();
        self.update();
        self.tell_of_saves();
        let (picture, size) = if let Some(size) = self.draw_shelf() {
            (&self.shelf_picture[..], size)
        } else {
            let is_plain = self.shows_only_the_game();
            if !is_plain {
                self.draw();
            }
            let carts_own = self.game.as_ref().and_then(OpenGame::console).filter(|_| is_plain).map(Console::picture);
            (&carts_own.unwrap_or(&self.picture)[..], (SIDE as usize, SIDE as usize))
        };
        Frame {
            picture,
            size,
            samples: &self.context.samples,
            gain: self.context.settings.volume.gain(),
            requests: std::mem::take(&mut self.context.requests),
            is_hurried: self.game.as_ref().and_then(OpenGame::play).is_some_and(Gameplay::is_catching_up),
        }
    }

    /// The latest frame, `scale` times as large and with the hitboxes in thin lines, while those are to be seen.
    pub fn with_hitboxes(&self, scale: usize) -> Option<Vec<u8>> {
        let console = self.console().filter(|_| self.context.shows_hitboxes && self.is_playing())?;
        Some(overlay::draw_enlarged(&self.picture, console, scale.max(1)))
    }

    /// Shows a line at the foot of the screen for a moment.
    pub fn say(&mut self, message: &str) {
        self.context.say(message);
    }

    pub fn title(&self) -> String {
        self.game.as_ref().map_or("bonk8".to_owned(), OpenGame::title)
    }

    /// Whether a cart is playing that has asked for the keyboard and the mouse, which PICO-8 calls the devkit.
    pub fn reads_devkit(&self) -> bool {
        self.is_playing() && self.console().is_some_and(Console::reads_mouse)
    }

    /// A cart that reads the mouse draws its own pointer.
    pub fn hides_cursor(&self) -> bool {
        self.reads_devkit()
    }

    /// Whether the cart wants the pointer held in place, and its movements sent as [`Signal::PointerBy`].
    pub fn locks_pointer(&self) -> bool {
        self.is_playing() && self.context.speed != Speed::Frozen && self.console().is_some_and(Console::locks_mouse)
    }

    pub fn console(&self) -> Option<&Console> {
        self.game.as_ref()?.console()
    }

    /// Whether the screen shows an error.
    pub fn has_failed(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.error().is_some())
    }

    /// Whether the buttons go to a cart.
    fn is_playing(&self) -> bool {
        self.help_page.is_none() && self.game.as_ref().is_some_and(OpenGame::is_playing)
    }

    fn update(&mut self) {
        let audience = match self.console().filter(|_| self.is_playing()) {
            Some(console) if console.reads_mouse() => Audience::Devkit { is_locked: console.locks_mouse() },
            Some(_) => Audience::Cart,
            None => Audience::Menu,
        };
        let reading = self.devices.read(self.inbox.take(), audience, &self.context.settings, &self.context.setup);
        if let Some(page) = self.help_page {
            return self.read_help(page, &reading);
        }
        for &shortcut in &reading.shortcuts {
            self.obey(shortcut);
        }
        let has_pressed_tab = reading.activity.presses.iter().any(|press| press.key == Key::Tab && !press.alt);
        let exit = match self.signpost {
            Some(_) if has_pressed_tab && self.is_playing() => Some(Some(Exit::Shelf)),
            _ => self.game.as_mut().map(|game| game.update(&reading, &mut self.context)),
        };
        match exit {
            Some(Some(Exit::Quit)) => self.context.requests.push(Request::Quit),
            Some(Some(Exit::Shelf)) => {
                self.leave_game();
                self.browse(&Reading::default());
            }
            Some(None) => {}
            None => self.browse(&reading),
        }
    }

    fn tell_of_saves(&mut self) {
        for news in self.saves.take_news() {
            let line = match news {
                News::Failing { .. } => {
                    self.context.report_loss(news.to_string());
                    continue;
                }
                News::Unreadable { .. } => "a save could not be read",
                News::Kept { .. } => "the newer save is in the menu",
            };
            self.context.requests.push(Request::Notice(news.to_string()));
            // A front end that runs ahead needs pictures that depend on nothing but the input.
            if !self.context.setup.is_bare {
                self.context.say(line);
            }
        }
    }

    /// F1 turns the page, and any other press closes the help.
    fn read_help(&mut self, page: usize, reading: &Reading) {
        let has_pressed_key = reading.activity.presses.iter().any(|press| !press.repeat);
        self.context.requests.extend(reading.shortcuts.contains(&Shortcut::Quit).then_some(Request::Quit));
        if reading.shortcuts.contains(&Shortcut::Help) {
            let has_more =
                !self.context.setup.has_own_menus && (page + 1) * notices::KEYS_ON_A_PAGE < self.help().len();
            self.help_page = has_more.then_some(page + 1);
        } else if reading.pressed != 0 || reading.clicks() || reading.goes_back() || has_pressed_key {
            self.help_page = None;
        }
    }

    fn help(&self) -> Vec<(String, &'static str)> {
        input::help(&self.context.settings.bindings, &self.context.setup)
    }

    fn leave_game(&mut self) {
        self.keep_place();
        self.game = None;
        self.signpost = None;
        self.context.speed = Speed::Normal;
    }

    fn browse(&mut self, reading: &Reading) {
        if let Some(source) = self.shelf.as_mut().and_then(|shelf| shelf.update(reading, self.room, &mut self.context))
        {
            self.game = Some(OpenGame::start(source, self.context.setup.has_states, &mut self.context));
        }
    }

    fn obey(&mut self, shortcut: Shortcut) {
        let context = &mut self.context;
        match (shortcut, &mut self.game) {
            (Shortcut::Quit, _) => context.requests.push(Request::Quit),
            (Shortcut::Paste, _) => context.requests.push(Request::Paste),
            (Shortcut::Help, _) => self.help_page = Some(0),
            (Shortcut::Fullscreen, _) => context.requests.push(Request::ToggleFullscreen),
            (Shortcut::Mute, _) => {
                context.settings.volume.toggle_mute();
                context.say(if context.settings.volume.heard() == 0 { "sound off" } else { "sound on" });
            }
            (Shortcut::CpuMeter, _) => context.meter = context.meter.is_none().then(<_>::default),
            (Shortcut::Hitboxes, game) => {
                context.shows_hitboxes = !context.shows_hitboxes;
                context.say(if context.shows_hitboxes { "hitboxes on" } else { "hitboxes off" });
                if let Some(game) = game {
                    game.obey(shortcut, context);
                }
            }
            (_, Some(game)) => {
                context.speed = context.speed.after(shortcut);
                game.obey(shortcut, context);
            }
            (_, None) => {}
        }
    }

    /// Gives the size of the picture, if it is the shelf that is in front.
    fn draw_shelf(&mut self) -> Option<(usize, usize)> {
        let shelf = self.shelf.as_ref().filter(|_| self.game.is_none() && self.help_page.is_none());
        shelf.map(|shelf| shelf.draw(&mut self.shelf_picture, &self.context))
    }

    /// Whether [`Self::draw`] would only copy the cart's picture, which takes a thirtieth of a light game's tick.
    fn shows_only_the_game(&self) -> bool {
        self.help_page.is_none()
            && self.signpost.is_none()
            && self.context.message().is_none()
            && self.game.as_ref().is_some_and(|game| game.shows_only_the_cart(&self.context))
            && self.saves.failures().is_empty()
    }

    fn draw(&mut self) {
        let draws_menus = !self.context.setup.has_own_menus;
        match (self.help_page.filter(|_| draws_menus).map(|page| (self.help(), page)), &self.game) {
            (Some((keys, page)), _) => notices::draw_keys(&mut self.picture, &keys, page),
            (None, Some(game)) => game.draw(&mut self.picture, &self.context),
            (None, None) => self.picture.fill(0),
        }
        if let Some(words) = self.signpost.filter(|_| self.is_playing() && self.context.speed == Speed::Normal) {
            notices::draw_signpost(&mut self.picture, words);
        }
        if let Some(message) = self.context.message().filter(|_| draws_menus) {
            notices::draw_message(&mut self.picture, message);
        }
        if !self.saves.failures().is_empty() {
            notices::draw_badge(&mut self.picture, "not saved yet");
        }
    }
}
