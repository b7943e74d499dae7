//! The window of a game that is being debugged. It has the person's keys and pads, and none of the player's menus.

use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

use super::Adapter;
use super::wire::Inbox;
use crate::console::Input;
use crate::host::desktop::SettingsFile;
use crate::host::desktop::window_loop::{Devices, Next};
#[cfg(feature = "gamepad")]
use crate::host::platform::gamepads::Gamepads;
use crate::host::platform::window::Window;
use crate::host::report::Result;
use crate::player::Setup;
use crate::player::input::{self, Audience};
use crate::spec::area::SIDE;

/// How long one tick may spend on the editor's requests, or on going back, before the window gets a turn.
const SLICE: Duration = Duration::from_millis(12);

/// Serves the editor until the game is over or its window is closed.
pub fn serve(adapter: &mut Adapter, inbox: &Inbox) -> Result {
    let (settings, setup) = (SettingsFile::read()?.kept, Setup { is_bare: true, ..Setup::default() });
    let mut devices = Devices::new(Window::open("bonk8", settings.window_size, 1)?);
    let (mut signals, mut controls) = (input::Inbox::default(), input::Devices::default());
    #[cfg(feature = "gamepad")]
    let mut gamepads = Gamepads::open();
    let ending = devices.run(|devices, new_signals| {
        #[cfg(feature = "gamepad")]
        let new_signals = new_signals.into_iter().chain(gamepads.poll());
        new_signals.into_iter().for_each(|signal| signals.add(signal));
        let began = Instant::now();
        while began.elapsed() < SLICE {
            match inbox.try_recv() {
                Ok(request) => adapter.serve(request),
                Err(TryRecvError::Empty) if adapter.is_going_back() => adapter.advance(Input::default()),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Ok(Next::Quit),
            }
        }
        let Some(run) = &adapter.run else { return Ok(Next::Quit) };
        let reads_mouse = run.debugger.session().console().reads_mouse();
        let audience = if reads_mouse { Audience::Devkit { is_locked: false } } else { Audience::Cart };
        let input = controls.read(signals.take(), audience, &settings, &setup).input;
        let is_playing = adapter.is_running() && !adapter.is_going_back();
        if is_playing {
            adapter.advance(if reads_mouse { input } else { Input { buttons: input.buttons, ..Input::default() } });
        }
        let Some(run) = adapter.run.as_mut().filter(|_| !devices.window.is_asked_to_close()) else {
            return Ok(Next::Quit);
        };
        devices.play(if is_playing { run.debugger.session().samples() } else { &[] }, settings.volume.gain());
        devices.window.set_layout((SIDE as usize, SIDE as usize), settings.has_whole_pixels);
        if let Some(stop) = run.debugger.stop() {
            devices.window.set_title(&format!("{} - stopped in frame {}", run.title, stop.frame_number()));
            devices.window.show(stop.console().picture())?;
        } else {
            devices.window.set_title(&format!("{} - bonk8 debug", run.title));
            devices.window.show(run.debugger.session().picture())?;
        }
        Ok(if adapter.is_going_back() || adapter.is_seeking_frame() { Next::Hurry } else { Next::Wait })
    });
    ending.map(drop)
}
