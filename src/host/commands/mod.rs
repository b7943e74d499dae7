//! The subcommands, one to a module.

pub mod api;
pub mod check;
pub mod data;
pub mod debug;
pub mod demos;
#[cfg(feature = "window")]
pub mod edit;
pub mod explore;
pub mod export;
pub mod import;
pub mod lsp;
pub mod new;
pub mod run;
pub mod test;
