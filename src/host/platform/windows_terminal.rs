//! Windows gives a program that opens no console window no terminal either, unless it asks.
#![allow(unsafe_code, reason = "it calls Win32")]

use std::io;
use std::os::windows::io::AsRawHandle;

const ATTACH_PARENT_PROCESS: u32 = u32::MAX;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn AttachConsole(process: u32) -> i32;
}

/// Writes to the terminal that started the program, if there is one and the output goes nowhere else.
pub fn attach() {
    if io::stdout().as_raw_handle().is_null() {
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
}
