//! What the bindings work on, and what passes between them and the console.

use std::collections::HashSet;

use corosensei::Yielder;

use super::layout;
use super::names::Name;
use super::traceback::{Failure, Level};
use super::value::Kind;
use crate::collision::{SheetBoxes, Trace};
use crate::machine::Machine;
use crate::machine::controls::PLAYERS;
use crate::machine::video::Picture;
use crate::spec::fix::Fix;
use crate::spec::memory::{CART_DATA_SIZE, Rom};

pub const MENU_ITEMS: usize = 5;
/// A cart's saved numbers, as they lie in memory.
pub type Save = [u8; CART_DATA_SIZE];

/// Everything outside Lua that a cart's functions can touch.
#[derive(Default)]
pub struct System {
    pub machine: Machine,
    pub boxes: SheetBoxes,
    /// What the collision functions have tested in this frame, while the overlay is on.
    pub trace: Option<Trace>,
    /// `stat(6)`.
    pub parameter: Vec<u8>,
    /// `stat(100)`: the label of the way back to the cart that loaded this one.
    pub breadcrumb: Option<Vec<u8>>,
    /// `stat(4)`.
    pub clipboard: Vec<u8>,
    /// Seconds since 1970 in UTC, and how far local time is ahead.
    pub date: i64,
    pub utc_offset: i32,
    pub unthrottled: bool,
    pub menu: [Option<MenuItem>; MENU_ITEMS],
    /// The item whose callback is running.
    pub chosen_item: Option<usize>,
    pub has_save: bool,
    pub cycles_at_restart: Option<i64>,
    /// The share of its frame that the last flip had used.
    pub cpu_load: Fix,
    pub events: Vec<Event>,
    pub test: TestState,
    said: HashSet<String>,
    last_loss: String,
}

impl System {
    /// Tells the person something, unless that has been said already.
    pub fn say_once(&mut self, notice: String) {
        /// So that a cart cannot flood the terminal with different notices.
        const MOST: usize = 20;
        if self.said.len() < MOST && self.said.insert(notice.clone()) {
            self.events.push(Event::Notice(notice));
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

/// What a test that `bonk8 test` is running has asked for.
#[derive(Default)]
pub struct TestState {
    pub buttons: [u8; PLAYERS],
    pub screens: Vec<Screenshot>,
    pub has_passed: bool,
}

/// A screen to compare with the stored one of this name.
pub struct Screenshot {
    pub name: String,
    pub picture: Box<Picture>,
    pub levels: Vec<Level>,
}

/// A line that a cart has added to the pause menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuItem {
    /// In P8SCII.
    pub label: Vec<u8>,
    /// The buttons that do not trigger its callback.
    pub ignored_buttons: u8,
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
    /// The rest are the commands of `extcmd`.
    Pause,
    Quit,
    Screenshot {
        scale: Option<u8>,
    },
    StartVideo,
    SaveVideo {
        scale: Option<u8>,
    },
    StartAudio,
    SaveAudio,
    /// The name for the next capture.
    SetFileName(String),
    SetTitle(String),
}

/// Why the cart has stopped running for now.
pub enum Request {
    /// The frame is over, and the cart is due again after so many ticks.
    Wait {
        ticks: u32,
        flipped: bool,
        shows: bool,
    },
    /// A menu item's callback has returned.
    MenuDone {
        keep_open: bool,
    },
    /// `cartdata`, answered with [`Reply::Save`].
    OpenSave(String),
    /// A cart's data, the running one's if there is no name, answered with [`Reply::Rom`].
    ReadRom(Option<String>),
    WriteRom {
        name: Option<String>,
        address: usize,
        bytes: Vec<u8>,
    },
    WriteLog {
        name: String,
        line: String,
        overwrite: bool,
    },
    /// The carts in a folder, answered with [`Reply::Lines`].
    List(String),
    /// A traceback in the author's terms, answered with [`Reply::Lines`].
    Describe(Vec<Level>),
    /// Answered only if there is no such cart.
    Load {
        name: String,
        breadcrumb: Option<Vec<u8>>,
        parameter: Vec<u8>,
    },
    /// Answered only if there is nowhere to go back to.
    GoBack,
    Restart {
        parameter: Option<Vec<u8>>,
    },
    /// By `stop`, or by reaching the end of the code with no callbacks.
    End,
    Fail(Failure),
}

pub enum Reply {
    Continue,
    Save(Option<Box<Save>>),
    Rom(Option<Box<Rom>>),
    Lines(Vec<String>),
    /// While the cart waits: call this item's callback with these buttons.
    Menu {
        item: usize,
        buttons: u8,
    },
    Halt,
}

pub(super) struct Runtime {
    pub system: System,
    pub yielder: *const Yielder<Reply, Request>,
    pub names: [*mut layout::Text; Name::TEXTS.len()],
    pub kind_names: [*mut layout::Text; Kind::ALL.len()],
    /// The error that is being raised is not a new one.
    pub passing_error: bool,
    pub latest_error: Failure,
    /// The last error that a coroutine died of, which the cart may yet report itself.
    pub caught_error: Option<Failure>,
}

impl Runtime {
    pub fn note_caught_error(&mut self) {
        self.caught_error = Some(std::mem::take(&mut self.latest_error));
    }
}
