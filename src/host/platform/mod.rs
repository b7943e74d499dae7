//! The window and the devices.

pub mod clipboard;
pub mod file_manager;
#[cfg(feature = "gamepad")]
pub mod gamepads;
#[cfg(feature = "sound")]
pub mod speaker;
pub mod window;
#[cfg(windows)]
pub mod windows_terminal;
