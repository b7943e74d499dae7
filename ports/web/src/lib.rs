//! bonk8 as WebAssembly. `assets/web/machine.js` is the other side of each function here.
//!
//! The features make three modules. A game's page has `player`, the player for any cart has `library` too, and the studio's page
//! has `studio`, whose other side is `ports/studio/src/machine.ts`.
//!
//! Bytes go in through [`argument`], and each function takes those that it needs in the order that they were given.
#![cfg(target_family = "wasm")]

mod allocator;
#[cfg(feature = "studio")]
mod libc;
#[cfg(feature = "library")]
mod library;
mod page;
#[cfg(feature = "player")]
mod player;
#[cfg(any(feature = "player", feature = "studio"))]
mod signals;
#[cfg(not(feature = "studio"))]
mod store;
#[cfg(feature = "studio")]
mod studio;
#[cfg(feature = "test-runner")]
mod test_runner;

use std::cell::RefCell;
use std::collections::VecDeque;

use page::News;

#[cfg(not(feature = "studio"))]
type Files = Vec<(String, Vec<u8>)>;

thread_local! {
    static ARGUMENTS: RefCell<VecDeque<Vec<u8>>> = const { RefCell::new(VecDeque::new()) };
}

/// The page calls this first.
#[unsafe(no_mangle)]
extern "C" fn report_panics() {
    std::panic::set_hook(Box::new(|panic| page::tell(News::Error, &format!("bonk8 has a bug: {panic}"), &[])));
}

/// Makes room for the next argument, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn argument(length: usize) -> *mut u8 {
    ARGUMENTS.with_borrow_mut(|arguments| arguments.push_back_mut(vec![0; length]).as_mut_ptr())
}

fn take_bytes() -> Vec<u8> {
    ARGUMENTS.with_borrow_mut(VecDeque::pop_front).unwrap_or_default()
}

fn take_text() -> String {
    String::from_utf8_lossy(&take_bytes()).into_owned()
}

/// All the arguments that are left, as each file's name and then its bytes.
#[cfg(not(feature = "studio"))]
fn take_files() -> Files {
    (0..ARGUMENTS.with_borrow(VecDeque::len) / 2).map(|_| (take_text(), take_bytes())).collect()
}

/// What the page has passed in answer to a question, whatever arguments are still waiting.
#[cfg(not(feature = "studio"))]
fn take_answer() -> Vec<u8> {
    ARGUMENTS.with_borrow_mut(VecDeque::pop_back).unwrap_or_default()
}
