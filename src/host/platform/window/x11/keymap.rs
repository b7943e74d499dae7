//! From X11's key codes to where each key is, and what the layout calls it.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Keycode, Keysym};

use super::super::scancodes;
use crate::player::input::Key::{self, *};

/// Servers agree on the keys of the original PC keyboard, up to F12, and on no others.
const LAST_AGREED: Keycode = 96;

/// The symbols that are not characters, in runs.
#[rustfmt::skip]
const NAMED: [(Keysym, &[Key]); 17] = [
    (0xfe03, &[RightAlt]),
    (0xff08, &[Backspace, Tab]),
    (0xff0d, &[Enter]),
    (0xff13, &[Pause, ScrollLock]),
    (0xff1b, &[Escape]),
    (0xff50, &[Home, Left, Up, Right, Down, PageUp, PageDown, End]),
    (0xff63, &[Insert]),
    (0xff67, &[Menu]),
    (0xff7f, &[NumLock]),
    (0xff8d, &[NumPadEnter]),
    (0xffaa, &[NumPadAsterisk, NumPadPlus]),
    (0xffad, &[NumPadMinus, NumPadDot, NumPadSlash]),
    (0xffbe, &[F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15]),
    (0xffe1, &[LeftShift, RightShift, LeftCtrl, RightCtrl, CapsLock]),
    (0xffe9, &[LeftAlt, RightAlt]),
    (0xffeb, &[LeftSuper, RightSuper]),
    (0xffff, &[Delete]),
];

pub struct Keymap {
    first: Keycode,
    /// What each key gives with no modifier, in the first of the person's layouts.
    symbols: Vec<Keysym>,
}

impl Keymap {
    pub fn read(server: &impl Connection) -> super::Result<Self> {
        let (first, last) = (server.setup().min_keycode, server.setup().max_keycode);
        let table = server.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        Ok(Self {
            first,
            symbols: table.keysyms.into_iter().step_by(table.keysyms_per_keycode.max(1).into()).collect(),
        })
    }

    /// The key's place and its label.
    pub fn key(&self, code: Keycode) -> Option<(Key, Key)> {
        let symbol = *self.symbols.get(usize::from(code.checked_sub(self.first)?))?;
        let place = code.checked_sub(8).filter(|_| code <= LAST_AGREED).and_then(|code| scancodes::key(code.into()));
        let named = NAMED.iter().find_map(|&(first, keys)| keys.get(symbol.checked_sub(first)? as usize).copied());
        let character = char::from_u32(symbol).unwrap_or_default();
        let label = named.or(place.map(|place| place.labelled(character))).or(Key::from_character(character))?;
        Some((if label == NumLock { label } else { place.unwrap_or(label) }, label))
    }
}
