//! What outlasts any one game: the sound, the messages and the things that the keys switch on.

use super::run::Exit;
use super::screens::notices::{self, CpuMeter};
use super::speed::Speed;
use super::volume::Volume;
use super::{Errand, Reloading, Setup};
use crate::machine::video::Picture;

/// In ticks.
const MESSAGE_TIME: u32 = 120;

pub struct Stage {
    pub volume: Volume,
    pub speed: Speed,
    pub meter: Option<CpuMeter>,
    pub shows_hitboxes: bool,
    pub enlarges_hitboxes: bool,
    pub reloading: Reloading,
    pub has_shelf: bool,
    pub can_quit: bool,
    /// What this tick has made so far.
    pub samples: Vec<i16>,
    pub errands: Vec<Errand>,
    /// And the ticks that it still has.
    message: (String, u32),
}

impl Stage {
    pub fn new(setup: &Setup) -> Self {
        Self {
            volume: Volume::default(),
            speed: Speed::Normal,
            meter: None,
            shows_hitboxes: setup.shows_hitboxes,
            enlarges_hitboxes: setup.enlarges_hitboxes,
            reloading: setup.reloading,
            has_shelf: false,
            can_quit: setup.can_quit,
            samples: Vec::new(),
            errands: Vec::new(),
            message: <_>::default(),
        }
    }

    /// Where a game that is over leads.
    pub fn way_out(&self) -> Exit {
        if self.has_shelf { Exit::Shelf } else { Exit::Quit }
    }

    pub fn say(&mut self, message: &str) {
        self.message = (message.to_owned(), MESSAGE_TIME);
    }

    pub fn draw_message(&mut self, picture: &mut Picture) {
        if let (message, ticks @ 1..) = &mut self.message {
            notices::draw_message(picture, message);
            *ticks -= 1;
        }
    }
}
