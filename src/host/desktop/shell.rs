//! Joins the player to the window and the devices.

use super::Args;
use super::config::SettingsFile;
use super::window_loop::{Devices, Next};
use crate::console::LARGEST_DROP;
#[cfg(feature = "gamepad")]
use crate::host::platform::gamepads::Gamepads;
use crate::host::platform::window::Window;
use crate::host::report::{self, Result};
use crate::host::storage::data_folder::DataFolder;
use crate::host::storage::{captures, files};
use crate::player::input::Signal;
use crate::player::{Player, Request};
use crate::spec::area::SIDE;

/// The ticks between two looks at whether the settings need writing.
const SETTINGS_INTERVAL: u64 = 60;

struct Shell<'a> {
    player: &'a mut Player,
    settings: SettingsFile,
    /// The window's size when it was last noted. A size that a flag gave is for one run, and is not remembered.
    window_size: (usize, usize),
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    data: &'a DataFolder,
    is_done: bool,
}

/// Plays until the person quits or the game has flipped `frames` times.
pub fn run(player: &mut Player, settings: SettingsFile, data: &DataFolder, args: &Args, frames: Option<u64>) -> Result {
    let size = args.scale.map_or(settings.kept.window_size, |scale| [usize::from(scale) * SIDE as usize; 2].into());
    let mut window = Window::open(&player.title(), size, 1)?;
    window.set_fullscreen(args.fullscreen || (settings.kept.is_fullscreen && args.scale.is_none()));
    // Frames count on from a state that the game starts in.
    let frames = frames.map(|frames| frames.saturating_add(player.console().map_or(0, |it| it.flips())));
    let mut shell = Shell {
        player,
        settings,
        window_size: window.windowed_size(),
        #[cfg(feature = "gamepad")]
        gamepads: Gamepads::open(),
        data,
        is_done: false,
    };
    let (mut devices, mut ticks) = (Devices::new(window), 0u64);
    let outcome = devices.run(|devices, signals| {
        if frames.zip(shell.player.console()).is_some_and(|(frames, console)| console.flips() >= frames) {
            return Ok(Next::Quit);
        }
        ticks += 1;
        if ticks.is_multiple_of(SETTINGS_INTERVAL) {
            shell.keep_settings(&devices.window);
        }
        shell.tick(devices, signals)
    });
    shell.keep_settings(&devices.window);
    outcome.map(drop)
}

impl Shell<'_> {
    fn keep_settings(&mut self, window: &Window) {
        let size = window.windowed_size();
        // Windows gives a minimised window no size.
        if std::mem::replace(&mut self.window_size, size) != size && size.0.min(size.1) > 0 {
            self.player.settings_mut().window_size = size;
        }
        self.settings.keep(self.player.settings());
    }

    fn tick(&mut self, devices: &mut Devices, signals: Vec<Signal>) -> Result<Next> {
        #[cfg(feature = "gamepad")]
        let signals = signals.into_iter().chain(self.gamepads.poll());
        for signal in signals {
            self.player.send(signal);
        }
        for path in devices.window.take_dropped() {
            match files::read_at_most(&path, LARGEST_DROP) {
                Ok(bytes) => self.player.send(Signal::Drop(bytes)),
                Err(cause) => self.complain("cannot take that file", &cause),
            }
        }
        self.is_done |= devices.window.is_asked_to_close();

        self.player.resize(devices.window.size());
        let has_whole_pixels = self.player.settings().has_whole_pixels;
        let frame = self.player.tick();
        devices.play(frame.samples, frame.gain);
        devices.window.set_layout(frame.size, has_whole_pixels);
        let (is_hurried, requests, picture) = (frame.is_hurried, frame.requests, frame.picture.to_vec());
        let detail = devices.window.finest_detail();
        match self.player.with_hitboxes(detail) {
            Some(enlarged) => devices.window.show_in_detail(&enlarged, detail)?,
            None => devices.window.show(&picture)?,
        }
        for request in requests {
            self.obey(request, devices);
        }
        devices.window.set_title(&self.player.title());
        devices.window.show_cursor(!self.player.hides_cursor());
        devices.window.lock_pointer(self.player.locks_pointer());
        Ok(match self.is_done {
            true => Next::Quit,
            false if is_hurried => Next::Hurry,
            false => Next::Wait,
        })
    }

    fn complain(&mut self, trouble: &str, cause: &dyn std::fmt::Display) {
        report::notice(&format!("{trouble}: {cause}"));
        self.player.say(trouble);
    }

    fn obey(&mut self, request: Request, devices: &mut Devices) {
        match request {
            Request::Print(line) => report::print(&(line + "\n")),
            Request::Log { file, line, overwrites } => {
                if !captures::log(self.data, &file, &line, overwrites) {
                    self.player.say("cannot write the game's log");
                }
            }
            Request::Notice(text) | Request::Loss(text) => report::notice(&text),
            Request::Report(diagnostic) => report::error(&diagnostic),
            Request::Keep(capture) => {
                let outcome = captures::keep(self.data, &capture);
                captures::tell(&outcome);
                let name = outcome.ok().and_then(|path| Some(path.file_name()?.display().to_string()));
                self.player.say(&name.map_or("cannot save the capture".to_owned(), |name| format!("saved {name}")));
            }
            // The person is working in another window, whose clipboard this is too.
            Request::Copy(_) if !devices.window.has_focus() => {}
            Request::Copy(text) => match devices.clipboard.write(&text) {
                Ok(()) => self.player.say("the game used the clipboard"),
                Err(cause) => self.complain("cannot copy to the clipboard", &cause),
            },
            Request::Paste => match devices.clipboard.read() {
                Ok(text) => self.player.send(Signal::Paste(text)),
                Err(cause) => self.complain("there is no text to paste", &cause),
            },
            Request::ToggleFullscreen => {
                devices.window.set_fullscreen(!devices.window.is_fullscreen());
                self.player.settings_mut().is_fullscreen = devices.window.is_fullscreen();
            }
            Request::Quit => self.is_done = true,
        }
    }
}
