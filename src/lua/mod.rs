//! The VM, argument conversion and the API table. The only user of mlua.
//!
//! The bindings in [`api`] are safe code. What makes that possible is in `layout`, `value`, `call`, `nested`, `hooks`
//! and `vm`, and in the C files of `vm/`.

pub mod api;
mod call;
mod frames;
mod hooks;
mod layout;
mod names;
mod nested;
mod runtime;
mod traceback;
mod value;
mod vm;

pub use runtime::{Event, MENU_ITEMS, MenuItem, Reply, Request, Save, System};
pub use traceback::{Failure, Level};
pub use vm::{Script, Vm};
