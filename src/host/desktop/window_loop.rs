//! The loop that runs anything in a window sixty times a second: the player, or the editor.

use crate::host::interruption;
use crate::host::platform::clipboard::Clipboard;
#[cfg(feature = "sound")]
use crate::host::platform::speaker::Speaker;
use crate::host::platform::window::{Pacer, Window};
use crate::host::report::Result;
use crate::player::input::Signal;

/// What a tick wants the loop to do after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Wait,
    /// Gameplay the next tick at once.
    Hurry,
    Quit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// By Ctrl+C in the terminal, or by the system.
    Interrupted,
}

pub struct Devices {
    pub window: Window,
    pub clipboard: Clipboard,
    #[cfg(feature = "sound")]
    speaker: Speaker,
}

impl Devices {
    pub fn new(window: Window) -> Self {
        Self {
            window,
            clipboard: Clipboard::default(),
            #[cfg(feature = "sound")]
            speaker: Speaker::open(),
        }
    }

    /// Gives `tick` the window's signals in each frame. A tick that goes on although the window was asked to close has
    /// turned that request down.
    pub fn run(&mut self, mut tick: impl FnMut(&mut Self, Vec<Signal>) -> Result<Next>) -> Result<Ending> {
        let mut pacer = Pacer::start();
        while !interruption::is_asked() {
            let signals = self.window.poll();
            let is_asked_to_close = self.window.is_asked_to_close();
            match tick(self, signals)? {
                Next::Quit => return Ok(Ending::Quit),
                _ if is_asked_to_close => self.window.reopen()?,
                Next::Wait => pacer.wait(),
                Next::Hurry => {}
            }
        }
        Ok(Ending::Interrupted)
    }

    /// Plays one frame's samples, and tells whether there is a speaker to hear them on.
    #[cfg(feature = "sound")]
    pub fn play(&mut self, samples: &[i16], gain: f32) -> bool {
        self.speaker.play(samples, gain);
        !self.speaker.has_no_device()
    }

    #[cfg(not(feature = "sound"))]
    pub fn play(&mut self, _samples: &[i16], _gain: f32) -> bool {
        false
    }
}
