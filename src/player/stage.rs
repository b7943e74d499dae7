//! What outlasts any one game: the settings, the messages and the things that the keys switch on.

use super::camera::Scales;
use super::run::Exit;
use super::screens::notices::CpuMeter;
use super::speed::Speed;
use super::{Errand, Settings, Setup};

/// In ticks.
const MESSAGE_TIME: u32 = 120;

pub struct Stage {
    pub setup: Setup,
    pub settings: Settings,
    pub speed: Speed,
    pub meter: Option<CpuMeter>,
    pub shows_hitboxes: bool,
    /// The one that the keys save in and load from.
    pub slot: usize,
    /// The menu's row that leads to the shelf, if there is one.
    pub way_to_shelf: Option<&'static str>,
    /// What this tick has made so far.
    pub samples: Vec<i16>,
    pub errands: Vec<Errand>,
    /// And the ticks that it still has.
    pub message: (String, u32),
}

impl Stage {
    pub fn new(setup: Setup, settings: Settings) -> Self {
        Self {
            setup,
            settings,
            speed: Speed::Normal,
            meter: None,
            slot: 0,
            shows_hitboxes: setup.shows_hitboxes,
            way_to_shelf: None,
            samples: Vec::new(),
            errands: Vec::new(),
            message: <_>::default(),
        }
    }

    /// Where a game that is over leads.
    pub fn way_out(&self) -> Exit {
        if self.way_to_shelf.is_some() { Exit::Shelf } else { Exit::Quit }
    }

    pub fn say(&mut self, message: &str) {
        self.message = (message.to_owned(), MESSAGE_TIME);
    }

    /// Says the trouble on screen, and its cause in the log.
    pub fn complain(&mut self, trouble: &str, cause: &str) {
        self.errands.push(Errand::Notice(format!("{trouble}: {cause}")));
        self.say(trouble);
    }

    pub fn message(&self) -> Option<&str> {
        (self.message.1 > 0).then_some(&self.message.0)
    }

    pub fn begin_tick(&mut self) {
        self.samples.clear();
        self.message.1 = self.message.1.saturating_sub(1);
    }

    pub fn scales(&self) -> Scales {
        self.setup.scales.or(self.settings.scales)
    }
}
