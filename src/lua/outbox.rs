//! What a step leaves for the host. A cart can read none of it back, so no snapshot holds it.

use std::collections::{HashSet, VecDeque};

use super::tally::Tally;
use super::traceback::Level;
use crate::collision::Trace;
use crate::machine::controls::PLAYERS;
use crate::machine::video::Picture;
use crate::spec::fix::Fix;

#[derive(Default)]
pub struct Outbox {
    pub events: Vec<Event>,
    /// What the collision functions have tested in this frame, while the overlay is on.
    pub trace: Option<Trace>,
    pub test: TestState,
    /// Where the cycles have gone, while the profiler is on.
    pub tally: Option<Tally>,
    /// While a debugger follows a step.
    #[cfg(feature = "cli")]
    pub observation: Option<Box<super::Observation>>,
    #[cfg(feature = "cli")]
    pub exploration: super::Exploration,
    pub gauges: Gauges,
    /// The share of a frame that the main loop's latest update and draw took.
    pub loop_load: Option<Fix>,
    said: HashSet<String>,
    last_loss: String,
}

impl Outbox {
    /// Whether anything is to hear of each instruction.
    pub fn is_watched(&self) -> bool {
        #[cfg(feature = "cli")]
        if self.observation.is_some() {
            return true;
        }
        self.tally.is_some()
    }

    /// Whether the screen and the sound need not be made.
    #[inline]
    pub fn is_blind(&self) -> bool {
        cfg_select! {
            feature = "cli" => self.exploration.is_blind,
            _ => false,
        }
    }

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

    /// Several changes to one save in a step come out as one.
    pub fn report_change(&mut self, change: SaveChange) {
        let earlier = self.events.iter_mut().rev().find_map(|event| match event {
            Event::Saved(earlier) if earlier.name == change.name => Some(earlier),
            _ => None,
        });
        match earlier {
            Some(earlier) => earlier.after = change.after,
            None => self.events.push(Event::Saved(change)),
        }
    }

    /// Tells of lost data, however much else has been said, but not twice running.
    pub fn report_loss(&mut self, loss: String) {
        if self.last_loss != loss {
            self.last_loss.clone_from(&loss);
            self.events.push(Event::DataLost(loss));
        }
    }
}

/// What `stat` tells a cart of its memory and its CPU. Two builds of one game differ in those, so for them to be
/// compared, one is given the other's readings.
#[derive(Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only export compares two builds"))]
pub enum Gauges {
    #[default]
    Own,
    /// It has its own readings, and they are noted.
    Noted(VecDeque<Fix>),
    /// It has these, for as long as they last.
    Given(VecDeque<Fix>),
}

impl Gauges {
    pub fn read(&mut self, own: Fix) -> Fix {
        match self {
            Self::Own => {}
            Self::Noted(readings) => readings.push_back(own),
            Self::Given(readings) => return readings.pop_front().unwrap_or(own),
        }
        own
    }

    /// Those that were noted, or are left. The cart has its own from now on.
    #[cfg(feature = "cli")]
    pub fn take_readings(&mut self) -> VecDeque<Fix> {
        match std::mem::take(self) {
            Self::Own => VecDeque::new(),
            Self::Noted(readings) | Self::Given(readings) => readings,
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
    /// The latest call of `game.reach`.
    pub reach: Option<Reach>,
}

/// A goal that a test wants the game played to.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `bonk8 test` searches"))]
pub struct Reach {
    /// Which of its test's calls it is, from 1.
    pub number: u32,
    /// Expressions, in P8SCII.
    pub goal: Vec<u8>,
    pub hints: Vec<Vec<u8>>,
    /// As `btn()` gives them.
    pub buttons: Option<u16>,
    pub seconds: Option<f64>,
    pub budget: Option<u64>,
    pub seed: u32,
    pub levels: Vec<Level>,
}

/// A screen to compare with the stored one of this name.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `bonk8 test` compares screens"))]
pub struct Screenshot {
    pub name: String,
    pub picture: Box<Picture>,
    pub levels: Vec<Level>,
}

/// One of the things that a game saves in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveName {
    /// The 256 bytes that `cartdata` opens, by their id.
    CartData(String),
    /// A cart's 17,152 bytes of data, which `cstore` writes, by the cart's name. The first cart's name is empty.
    Stored(String),
}

/// What a step did to a save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveChange {
    pub name: SaveName,
    /// As the game knew it. After a load or a rewind, that may not be what is stored.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// For a cart that is in the console, its data as its author made it, which may be in an earlier version.
    pub original: Option<Vec<u8>>,
}

/// Something that a step leaves for the host to do. Text is as the cart gave it, control characters included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A line from `printh`.
    Printed(String),
    /// Something that the person should know, such as a function that has no meaning here.
    Notice(String),
    /// The game has changed a save, by `dset`, a poke or `cstore`.
    Saved(SaveChange),
    /// A line from `printh`, for the file of this name.
    Logged {
        file: String,
        line: String,
        overwrites: bool,
    },
    /// The game has written to more saves than a run can hold.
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
