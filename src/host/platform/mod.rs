//! The window and the devices.

#[cfg(feature = "gamepad")]
pub mod gamepads;
#[cfg(feature = "sound")]
pub mod speaker;
pub mod window;
