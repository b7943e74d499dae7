//! What the bindings work on, and what passes between them and the console.

use std::ptr::NonNull;

use borsh::{BorshDeserialize, BorshSerialize};

use super::layout;
use super::names::Name;
use super::outbox::{Outbox, SaveChange};
use super::rerun::Rerun;
use super::traceback::{Failure, Level};
use super::value::Kind;
use crate::collision::SheetBoxes;
use crate::machine::Machine;
use crate::spec::fix::Fix;
use crate::spec::memory::{CART_DATA_SIZE, Ram, Rom};
use crate::spec::stored::Possible;

pub const MENU_ITEMS: usize = 5;
/// A cart's saved numbers, as they lie in memory.
pub type Save = [u8; CART_DATA_SIZE];

/// Everything outside Lua that a cart's functions can touch.
#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct System {
    pub machine: Machine,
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
    /// The share of its frame that the latest flip had used.
    pub cpu_load: Fix,
    /// A snapshot holds what these were worked out from.
    #[borsh(skip)]
    pub boxes: SheetBoxes,
    #[borsh(skip)]
    pub outbox: Outbox,
}

impl System {
    /// For a function that reads the screen if `does` says so, which it cannot do right while drawing is left out.
    #[inline]
    pub fn note_reading_screen(&mut self, does: impl FnOnce(&Ram) -> bool) {
        if self.outbox.is_blind() && does(&self.machine.ram) {
            #[cfg(feature = "cli")]
            {
                self.outbox.exploration.has_looked = true;
            }
        }
    }
}

impl Possible for System {
    fn is_possible(&self) -> bool {
        self.machine.is_possible() && self.menu.iter().flatten().all(|item| item.label.len() <= MenuItem::LONGEST_LABEL)
    }
}

/// A line that a cart has added to the pause menu.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct MenuItem {
    /// In P8SCII.
    pub label: Vec<u8>,
    /// The buttons that do not trigger its callback.
    pub ignored_buttons: u8,
}

impl MenuItem {
    pub const LONGEST_LABEL: usize = 16;
}

/// What the console does for a cart within a step. A cart with no name is the running one.
pub trait Services {
    /// `cartdata`. Any change to the save that was open is reported first.
    fn open_save(&mut self, id: &str, system: &mut System) -> Option<Box<Save>>;
    /// A cart's data, with whatever `cstore` has written over it.
    fn read_rom(&mut self, cart: Option<&str>) -> Result<Box<Rom>, ServiceError>;
    fn write_rom(&mut self, cart: Option<&str>, address: usize, bytes: &[u8]) -> Result<SaveChange, ServiceError>;
    /// The carts in a folder.
    fn list(&mut self, folder: &str) -> Vec<String>;
    /// A traceback in the author's terms.
    fn describe(&self, levels: &[Level]) -> Vec<String>;
    /// Reads the cart that [`Ending::Load`] will then start.
    fn find_cart(&mut self, name: &str) -> Result<(), ServiceError>;
    /// Text that has been pasted since the cart last used the clipboard.
    fn read_paste(&mut self) -> Option<Vec<u8>>;
    /// The cart has copied text of its own, which takes the place of any that it has not read.
    fn drop_paste(&mut self);
}

#[derive(Debug, thiserror::Error)]
pub enum ServiceError {
    #[error("cannot {action} `{name}`: {cause}")]
    MissingCart { action: &'static str, name: String, cause: String },
    #[error("cannot save `{name}`: no more than {limit} are kept")]
    TooManySaves { name: String, limit: usize },
}

/// What a cart is to wait for.
#[derive(Clone, Copy, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Wait {
    /// For as many frames as it has overspent.
    #[default]
    Overrun,
    /// For any frames that it has overspent, and then for the start of the next.
    Frame { flips: bool },
}

/// How a cart ends its own run.
pub enum Ending {
    /// By `stop`, or by reaching the end of the code with no callbacks.
    Stop,
    Restart {
        parameter: Option<Vec<u8>>,
    },
    Load {
        breadcrumb: Option<Vec<u8>>,
        parameter: Vec<u8>,
    },
    GoBack,
}

type Names<const COUNT: usize> = [*mut layout::Text; COUNT];

/// But for the system, none of this outlasts a step, or matters if it does.
pub(super) struct Runtime {
    pub system: System,
    pub services: Option<NonNull<dyn Services>>,
    /// Null until it is first used.
    pub names: Names<{ Name::TEXTS.len() }>,
    pub kind_names: Names<{ Kind::ALL.len() }>,
    pub rerun: Rerun,
    /// The coming rerun repeats a first run, which left nothing in the journal.
    pub is_restarting: bool,
    /// Why the cart is being suspended.
    pub wait: Wait,
    pub ending: Option<Ending>,
    pub latest_error: Failure,
    /// The latest error that a coroutine died of, which the cart may yet report itself.
    pub caught_error: Option<Failure>,
}

impl Runtime {
    pub fn new(system: System, names: Names<{ Name::TEXTS.len() }>, kind_names: Names<{ Kind::ALL.len() }>) -> Self {
        Self {
            system,
            services: None,
            names,
            kind_names,
            rerun: Rerun::default(),
            is_restarting: false,
            wait: Wait::default(),
            ending: None,
            latest_error: Failure::default(),
            caught_error: None,
        }
    }
}
