//! The window and the devices.

pub mod clipboard;
#[cfg(feature = "gamepad")]
pub mod gamepads;
#[cfg(feature = "sound")]
pub mod speaker;
pub mod window;
