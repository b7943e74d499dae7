//! From what a front end reports to what the console and the menus get.
//!
//! [`Signal`]s wait in an [`Inbox`], which gives one frame's worth as [`Activity`]. [`Devices`] then says what that means.

mod bindings;
mod cursor;
mod devices;
mod inbox;
mod keys;
mod pads;
mod shortcuts;

pub use bindings::{Bindings, Device, REWIND, Trigger};
pub use devices::{Audience, Devices, Reading};
pub use inbox::{Activity, Inbox, KeyPress};
pub use keys::{Key, KeySet};
pub use pads::{PadAxis, PadButton, PadChange, Stick};
pub use shortcuts::{Shortcut, help};

use super::screens::view::RowAction;

/// One thing that the person did, in terms that no system owns.
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    /// A key that is held may go down again and again.
    Key {
        /// Where the key is, whatever the layout. This is what `stat(28)` sees.
        place: Key,
        /// What the layout calls it, for buttons and shortcuts. A front end that cannot tell gives `place`.
        label: Key,
        is_down: bool,
    },
    Text(char),
    /// In the picture's pixels, and outside it when the pointer is.
    PointerAt(i32, i32),
    /// How far a locked pointer has moved, in the desktop's pixels.
    PointerBy(i32, i32),
    Click(MouseButton, bool),
    /// Notches upwards.
    Wheel(i32),
    /// The number tells a pad from the others. Each takes the first free player when it is first heard of.
    Pad(usize, PadChange),
    /// Each player's buttons that are held by other means, such as a touch screen, as in [`crate::Input::buttons`].
    Buttons([u8; 8]),
    /// What the clipboard holds, in answer to [`super::Request::Paste`], or because the person pasted some other way.
    Paste(String),
    /// A file that was dropped on the picture.
    Drop(Vec<u8>),
    /// What a shortcut's keys would do, from a control of the front end's.
    Shortcut(Shortcut),
    /// Whether such a control for rewinding is held.
    Rewind(bool),
    /// With the row's place in [`super::MenuView::rows`].
    Row(usize, RowAction),
    /// Keys and mouse buttons that are let go from now on will not be reported.
    FocusLost,
}

impl Signal {
    /// A key that is known only by its place.
    pub fn key(place: Key, is_down: bool) -> Self {
        Self::Key { place, label: place, is_down }
    }
}

/// Each is its bit in `stat(34)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    Left = 1,
    Right = 2,
    Middle = 4,
}
