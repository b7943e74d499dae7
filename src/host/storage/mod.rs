//! Files, the data folder and bundles.

pub mod bundle;
pub mod captures;
pub mod files;
pub mod library;
pub mod saves;
pub mod tape;
