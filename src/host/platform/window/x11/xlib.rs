//! Sees to it that minifb will get the input method that it cannot do without.

use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use x11_dl::xlib::Xlib;

pub fn prepare_input_method() -> Result<(), String> {
    static OUTCOME: OnceLock<Result<(), String>> = OnceLock::new();
    OUTCOME.get_or_init(try_own_method).clone()
}

/// Xlib's own method is always there to be had, and minifb would pass no events to another, such as IBus, anyway.
fn try_own_method() -> Result<(), String> {
    // SAFETY: this comes before the first window, and so before the speaker's thread, which alone runs C that reads the
    // environment.
    unsafe { std::env::set_var("XMODIFIERS", "@im=none") };
    let xlib = Xlib::open().map_err(|cause| format!("libX11 cannot be loaded ({cause})"))?;
    // SAFETY: each handle is checked before it is used, and closed once.
    unsafe {
        (xlib.XInitThreads)();
        let display = (xlib.XOpenDisplay)(null());
        if display.is_null() {
            return Err("there seems to be no display".to_owned());
        }
        (xlib.XSetLocaleModifiers)(c"".as_ptr());
        let method = (xlib.XOpenIM)(display, null_mut(), null_mut(), null_mut());
        if !method.is_null() {
            (xlib.XCloseIM)(method);
        }
        (xlib.XCloseDisplay)(display);
        if method.is_null() { Err("X11's locale files are missing".to_owned()) } else { Ok(()) }
    }
}
