//! The desktop's shell round the player: a window, a speaker, gamepads, a clock and files.

mod args;
mod config;
mod sources;
mod watch;

use std::rc::Rc;

pub use args::Args;
use sources::{CartFolder, CartSource};
pub use watch::Watch;

use crate::console::LARGEST_DROP;
use crate::host::interruption;
use crate::host::launch::Launch;
use crate::host::platform::clipboard::Clipboard;
#[cfg(feature = "gamepad")]
use crate::host::platform::gamepads::Gamepads;
#[cfg(feature = "sound")]
use crate::host::platform::speaker::Speaker;
use crate::host::platform::window::{Pacer, Window, WindowError};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::library::Origin;
use crate::host::storage::saves::{self, DataFolder};
use crate::host::storage::{captures, files};
use crate::player::input::Signal;
use crate::player::{Errand, Player, Setup};
use crate::spec::area::SIDE;

impl From<WindowError> for report::Error {
    fn from(error: WindowError) -> Self {
        report::failure(error.to_string())
    }
}

/// Plays a cart, or shows a folder as a shelf, until the person quits or a game has flipped `frames` times.
pub fn play(origin: Origin, launch: Launch, args: &Args, frames: Option<u64>) -> Result {
    let launch = Rc::new(launch);
    let mut player = Player::new(Setup {
        bindings: config::bindings()?,
        shows_hitboxes: launch.shows_hitboxes,
        enlarges_hitboxes: true,
        reloading: args.reloading(),
        ..Setup::default()
    });
    let is_shelf = matches!(&origin, Origin::File(folder) if folder.is_dir());
    match origin {
        Origin::File(folder) if is_shelf => {
            player.shelve(Box::new(CartFolder::new(&folder, launch.clone()))).map_err(cannot("open", &folder))?;
        }
        _ => player.play(Box::new(CartSource::new(origin, launch.clone()))),
    }

    let mut shell = Shell::open(player, launch.data_folder(), args)?;
    let mut pacer = Pacer::start();
    while !shell.is_done && frames.zip(shell.player.console()).is_none_or(|(frames, it)| it.flips() < frames) {
        if !shell.tick()? {
            pacer.wait();
        }
    }
    if shell.player.has_failed() && !is_shelf { Err(report::failure("stopped on the error above")) } else { Ok(()) }
}

struct Shell {
    player: Player,
    window: Window,
    #[cfg(feature = "sound")]
    speaker: Speaker,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    clipboard: Clipboard,
    data: DataFolder,
    is_done: bool,
}

impl Shell {
    fn open(player: Player, data: DataFolder, args: &Args) -> Result<Self> {
        let mut window = Window::open("bonk8", (SIDE as usize, SIDE as usize), args.scale.into())?;
        window.set_fullscreen(args.fullscreen);
        Ok(Self {
            player,
            window,
            #[cfg(feature = "sound")]
            speaker: Speaker::open(),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open(),
            clipboard: Clipboard::default(),
            data,
            is_done: false,
        })
    }

    /// Tells whether the next tick is wanted at once.
    fn tick(&mut self) -> Result<bool> {
        self.window.poll().into_iter().for_each(|signal| self.player.send(signal));
        #[cfg(feature = "gamepad")]
        self.gamepads.poll().into_iter().for_each(|signal| self.player.send(signal));
        for path in self.window.take_dropped() {
            match files::read_at_most(&path, LARGEST_DROP) {
                Ok(bytes) => self.player.send(Signal::Drop(bytes)),
                Err(cause) => self.complain("cannot take that file", &cause),
            }
        }
        self.is_done |= self.window.is_asked_to_close() || interruption::is_asked();
        saves::take_trouble().inspect(|trouble| self.player.say(trouble));

        let frame = self.player.tick();
        #[cfg(feature = "sound")]
        self.speaker.play(frame.samples, frame.gain);
        self.window.set_layout((SIDE as usize, SIDE as usize), true);
        let (is_hurried, errands, picture) = (frame.is_hurried, frame.errands, frame.picture.to_vec());
        let detail = self.window.finest_detail();
        match self.player.with_hitboxes(detail) {
            Some(enlarged) => self.window.show_in_detail(&enlarged, detail)?,
            None => self.window.show(&picture)?,
        }
        errands.into_iter().try_for_each(|errand| self.run(errand))?;
        self.window.set_title(&self.player.title());
        self.window.show_cursor(!self.player.hides_cursor());
        self.window.lock_pointer(self.player.locks_pointer());
        Ok(is_hurried)
    }

    fn complain(&mut self, trouble: &str, cause: &dyn std::fmt::Display) {
        report::notice(&format!("{trouble}: {cause}"));
        self.player.say(trouble);
    }

    fn run(&mut self, errand: Errand) -> Result {
        match errand {
            Errand::Print(line) => report::print(&(line + "\n")),
            Errand::Notice(text) => report::notice(&text),
            Errand::Loss(text) => {
                report::notice(&text);
                self.player.say("the game could not be saved");
            }
            Errand::Report(diagnostic) => report::error(&diagnostic),
            Errand::Keep(capture) => {
                let outcome = captures::keep(&mut self.data, &capture);
                captures::tell(&outcome);
                let name = outcome.ok().and_then(|path| Some(path.file_name()?.display().to_string()));
                self.player.say(&name.map_or("cannot save the capture".to_owned(), |name| format!("saved {name}")));
            }
            Errand::Copy(text) => {
                if let Err(cause) = self.clipboard.write(&text) {
                    self.complain("cannot copy to the clipboard", &cause);
                }
            }
            Errand::Paste => match self.clipboard.read() {
                Ok(text) => self.player.send(Signal::Paste(text)),
                Err(cause) => self.complain("there is no text to paste", &cause),
            },
            Errand::ToggleFullscreen => self.window.set_fullscreen(!self.window.is_fullscreen()),
            Errand::Quit => self.is_done = true,
        }
        Ok(())
    }
}
