//! Files, the data folder and bundles.

#[cfg(feature = "window")]
pub mod backups;
#[cfg(feature = "cli")]
pub mod bundle;
#[cfg(feature = "cli")]
pub mod captures;
#[cfg(feature = "cli")]
pub mod companions;
pub mod data_folder;
pub mod files;
#[cfg(feature = "cli")]
pub mod guard;
#[cfg(feature = "cli")]
mod icons;
pub mod library;
pub mod names;
pub mod output;
#[cfg(feature = "cli")]
pub mod projects;
#[cfg(feature = "cli")]
pub mod replay_file;
#[cfg(feature = "cli")]
pub mod runtime;
#[cfg(feature = "cli")]
pub mod source_cart;
