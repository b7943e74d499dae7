//! What outlasts any one game: the settings, the messages and the things that the keys switch on.

use std::fmt::Display;

use super::camera::Scales;
use super::gameplay::Exit;
use super::screens::notices::CpuMeter;
use super::speed::Speed;
use super::{Request, Settings, Setup};

/// In ticks.
const MESSAGE_TIME: u32 = 120;

pub struct Context {
    pub setup: Setup,
    pub settings: Settings,
    pub speed: Speed,
    pub meter: Option<CpuMeter>,
    pub shows_hitboxes: bool,
    /// The numbered slot that the keys save in and load from.
    pub slot: usize,
    /// The menu's row that leads to the shelf, if there is one.
    pub way_to_shelf: Option<&'static str>,
    /// What this tick has made so far.
    pub samples: Vec<i16>,
    pub requests: Vec<Request>,
    /// The line at the foot of the screen, and the ticks that it still has.
    pub message: (String, u32),
}

impl Context {
    pub fn new(setup: Setup, settings: Settings) -> Self {
        Self {
            setup,
            settings,
            speed: Speed::Normal,
            meter: None,
            slot: 0,
            shows_hitboxes: setup.shows_hitboxes,
            way_to_shelf: setup.has_own_shelf.then_some("back to shelf"),
            samples: Vec::new(),
            requests: Vec::new(),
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

    /// Says what has been done, and how to undo it.
    pub fn offer_undo(&mut self, deed: &str) {
        self.say(&format!(
            "{deed}. {}",
            if self.setup.has_own_menus { "the menu can undo it" } else { "ctrl+u undoes" }
        ));
    }

    /// Says the trouble on screen, and its cause in the log.
    pub fn complain(&mut self, trouble: &str, cause: &dyn Display) {
        self.requests.push(Request::Notice(format!("{trouble}: {cause}")));
        self.say(trouble);
    }

    /// Says on screen that something was not saved, and tells the front end what.
    pub fn report_loss(&mut self, loss: String) {
        self.requests.push(Request::Loss(loss));
        self.say("the game could not be saved");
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
