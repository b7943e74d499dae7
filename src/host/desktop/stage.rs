//! What outlasts any one game: the sound, the messages and the things that the keys switch on.

use std::io;
use std::path::PathBuf;

use super::sound::Sound;
use super::speed::Speed;
use crate::host::report;
use crate::host::storage::captures;
use crate::machine::video::Picture;
use crate::player::screens::notices::{self, CpuMeter};

/// In frames of the window.
const MESSAGE_TIME: u32 = 120;

pub struct Stage {
    pub sound: Sound,
    pub speed: Speed,
    pub meter: Option<CpuMeter>,
    pub shows_hitboxes: bool,
    pub has_shelf: bool,
    /// And the frames that it still has.
    message: (String, u32),
}

impl Stage {
    pub fn new(has_shelf: bool, shows_hitboxes: bool) -> Self {
        Self {
            sound: Sound::open(),
            speed: Speed::Normal,
            meter: None,
            shows_hitboxes,
            has_shelf,
            message: <_>::default(),
        }
    }

    pub fn say(&mut self, message: &str) {
        self.message = (message.to_owned(), MESSAGE_TIME);
    }

    pub fn announce(&mut self, capture: Option<io::Result<PathBuf>>) {
        let Some(outcome) = capture else { return };
        report::notice(&captures::news(&outcome));
        let name = outcome.ok().and_then(|path| Some(path.file_name()?.display().to_string()));
        self.say(&name.map_or("cannot save the capture".to_owned(), |name| format!("saved {name}")));
    }

    pub fn draw_message(&mut self, picture: &mut Picture) {
        if let (message, frames @ 1..) = &mut self.message {
            notices::draw_message(picture, message);
            *frames -= 1;
        }
    }
}
