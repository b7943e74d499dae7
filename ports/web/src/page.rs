//! What the page does for the player.

use bonk8::Options;

/// `NEWS` in `assets/web/machine.js` has the same order.
#[repr(u32)]
pub enum News {
    Printed,
    Notice,
    Error,
    Copied,
    /// With its name as the text.
    File,
    Fullscreen,
}

mod imported {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        pub fn tell(news: u32, text: *const u8, text_length: usize, bytes: *const u8, length: usize);
        pub fn show(pixels: *const [u8; 4], width: usize, height: usize);
        pub fn sound(samples: *const i16, count: usize, gain: f32);
        /// Seconds since 1970, and how many of them local time is ahead.
        pub safe fn now() -> f64;
        pub safe fn offset() -> i32;
        pub safe fn seed() -> i32;
    }
}

pub fn tell(news: News, text: &str, bytes: &[u8]) {
    // SAFETY: the page only reads these, during the call.
    unsafe { imported::tell(news as u32, text.as_ptr(), text.len(), bytes.as_ptr(), bytes.len()) }
}

pub fn show(pixels: &[[u8; 4]], width: usize) {
    // SAFETY: the page only reads these, during the call.
    unsafe { imported::show(pixels.as_ptr(), width, pixels.len() / width) }
}

pub fn sound(samples: &[i16], gain: f32) {
    // SAFETY: the page only reads these, during the call.
    unsafe { imported::sound(samples.as_ptr(), samples.len(), gain) }
}

/// In seconds since 1970.
pub fn now() -> i64 {
    imported::now() as i64
}

pub fn live_options() -> Options {
    let mut options = Options::default();
    options.date = now();
    options.utc_offset = imported::offset();
    options.seed = imported::seed();
    options.repeats_seed = false;
    options
}
