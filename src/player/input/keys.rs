//! The keys of a keyboard.

use borsh::{BorshDeserialize, BorshSerialize};

macro_rules! keys {
    ($($key:ident $(= $code:literal)?),* $(,)?) => {
        /// A key, named for what a US keyboard prints on it. Its number is its USB usage, which `stat(28)` takes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
        #[borsh(use_discriminant = true)]
        #[repr(u8)]
        pub enum Key {
            $($key $(= $code)?),*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key),*];

            /// As `keys.toml` spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$key => stringify!($key)),* }.trim_start_matches("Key")
            }
        }
    };
}

keys! {
    A = 4, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0,
    Enter, Escape, Backspace, Tab, Space, Minus, Equal, LeftBracket, RightBracket, Backslash,
    Semicolon = 51, Apostrophe, Backquote, Comma, Period, Slash, CapsLock,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    ScrollLock = 71, Pause, Insert, Home, PageUp, Delete, End, PageDown, Right, Left, Down, Up,
    NumLock, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus, NumPadEnter,
    NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6, NumPad7, NumPad8, NumPad9, NumPad0, NumPadDot,
    Menu = 101, F13 = 104, F14, F15,
    LeftCtrl = 224, LeftShift, LeftAlt, LeftSuper, RightCtrl, RightShift, RightAlt, RightSuper,
}

impl Key {
    pub fn from_usage(usage: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|&key| key as u8 == usage)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    /// The key that has `character` on a US keyboard, unshifted.
    pub fn from_character(character: char) -> Option<Self> {
        /// By USB usage, from [`Key::A`] on.
        const PRINTED: &str = "abcdefghijklmnopqrstuvwxyz1234567890\0\0\0\0 -=[]\\\0;'`,./";
        let index = PRINTED.find(character.to_ascii_lowercase()).filter(|_| character != '\0')?;
        Self::from_usage(Self::A as u8 + index as u8)
    }

    /// The label of the key in this place, if the layout has `character` on it. Letters that are not Latin go by their
    /// places, and so do the digits, which some layouts shift.
    pub fn labelled(self, character: char) -> Self {
        let is_digit = (Self::Key1..=Self::Key0).contains(&self);
        let follows_layout = self <= Self::Slash && (!is_digit || character.is_ascii_digit());
        Self::from_character(character).filter(|_| follows_layout).unwrap_or(self)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct KeySet([u64; 4]);

impl KeySet {
    pub fn contains(self, key: Key) -> bool {
        self.0[key as usize / 64] >> (key as usize % 64) & 1 == 1
    }

    pub fn set(&mut self, key: Key, is_present: bool) {
        let (word, bit) = (&mut self.0[key as usize / 64], key as usize % 64);
        *word = *word & !(1 << bit) | u64::from(is_present) << bit;
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        let candidates = if self.is_empty() { &[] } else { Key::ALL };
        candidates.iter().copied().filter(move |&key| self.contains(key))
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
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
        let mut set = Self::default();
        keys.into_iter().for_each(|key| set.set(key, true));
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_its_scancode() {
        let code = |name| Key::from_name(name).map(|key| key as u8);
        let names = ["A", "0", "Space", "F12", "Up", "NumPadDot", "RightSuper"];
        assert_eq!(names.map(code), [4, 39, 44, 69, 82, 99, 231].map(Some));
    }

    #[test]
    fn a_label_follows_a_latin_layout_and_else_the_place() {
        use Key::*;
        let keys = [(W, 'z'), (Semicolon, 'M'), (M, ','), (Key6, '-'), (S, 'ы'), (NumPad1, '1'), (Enter, '\0')];
        assert_eq!(keys.map(|(place, printed)| place.labelled(printed)), [Z, M, Comma, Key6, S, NumPad1, Enter]);
    }
}
