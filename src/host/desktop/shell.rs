//! The loop that joins the player to the window and the devices.

use super::Args;
use super::config::SettingsFile;
use crate::console::LARGEST_DROP;
use crate::host::interruption;
use crate::host::platform::clipboard::Clipboard;
#[cfg(feature = "gamepad")]
use crate::host::platform::gamepads::Gamepads;
#[cfg(feature = "sound")]
use crate::host::platform::speaker::Speaker;
use crate::host::platform::window::{Pacer, Window};
use crate::host::report::{self, Result};
use crate::host::storage::saves::{self, DataFolder};
use crate::host::storage::{captures, files};
use crate::player::input::Signal;
use crate::player::{Errand, Player};
use crate::spec::area::SIDE;

/// The ticks between two looks at whether the settings need writing.
const SETTINGS_INTERVAL: u64 = 60;

pub struct Shell<'a> {
    player: &'a mut Player,
    settings: SettingsFile,
    window: Window,
    /// Its size when it was last noted. A size that a flag gave is for one run, and is not remembered.
    window_size: (usize, usize),
    #[cfg(feature = "sound")]
    speaker: Speaker,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    clipboard: Clipboard,
    data: DataFolder,
    is_done: bool,
}

impl<'a> Shell<'a> {
    pub fn open(player: &'a mut Player, settings: SettingsFile, data: DataFolder, args: &Args) -> Result<Self> {
        let size = args.scale.map_or(settings.kept.window_size, |scale| [usize::from(scale) * SIDE as usize; 2].into());
        let mut window = Window::open(&player.title(), size, 1)?;
        window.set_fullscreen(args.fullscreen || (settings.kept.is_fullscreen && args.scale.is_none()));
        Ok(Self {
            player,
            settings,
            window_size: window.windowed_size(),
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

    pub fn run(mut self, frames: Option<u64>) -> Result {
        let (mut pacer, mut ticks, mut outcome) = (Pacer::start(), 0u64, Ok(false));
        // They count on from a state that the game starts in.
        let frames = frames.map(|frames| frames.saturating_add(self.player.console().map_or(0, |it| it.flips())));
        while let Ok(is_hurried) = outcome
            && !self.is_done
            && frames.zip(self.player.console()).is_none_or(|(frames, console)| console.flips() < frames)
        {
            if !is_hurried {
                pacer.wait();
            }
            outcome = self.tick();
            ticks += 1;
            if ticks.is_multiple_of(SETTINGS_INTERVAL) {
                self.keep_settings();
            }
        }
        self.keep_settings();
        outcome.map(drop)
    }

    fn keep_settings(&mut self) {
        let size = self.window.windowed_size();
        // Windows gives a minimised window no size.
        if std::mem::replace(&mut self.window_size, size) != size && size.0.min(size.1) > 0 {
            self.player.settings_mut().window_size = size;
        }
        self.settings.keep(self.player.settings());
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

        self.player.resize(self.window.size());
        let has_whole_pixels = self.player.settings().has_whole_pixels;
        let frame = self.player.tick();
        #[cfg(feature = "sound")]
        self.speaker.play(frame.samples, frame.gain);
        self.window.set_layout(frame.size, has_whole_pixels);
        let (is_hurried, errands, picture) = (frame.is_hurried, frame.errands, frame.picture.to_vec());
        let detail = self.window.finest_detail();
        match self.player.with_hitboxes(detail) {
            Some(enlarged) => self.window.show_in_detail(&enlarged, detail)?,
            None => self.window.show(&picture)?,
        }
        errands.into_iter().for_each(|errand| self.obey(errand));
        self.window.set_title(&self.player.title());
        self.window.show_cursor(!self.player.hides_cursor());
        self.window.lock_pointer(self.player.locks_pointer());
        Ok(is_hurried)
    }

    fn complain(&mut self, trouble: &str, cause: &dyn std::fmt::Display) {
        report::notice(&format!("{trouble}: {cause}"));
        self.player.say(trouble);
    }

    fn obey(&mut self, errand: Errand) {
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
            Errand::ToggleFullscreen => {
                self.window.set_fullscreen(!self.window.is_fullscreen());
                self.player.settings_mut().is_fullscreen = self.window.is_fullscreen();
            }
            Errand::Quit => self.is_done = true,
        }
    }
}
