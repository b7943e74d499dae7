//! What a step leaves for the host. A cart can read none of it back, so no snapshot holds it.

use std::collections::HashSet;

use super::tally::Tally;
use super::traceback::Level;
use crate::collision::Trace;
use crate::machine::controls::PLAYERS;
use crate::machine::video::Picture;

#[derive(Default)]
pub struct Outbox {
    pub events: Vec<Event>,
    /// What the collision functions have tested in this frame, while the overlay is on.
    pub trace: Option<Trace>,
    pub test: TestState,
    /// Where the cycles have gone, while the profiler is on.
    pub tally: Option<Tally>,
    said: HashSet<String>,
    last_loss: String,
}

impl Outbox {
    /// Tells the person something, unless that has been said already.
    pub fn say_once(&mut self, notice: String) {
        /// So that a cart cannot flood the terminal with different notices.
        const MOST: usize = 20;
        if self.said.len() < MOST && self.said.insert(notice.clone()) {
            self.events.push(Event::Notice(notice));
        }
    }

    /// A game may try several names, so only the last counts, and none if one is found.
    pub fn note_missing_cart(&mut self, name: Option<&str>) {
        self.events.retain(|event| !matches!(event, Event::MissingCart(_)));
        self.events.extend(name.map(|name| Event::MissingCart(name.trim_start_matches('#').to_owned())));
    }

    /// Tells of lost data, however much else has been said, but not twice running.
    pub fn report_loss(&mut self, loss: String) {
        if self.last_loss != loss {
            self.last_loss.clone_from(&loss);
            self.events.push(Event::DataLost(loss));
        }
    }
}

/// What a test that `bonk8 test` is running has asked for.
#[derive(Default)]
pub struct TestState {
    pub buttons: [u8; PLAYERS],
    pub screens: Vec<Screenshot>,
    pub has_passed: bool,
    /// The game is to start again, with this parameter if there is one.
    pub restart: Option<Option<Vec<u8>>>,
}

/// A screen to compare with the stored one of this name.
pub struct Screenshot {
    pub name: String,
    pub picture: Box<Picture>,
    pub levels: Vec<Level>,
}

/// Something that a step leaves for the host to do. Text is as the cart gave it, control characters included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A line from `printh`.
    Printed(String),
    /// Something that the person should know, such as a function that has no meaning here.
    Notice(String),
    /// A save, or what `cstore` or `printh` wrote, could not be kept. A save is tried again.
    DataLost(String),
    /// Text for the clipboard, from `printh(text,"@clip")`.
    Copied(String),
    /// `load` did not find the cart of this name.
    MissingCart(String),
    /// The rest are the commands of `extcmd`.
    Pause,
    Quit,
    Screenshot {
        scale: Option<u8>,
    },
    StartVideo,
    /// A video with one picture for each flip, however long that took.
    StartVideoOfFlips,
    SaveVideo {
        scale: Option<u8>,
    },
    StartAudio,
    SaveAudio,
    /// The name for the next capture.
    SetFileName(String),
    SetTitle(String),
    /// The screen is offered as the cart's label.
    Label,
    /// The person is to be shown where saves and captures go.
    ShowFolder,
}
