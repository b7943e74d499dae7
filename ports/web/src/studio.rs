//! The studio's page. `bonk8::browser` does the work, and `ports/studio/src/machine.ts` is the other side.

use std::cell::RefCell;

use bonk8::PALETTE;
use bonk8::browser::{Reply, Studio};
use bonk8::player::{Key, Signal};

use crate::take_text;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    fn reply(json: *const u8, length: usize, pixels: *const [u8; 4], area: usize, samples: *const i16, count: usize);
}

thread_local! {
    static STUDIO: RefCell<Studio> = RefCell::default();
}

pub fn send(signal: Signal) {
    STUDIO.with_borrow_mut(|studio| studio.send(signal));
}

/// A key with its place, and the usage of the key that a US keyboard has for its letter.
#[unsafe(no_mangle)]
extern "C" fn labelled_key(place: u8, label: u8, is_down: bool) {
    if let (Some(place), Some(label)) = (Key::from_usage(place), Key::from_usage(label)) {
        send(Signal::Key { place, label, is_down });
    }
}

/// Takes a request as JSON, and replies before it returns.
#[unsafe(no_mangle)]
extern "C" fn call() {
    let Reply { json, picture, samples } = STUDIO.with_borrow_mut(|studio| studio.call(&take_text()));
    let colours = PALETTE.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
    let pixels: Vec<_> = picture.iter().map(|&index| colours[usize::from(index) % colours.len()]).collect();
    // SAFETY: the page only reads these, during the call.
    unsafe { reply(json.as_ptr(), json.len(), pixels.as_ptr(), pixels.len(), samples.as_ptr(), samples.len()) }
}
