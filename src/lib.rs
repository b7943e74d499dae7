//! A fantasy console that plays PICO-8 carts exactly, with native collision.

mod cart;
mod collision;
mod host;
mod machine;
mod spec;
mod tools;
