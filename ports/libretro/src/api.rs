//! The part of libretro's interface that this core uses, with the numbers and layouts of its version 1.

use std::ffi::{c_char, c_uint, c_void};

pub const API_VERSION: c_uint = 1;
pub const REGION_NTSC: c_uint = 0;
pub const MEMORY_SYSTEM_RAM: c_uint = 2;
pub const PIXEL_FORMAT_XRGB8888: c_uint = 1;

/// The requests of [`Environment`].
pub mod request {
    const EXPERIMENTAL: u32 = 0x10000;
    pub const SET_MESSAGE: u32 = 6;
    pub const SHUTDOWN: u32 = 7;
    pub const SET_PIXEL_FORMAT: u32 = 10;
    pub const SET_INPUT_DESCRIPTORS: u32 = 11;
    pub const SET_KEYBOARD_CALLBACK: u32 = 12;
    pub const GET_VARIABLE: u32 = 15;
    pub const SET_VARIABLES: u32 = 16;
    pub const GET_VARIABLE_UPDATE: u32 = 17;
    pub const SET_SUPPORT_NO_GAME: u32 = 18;
    pub const GET_LOG_INTERFACE: u32 = 27;
    pub const GET_SAVE_DIRECTORY: u32 = 31;
    pub const SET_SUPPORT_ACHIEVEMENTS: u32 = 42 | EXPERIMENTAL;
    pub const GET_AUDIO_VIDEO_ENABLE: u32 = 47 | EXPERIMENTAL;
    pub const GET_INPUT_BITMASKS: u32 = 51 | EXPERIMENTAL;
    pub const GET_SAVESTATE_CONTEXT: u32 = 72 | EXPERIMENTAL;
}

/// Bits of `GET_AUDIO_VIDEO_ENABLE`.
pub const WANTS_FAST_STATES: c_uint = 4;
pub const HARD_DISABLE_AUDIO: c_uint = 8;

/// An answer to `GET_SAVESTATE_CONTEXT`.
pub const CONTEXT_NETPLAY: c_uint = 3;

pub mod device {
    pub const JOYPAD: u32 = 1;
    pub const MOUSE: u32 = 2;
    pub const KEYBOARD: u32 = 3;
    pub const ANALOG: u32 = 5;
    pub const POINTER: u32 = 6;
}

/// Asks a joypad for all of its buttons as bits.
pub const JOYPAD_MASK: c_uint = 256;

#[derive(Clone, Copy)]
#[repr(C)]
pub enum LogLevel {
    Info = 1,
    Warning = 2,
    Error = 3,
}

pub type Environment = unsafe extern "C" fn(request: c_uint, data: *mut c_void) -> bool;
pub type VideoRefresh = unsafe extern "C" fn(pixels: *const c_void, width: c_uint, height: c_uint, pitch: usize);
pub type AudioSample = unsafe extern "C" fn(left: i16, right: i16);
pub type AudioBatch = unsafe extern "C" fn(samples: *const i16, frames: usize) -> usize;
pub type InputPoll = unsafe extern "C" fn();
pub type InputState = unsafe extern "C" fn(port: c_uint, device: c_uint, index: c_uint, id: c_uint) -> i16;
pub type Log = unsafe extern "C" fn(level: LogLevel, format: *const c_char, ...);
pub type KeyboardEvent = extern "C" fn(is_down: bool, key: c_uint, character: u32, modifiers: u16);

#[repr(C)]
pub struct SystemInfo {
    pub name: *const c_char,
    pub version: *const c_char,
    pub extensions: *const c_char,
    pub needs_path: bool,
    pub blocks_extraction: bool,
}

#[repr(C)]
pub struct Geometry {
    pub size: [c_uint; 2],
    pub largest_size: [c_uint; 2],
    pub aspect_ratio: f32,
}

#[repr(C)]
pub struct AvInfo {
    pub geometry: Geometry,
    pub frames_per_second: f64,
    pub sample_rate: f64,
}

#[repr(C)]
pub struct GameInfo {
    pub path: *const c_char,
    pub data: *const c_void,
    pub size: usize,
    pub meta: *const c_char,
}

#[repr(C)]
pub struct Variable {
    pub key: *const c_char,
    pub value: *const c_char,
}

#[repr(C)]
pub struct InputDescriptor {
    pub port: c_uint,
    pub device: c_uint,
    pub index: c_uint,
    pub id: c_uint,
    pub description: *const c_char,
}

#[repr(C)]
pub struct Message {
    pub text: *const c_char,
    pub frames: c_uint,
}
