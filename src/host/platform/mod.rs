//! The window and the devices.

#[cfg(feature = "sound")]
pub mod speaker;
pub mod window;
