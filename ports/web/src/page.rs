//! What the page does for any of the modules.

/// `NEWS` in `assets/web/machine.js` has the same order.
#[repr(u32)]
#[cfg_attr(not(feature = "test-runner"), expect(dead_code, reason = "each module has only some of these to tell"))]
pub enum News {
    Printed,
    Notice,
    Error,
    Copied,
    /// With its name as the text.
    File,
    /// A file that the cart has asked for, and the person has not.
    CartsFile,
    Fullscreen,
    /// A [`table`], or nothing once it has closed.
    Menu,
    Message,
    /// A [`table`] that a call gives.
    Answer,
}

mod imported {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        pub fn tell(news: u32, text: *const u8, text_length: usize, bytes: *const u8, length: usize);
        #[cfg(not(feature = "studio"))]
        pub safe fn now() -> f64;
    }
}

pub fn tell(news: News, text: &str, bytes: &[u8]) {
    // SAFETY: the page only reads these, during the call.
    unsafe { imported::tell(news as u32, text.as_ptr(), text.len(), bytes.as_ptr(), bytes.len()) }
}

/// Rows of fields as one text, between ASCII's own separators.
#[cfg(not(feature = "studio"))]
pub fn table(rows: &[Vec<String>]) -> String {
    let mut text = String::new();
    for row in rows {
        for field in row {
            text.extend(field.chars().filter(|letter| !['\x1e', '\x1f'].contains(letter)).chain(['\x1f']));
        }
        text.push('\x1e');
    }
    text
}

/// In seconds since 1970.
#[cfg(not(feature = "studio"))]
pub fn now() -> i64 {
    imported::now() as i64
}
