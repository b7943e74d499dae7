//! Files, the data folder and bundles.

#[cfg(feature = "window")]
pub mod backups;
pub mod bundle;
pub mod captures;
pub mod companions;
pub mod files;
pub mod guard;
pub mod library;
pub mod names;
pub mod output;
pub mod projects;
pub mod runtime;
pub mod saves;
pub mod source_cart;
pub mod tape;
