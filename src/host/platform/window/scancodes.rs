//! The PC keyboard's own numbers for its keys, which Windows reports, and X11 too, but eight higher.

use crate::player::input::Key::{self, *};

/// Set on the keys that were added to the original keyboard.
const EXTENDED: u32 = 0x100;

#[rustfmt::skip]
const RUNS: [(u32, &[Key]); 13] = [
    (0x01, &[
        Escape, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal, Backspace,
        Tab, Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket, Enter,
        LeftCtrl, A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote,
        LeftShift, Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash, RightShift,
        NumPadAsterisk, LeftAlt, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, Pause, ScrollLock,
        NumPad7, NumPad8, NumPad9, NumPadMinus, NumPad4, NumPad5, NumPad6, NumPadPlus,
        NumPad1, NumPad2, NumPad3, NumPad0, NumPadDot,
    ]),
    (0x57, &[F11, F12]),
    (0x64, &[F13, F14, F15]),
    (EXTENDED | 0x1c, &[NumPadEnter, RightCtrl]),
    (EXTENDED | 0x35, &[NumPadSlash, RightShift]),
    (EXTENDED | 0x38, &[RightAlt]),
    (EXTENDED | 0x45, &[NumLock]),
    (EXTENDED | 0x47, &[Home, Up, PageUp]),
    (EXTENDED | 0x4b, &[Left]),
    (EXTENDED | 0x4d, &[Right]),
    (EXTENDED | 0x4f, &[End, Down, PageDown, Insert, Delete]),
    (EXTENDED | 0x5b, &[LeftSuper, RightSuper]),
    (EXTENDED | 0x5d, &[Menu]),
];

pub fn key(scancode: u32) -> Option<Key> {
    RUNS.iter().find_map(|&(first, keys)| keys.get(scancode.checked_sub(first)? as usize).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_a_number() {
        assert_eq!([0x2c, 0x38, 0x53, 0x138, 0x150].map(key), [Z, LeftAlt, NumPadDot, RightAlt, Down].map(Some));
        assert!(Key::ALL.iter().all(|&wanted| (0..0x200).any(|scancode| key(scancode) == Some(wanted))));
    }
}
