//! What the page does for the player.

use bonk8::Options;
use bonk8::front_end::Locker;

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
        /// Tells whether there is something under the key, and if so passes it as an argument.
        pub fn fetch(key: *const u8, key_length: usize) -> bool;
        pub fn store(key: *const u8, key_length: usize, bytes: *const u8, length: usize) -> bool;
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
    // SAFETY: as in `tell`.
    unsafe { imported::show(pixels.as_ptr(), width, pixels.len() / width) }
}

pub fn sound(samples: &[i16], gain: f32) {
    // SAFETY: as in `tell`.
    unsafe { imported::sound(samples.as_ptr(), samples.len(), gain) }
}

pub fn live_options() -> Options {
    let mut options = Options::default();
    options.date = imported::now() as i64;
    options.utc_offset = imported::offset();
    options.seed = imported::seed();
    options.repeats_seed = false;
    options
}

/// A part of the browser's storage, which all the pages of a site share.
pub struct Storage {
    prefix: String,
}

impl Storage {
    pub fn shared() -> Self {
        Self { prefix: "bonk8/".to_owned() }
    }

    pub fn of_game(name: &str) -> Self {
        Self { prefix: format!("bonk8/games/{name}/") }
    }
}

impl Locker for Storage {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        let key = self.prefix.clone() + key;
        // SAFETY: as in `tell`.
        unsafe { imported::fetch(key.as_ptr(), key.len()) }.then(crate::take_bytes)
    }

    fn put(&self, key: &str, bytes: &[u8]) -> Result<(), String> {
        let key = self.prefix.clone() + key;
        // SAFETY: as in `tell`.
        let is_kept = unsafe { imported::store(key.as_ptr(), key.len(), bytes.as_ptr(), bytes.len()) };
        if is_kept { Ok(()) } else { Err("the browser's storage is full".to_owned()) }
    }
}
