//! A fantasy console that plays PICO-8 carts exactly, with native collision.
//!
//! A [`Console`] runs a cart, a sixtieth of a second at a time:
//!
//! ```
//! use bonk8::{Console, Input, Options};
//!
//! let code = b"function _draw() poke(0x6000, btn(0) and 8 or 12) end";
//! let mut console = Console::load("game.lua", code, Options::default())?;
//! let mut input = Input::default();
//! input.buttons[0] = 1; // left
//! console.step(&input);
//! assert_eq!(bonk8::PALETTE[usize::from(console.picture()[0])], [255, 0, 77]);
//! # Ok::<(), Box<bonk8::Diagnostic>>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | A run that can be recorded, rewound, changed and forked | [`Session`] |
//! | Keeping a game's saves and slots, in a store of any kind | [`saves`] |
//! | A whole front end, with keys, menus and a shelf | [`player`] |
//! | Breakpoints, steps in both directions, and questions about a run | With the feature `cli`, `debugger` |
//! | A game of several files | [`library`], and with the feature `files`, `disk` |

#![deny(unsafe_code)]

mod cart;
mod collision;
mod compiler;
mod console;
#[cfg(feature = "cli")]
pub mod debugger;
#[cfg(feature = "cli")]
mod explorer;
#[cfg(feature = "files")]
mod host;
pub mod library;
#[allow(unsafe_code, reason = "it reads the VM's memory, though never in `api`")]
mod lua;
mod machine;
pub mod player;
pub mod saves;
mod session;
mod spec;
#[cfg(feature = "cli")]
mod studio;

pub use cart::{Cart, CartError};
pub use console::{
    CodeError, Console, Diagnostic, DropError, Environment, Event, Finding, Input, Location, Mouse, Options,
    SaveChange, SaveName, SavedData, State, StateError, Step,
};
#[cfg(target_os = "wasi")]
#[doc(hidden)]
pub use host::browser;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use host::cli::main;
pub use machine::audio::SAMPLE_RATE;
pub use session::{
    Action, ActionError, Effect, Inputs, PackedState, Recorder, Replay, Session, Start, StepInput, Timeline,
};
pub use spec::palette::RGB as PALETTE;

/// Games and saves in the file system.
#[cfg(feature = "files")]
pub mod disk {
    pub use crate::host::storage::data_folder::DataFolder;
    pub use crate::host::storage::library::{Library, Origin};
}
