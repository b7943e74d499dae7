//! A fantasy console that plays PICO-8 carts exactly, with native collision.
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

#![deny(unsafe_code)]
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "a page has no studio and no host"))]

mod cart;
mod collision;
mod compiler;
mod console;
#[doc(hidden)]
pub mod front_end;
#[cfg(not(target_family = "wasm"))]
mod host;
#[allow(unsafe_code, reason = "it reads the VM's memory, though never in `api`")]
mod lua;
mod machine;
mod player;
mod spec;
#[cfg(not(target_family = "wasm"))]
mod studio;

pub use console::{Console, Diagnostic, Event, Input, Location, Mouse, Options, State, Step};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use host::cli::main;
pub use spec::palette::RGB as PALETTE;
