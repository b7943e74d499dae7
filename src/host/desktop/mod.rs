//! The player: a game or a shelf of them in the window, with sound, gamepads and PICO-8's keys.

mod args;
mod bindings;
mod controls;
mod game;
#[cfg(feature = "gamepad")]
mod gamepads;
mod run;
mod shelf;
mod shortcuts;
mod sound;
mod speed;
mod stage;
mod watch;

pub use args::Args;
use bindings::Bindings;
use controls::{Controls, Reading};
use game::Game;
use run::Exit;
use shelf::Shelf;
use shortcuts::Shortcut;
use stage::Stage;
pub use watch::Watch;

use crate::host::launch::Launch;
use crate::host::platform::window::{Pacer, Window, WindowError};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::library::Origin;
use crate::machine::video::Picture;
use crate::player::screens::notices;
use crate::spec::area::SIDE;

impl From<WindowError> for report::Error {
    fn from(error: WindowError) -> Self {
        report::failure(error.to_string())
    }
}

/// Plays a cart, or shows a folder as a shelf, until the person quits or a game has flipped `frames` times.
pub fn play(origin: Origin, launch: &Launch, args: &Args, frames: Option<u64>) -> Result {
    let bindings = Bindings::load()?;
    let (shelf, game) = match origin {
        Origin::File(folder) if folder.is_dir() => (Some(Shelf::open(&folder).map_err(cannot("open", &folder))?), None),
        _ => (None, Some(Game::start(origin, launch, args))),
    };
    let mut window = Window::open("bonk8", (SIDE as usize, SIDE as usize), args.scale.into())?;
    if args.fullscreen {
        window.toggle_fullscreen()?;
    }
    let (controls, stage) = (Controls::new(bindings), Stage::new(shelf.is_some(), launch.shows_hitboxes));
    let mut player = Player { window, controls, stage, launch, args, shelf, game, shows_help: false, is_done: false };

    let mut pacer = Pacer::start();
    while !player.is_done && frames.is_none_or(|frames| player.game.as_ref().is_none_or(|game| game.flips() < frames)) {
        player.update()?;
        player.show()?;
        pacer.wait();
    }
    match player.game {
        Some(game) if game.has_failed() && player.shelf.is_none() => Err(report::failure("stopped on the error above")),
        _ => Ok(()),
    }
}

struct Player<'a> {
    window: Window,
    controls: Controls,
    stage: Stage,
    launch: &'a Launch,
    args: &'a Args,
    shelf: Option<Shelf>,
    /// In front of the shelf, if there are both.
    game: Option<Game<'a>>,
    shows_help: bool,
    is_done: bool,
}

impl Player<'_> {
    fn update(&mut self) -> Result {
        let events = self.window.poll();
        self.is_done |= events.close_requested;
        let reading = self.controls.read(&events, !self.shows_help && self.game.as_ref().is_some_and(Game::is_playing));
        if self.shows_help {
            self.shows_help = reading.pressed == 0 && events.presses.iter().all(|press| press.repeat);
            self.is_done |= reading.shortcuts.contains(&Shortcut::Quit);
            return Ok(());
        }
        for &shortcut in &reading.shortcuts {
            self.obey(shortcut)?;
        }
        match self.game.as_mut().map(|game| game.update(&reading, &mut self.stage)) {
            Some(Some(Exit::Quit)) => self.is_done = true,
            Some(Some(Exit::Shelf)) => (self.game, self.stage.speed) = <_>::default(),
            Some(None) => {}
            None => self.browse(&reading),
        }
        Ok(())
    }

    fn browse(&mut self, reading: &Reading) {
        match self.shelf.as_mut().map_or(Ok(None), |shelf| shelf.press(reading.pressed)) {
            Ok(chosen) => self.game = chosen.map(|path| Game::start(Origin::File(path), self.launch, self.args)),
            Err(cause) => self.stage.say(&cause.to_string()),
        }
    }

    fn obey(&mut self, shortcut: Shortcut) -> Result {
        let stage = &mut self.stage;
        match (shortcut, &mut self.game) {
            (Shortcut::Quit, _) => self.is_done = true,
            (Shortcut::Help, _) => self.shows_help = true,
            (Shortcut::Fullscreen, _) => self.window.toggle_fullscreen()?,
            (Shortcut::Mute, _) => {
                stage.sound.toggle_mute();
                stage.say(if stage.sound.volume() == 0 { "sound off" } else { "sound on" });
            }
            (Shortcut::CpuMeter, _) => stage.meter = stage.meter.is_none().then(<_>::default),
            (Shortcut::Hitboxes, _) => {
                stage.shows_hitboxes = !stage.shows_hitboxes;
                stage.say(if stage.shows_hitboxes { "hitboxes on" } else { "hitboxes off" });
            }
            (Shortcut::Menu, None) => stage.say("ctrl+q quits"),
            (_, Some(game)) => {
                stage.speed = stage.speed.after(shortcut);
                game.obey(shortcut, stage);
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn show(&mut self) -> Result {
        let mut picture: Picture = [0; _];
        match (&self.game, &mut self.shelf) {
            _ if self.shows_help => notices::draw_keys(&mut picture, &shortcuts::help(&self.controls.bindings)),
            (Some(game), _) => game.draw(&mut picture, &self.stage),
            (None, shelf) => shelf.iter_mut().for_each(|shelf| shelf.draw(&mut picture)),
        }
        self.stage.draw_message(&mut picture);
        self.window.set_title(&self.game.as_ref().map_or("bonk8".to_owned(), Game::title));
        self.window.show_cursor(!self.game.as_ref().is_some_and(Game::hides_cursor));
        Ok(self.window.show(&picture)?)
    }
}
