//! The browser's storage, which all the pages of a site share. `assets/web/storage.js` is the other side.

use std::io;

use bonk8::saves::{About, Store};

use crate::page;

/// A page holds all saves and states in its memory, so whatever is larger than this is packed.
const LARGEST_PLAIN: usize = 2048;
/// What the page's own script reads is never packed.
const READ_BY_THE_PAGE: [&str; 5] = ["carts/", "labels/", "shelf/", "favourites", "recent"];
/// What a packed value starts with.
const PACKED: &[u8] = b"bonk8 lz4\n";

mod imported {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        /// Tells whether there is something under the key, and if so passes it as an argument.
        pub fn fetch(key: *const u8, key_length: usize) -> bool;
        pub fn store(key: *const u8, key_length: usize, bytes: *const u8, length: usize) -> bool;
        pub fn remove(key: *const u8, key_length: usize);
        /// Passes the names as one argument, with a line break after each.
        pub fn list(folder: *const u8, folder_length: usize);
        /// Gives -1 if there is nothing under the key.
        pub fn size(key: *const u8, key_length: usize) -> i32;
        /// Gives 0 if it is not known.
        pub fn date(key: *const u8, key_length: usize) -> f64;
    }
}

pub struct BrowserStore;

impl Store for BrowserStore {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        // SAFETY: the page only reads the key, during the call.
        let Some(bytes) = unsafe { imported::fetch(key.as_ptr(), key.len()) }.then(crate::take_answer) else {
            return Ok(None);
        };
        // What cannot be unpacked is handed on as it is, to be found damaged and kept.
        let unpacked = bytes.strip_prefix(PACKED).and_then(|packed| lz4_flex::decompress_size_prepended(packed).ok());
        Ok(Some(unpacked.unwrap_or(bytes)))
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        let packed = bytes.len() > LARGEST_PLAIN && !READ_BY_THE_PAGE.iter().any(|start| key.starts_with(start));
        let packed = packed.then(|| [PACKED, &lz4_flex::compress_prepend_size(bytes)].concat());
        let bytes = packed.as_deref().unwrap_or(bytes);
        // SAFETY: the page only reads these, during the call.
        let is_kept = unsafe { imported::store(key.as_ptr(), key.len(), bytes.as_ptr(), bytes.len()) };
        if is_kept { Ok(()) } else { Err(io::Error::other("the browser's storage is full")) }
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        // SAFETY: the page only reads the key, during the call.
        unsafe { imported::remove(key.as_ptr(), key.len()) };
        Ok(())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        // SAFETY: the page only reads the folder's name, during the call.
        unsafe { imported::list(folder.as_ptr(), folder.len()) };
        String::from_utf8_lossy(&crate::take_answer()).lines().map(str::to_owned).collect()
    }

    fn about(&self, key: &str) -> Option<About> {
        // SAFETY: the page only reads the key, during the calls.
        let (size, date) =
            unsafe { (imported::size(key.as_ptr(), key.len()), imported::date(key.as_ptr(), key.len())) };
        Some(About { size: size.try_into().ok()?, date: (date > 0.0).then_some(date as i64) })
    }

    fn now(&self) -> i64 {
        page::now()
    }

    fn room_for_copies(&self) -> u64 {
        2 << 20
    }
}
