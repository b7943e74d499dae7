//! Keys and text from minifb's callbacks, since polling misses a tap shorter than a frame.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::InputCallback;

use crate::player::input::{Key, Signal};

pub struct Listener(pub Rc<RefCell<Vec<Signal>>>);

impl InputCallback for Listener {
    fn add_char(&mut self, code_point: u32) {
        self.0.borrow_mut().extend(char::from_u32(code_point).map(Signal::Text));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        let key = Key::from_name(format!("{key:?}").trim_start_matches("Key"));
        self.0.borrow_mut().extend(key.map(|key| Signal::key(key, is_down)));
    }
}
