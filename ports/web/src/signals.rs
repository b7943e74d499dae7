//! What the person does, as the page reports it.

use bonk8::player::{Key, MouseButton, PadAxis, PadButton, PadChange, RowAction, Shortcut, Signal};

#[cfg(feature = "player")]
use crate::player::send;
#[cfg(feature = "studio")]
use crate::studio::send;
use crate::{take_bytes, take_text};

/// In the order of the standard gamepad of the web.
#[rustfmt::skip]
const PAD_BUTTONS: [PadButton; 16] = {
    use PadButton::*;
    [
        South, East, West, North, LeftShoulder, RightShoulder, LeftTrigger, RightTrigger, Select, Start, LeftStick,
        RightStick, Up, Down, Left, Right,
    ]
};
const PAD_AXES: [PadAxis; 4] = [PadAxis::LeftX, PadAxis::LeftY, PadAxis::RightX, PadAxis::RightY];
const MOUSE_BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
/// In the order of `SHORTCUTS` in `assets/web/game.js`.
const SHORTCUTS: [Shortcut; 5] =
    [Shortcut::Menu, Shortcut::Fast, Shortcut::Screenshot, Shortcut::SaveGif, Shortcut::Help];
/// In the order of `ROW` in `assets/web/menu.js`.
const ROW_ACTIONS: [RowAction; 4] = [RowAction::Focus, RowAction::Press, RowAction::Decrease, RowAction::Increase];

/// Exports functions that each send the player a signal, if their numbers make one.
macro_rules! signals {
    ($(fn $name:ident($($argument:ident: $type:ty),*) => $signal:expr;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) {
            if let Some(signal) = Option::<Signal>::from($signal) {
                send(signal);
            }
        }
    )*};
}

signals! {
    fn key(usage: u8, is_down: bool) => Key::from_usage(usage).map(|key| Signal::key(key, is_down));
    fn text(character: u32) => char::from_u32(character).map(Signal::Text);
    fn pointer_at(x: i32, y: i32) => Signal::PointerAt(x, y);
    fn pointer_by(x: i32, y: i32) => Signal::PointerBy(x, y);
    fn click(button: usize, is_down: bool) => MOUSE_BUTTONS.get(button).map(|&button| Signal::Click(button, is_down));
    fn wheel(notches: i32) => Signal::Wheel(notches);
    fn pad_button(pad: usize, button: usize, is_down: bool) =>
        PAD_BUTTONS.get(button).map(|&button| Signal::Pad(pad, PadChange::Button(button, is_down)));
    fn pad_axis(pad: usize, axis: usize, lean: f32) =>
        PAD_AXES.get(axis).map(|&axis| Signal::Pad(pad, PadChange::Axis(axis, lean)));
    fn pad_gone(pad: usize) => Signal::Pad(pad, PadChange::Disconnected);
    fn buttons() => take_bytes().try_into().ok().map(Signal::Buttons);
    fn shortcut(index: usize) => SHORTCUTS.get(index).copied().map(Signal::Shortcut);
    fn rewind(is_held: bool) => Signal::Rewind(is_held);
    fn row(row: usize, action: usize) => ROW_ACTIONS.get(action).map(|&action| Signal::Row(row, action));
    fn paste() => Signal::Paste(take_text());
    fn drop_file() => Signal::Drop(take_bytes());
    fn lose_focus() => Signal::FocusLost;
}
