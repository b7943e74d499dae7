//! A fantasy console that plays PICO-8 carts exactly, with native collision.

mod cart;
mod collision;
mod compiler;
mod console;
mod host;
mod lua;
mod machine;
mod spec;
mod tools;

#[doc(hidden)]
pub use host::cli::main;
