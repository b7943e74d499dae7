//! The VM, argument conversion and the API table. The only user of mlua.
//!
//! The bindings in [`api`] are safe code. What makes that possible is in the files beside it, and in the C files of
//! `vm/`.

pub mod api;
mod call;
#[cfg(feature = "cli")]
mod exploration;
mod hooks;
mod inspection;
mod layout;
mod metamethods;
mod names;
#[cfg(feature = "cli")]
mod observer;
mod outbox;
#[cfg(feature = "cli")]
mod query;
mod rerun;
mod runtime;
mod schedule;
mod script;
mod snapshot;
mod stock;
mod tally;
mod threads;
mod traceback;
mod value;
#[cfg(feature = "cli")]
mod view;
mod vm;

pub use outbox::{Event, SaveChange, SaveName};
#[cfg(feature = "cli")]
pub use outbox::{Gauges, Reach, Screenshot};
pub use runtime::{Ending, MENU_ITEMS, MenuItem, Save, ServiceError, Services, System};
pub use schedule::Stop;
pub use script::Script;
pub use tally::Tally;
pub use traceback::{Failure, Level, TOO_DEEP};
pub use vm::Vm;
#[cfg(feature = "cli")]
pub use {
    exploration::{Coverage, Exploration},
    inspection::TOO_LONG,
    names::Name,
    observer::{Deed, Edit, Flow, Instruction, Observation, Observer},
    query::Query,
    script::PRELUDE,
    snapshot::VmCopy,
    tally::Callee,
    threads::Coroutine,
    value::{Kind, Table, Value},
    view::{Frame, Store, View},
};
