//! The hardware: memory, video, sound, buttons and random numbers. Knows no Lua.

pub mod audio;
pub mod video;
