//! The state of the keys, kept from minifb's callbacks, since polling misses a tap shorter than a frame.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{InputCallback, Key};

use super::Events;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySet(u128);

impl KeySet {
    pub fn contains(self, key: Key) -> bool {
        self.0 >> key as u8 & 1 == 1
    }

    pub fn set(&mut self, key: Key, present: bool) {
        self.0 = self.0 & !(1 << key as u8) | u128::from(present) << key as u8;
    }

    /// Ctrl, or Command on a Mac.
    pub fn ctrl(self) -> bool {
        self.any(&[Key::LeftCtrl, Key::RightCtrl])
            || (cfg!(target_os = "macos") && self.any(&[Key::LeftSuper, Key::RightSuper]))
    }

    pub fn shift(self) -> bool {
        self.any(&[Key::LeftShift, Key::RightShift])
    }

    pub fn alt(self) -> bool {
        self.any(&[Key::LeftAlt, Key::RightAlt])
    }

    pub fn any(self, keys: &[Key]) -> bool {
        keys.iter().any(|&key| self.contains(key))
    }
}

impl FromIterator<Key> for KeySet {
    fn from_iter<Keys: IntoIterator<Item = Key>>(keys: Keys) -> Self {
        Self(keys.into_iter().fold(0, |bits, key| bits | 1 << key as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPress {
    pub key: Key,
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    /// The key was down already.
    pub repeat: bool,
}

#[derive(Default)]
pub struct Keyboard {
    down: KeySet,
    pending: Events,
}

impl Keyboard {
    pub fn take_events(&mut self) -> Events {
        let mut events = std::mem::take(&mut self.pending);
        events.held.0 |= self.down.0;
        events
    }

    pub fn release_all(&mut self) {
        self.down = KeySet::default();
    }

    fn set_key(&mut self, key: Key, is_down: bool) {
        let down = self.down;
        if is_down {
            let repeat = down.contains(key);
            self.pending.presses.push(KeyPress {
                key,
                ctrl: down.ctrl(),
                shift: down.shift(),
                alt: down.alt(),
                repeat,
            });
            self.pending.held.set(key, !repeat || self.pending.held.contains(key));
        }
        self.down.set(key, is_down);
    }

    fn add_character(&mut self, character: char) {
        // Windows reports AltGr as Ctrl with Alt.
        if !character.is_control() && (!self.down.ctrl() || self.down.alt()) {
            self.pending.text.push(character);
        }
    }
}

pub struct Listener(pub Rc<RefCell<Keyboard>>);

impl InputCallback for Listener {
    fn add_char(&mut self, code_point: u32) {
        self.0.borrow_mut().add_character(char::from_u32(code_point).unwrap_or_default());
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        self.0.borrow_mut().set_key(key, is_down);
    }
}

/// Every key, with its name in the settings and its USB usage number, which is the scancode that `stat(28)` takes.
pub fn all_keys() -> impl Iterator<Item = (Key, String, u8)> {
    use Key::*;
    #[rustfmt::skip]
    const RUNS: [(u8, &[Key]); 6] = [
        (4, &[
            A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
            Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0,
            Enter, Escape, Backspace, Tab, Space, Minus, Equal, LeftBracket, RightBracket, Backslash,
        ]),
        (51, &[
            Semicolon, Apostrophe, Backquote, Comma, Period, Slash, CapsLock,
            F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
        ]),
        (71, &[
            ScrollLock, Pause, Insert, Home, PageUp, Delete, End, PageDown, Right, Left, Down, Up,
            NumLock, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus, NumPadEnter,
            NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6, NumPad7, NumPad8, NumPad9, NumPad0, NumPadDot,
        ]),
        (101, &[Menu]),
        (104, &[F13, F14, F15]),
        (224, &[LeftCtrl, LeftShift, LeftAlt, LeftSuper, RightCtrl, RightShift, RightAlt, RightSuper]),
    ];
    let name = |key: Key| format!("{key:?}").trim_start_matches("Key").to_owned();
    RUNS.into_iter()
        .flat_map(move |(first, keys)| keys.iter().zip(first..).map(move |(&key, code)| (key, name(key), code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_two_polls_is_held_for_one() {
        let mut keyboard = Keyboard::default();
        keyboard.set_key(Key::X, true);
        keyboard.set_key(Key::X, false);
        assert!(keyboard.take_events().held.contains(Key::X));
        assert!(!keyboard.take_events().held.contains(Key::X));
    }

    #[test]
    fn a_repeat_does_not_outlast_its_key() {
        let mut keyboard = Keyboard::default();
        keyboard.set_key(Key::X, true);
        keyboard.take_events();
        keyboard.set_key(Key::X, true);
        keyboard.set_key(Key::X, false);
        let events = keyboard.take_events();
        assert!(events.presses[0].repeat && !events.held.contains(Key::X));
    }

    #[test]
    fn every_key_has_its_scancode() {
        assert_eq!(all_keys().count(), Key::Unknown as usize);
        let code = |wanted| all_keys().find(|(_, name, _)| name == wanted).map(|(_, _, code)| code);
        assert_eq!(["A", "0", "Space", "F12", "Up", "NumPadDot"].map(code), [4, 39, 44, 69, 82, 99].map(Some));
    }
}
