//! What the keys, the mouse and the gamepads mean: the console's input, a menu's presses, and shortcuts.

use super::pads::Seats;
use super::{Activity, Bindings, Key, KeyPress, KeySet, Shortcut};
use crate::console::{Input, Mouse};
use crate::machine::controls::PLAYERS;
use crate::player::screens::presses::Presses;
use crate::spec::p8scii;

pub struct Devices {
    pub bindings: Bindings,
    seats: Seats,
    /// Keys that made a shortcut, and buttons that worked a menu. The game gets them only once they are let go.
    spent_keys: KeySet,
    spent_buttons: [u8; PLAYERS],
    presses: Presses,
}

/// What the person is doing in this frame.
pub struct Reading {
    pub input: Input,
    /// Anyone's new presses, for menus.
    pub pressed: u8,
    pub shortcuts: Vec<Shortcut>,
}

impl Devices {
    pub fn new(bindings: Bindings) -> Self {
        Self {
            bindings,
            seats: Seats::default(),
            spent_keys: KeySet::default(),
            spent_buttons: [0; PLAYERS],
            presses: Presses::default(),
        }
    }

    /// `in_game` is false while a menu or a notice has the buttons.
    pub fn read(&mut self, activity: &Activity, in_game: bool) -> Reading {
        let shortcuts: Vec<_> = activity.presses.iter().filter_map(|&it| Some((it.key, Shortcut::of(it)?))).collect();
        shortcuts.iter().for_each(|&(key, _)| self.spent_keys.set(key, true));
        self.spent_keys = self.spent_keys.keys().filter(|&key| activity.held.contains(key)).collect();
        let held: KeySet = activity.held.keys().filter(|&key| !self.spent_keys.contains(key)).collect();

        let mut buttons = self.bindings.buttons(held);
        activity.pads.iter().for_each(|&(id, change)| self.seats.apply(id, change));
        buttons.iter_mut().zip(self.seats.take_buttons()).for_each(|(buttons, pad)| *buttons |= pad);
        let pressed = self.presses.update(buttons.iter().fold(0, |all, buttons| all | buttons));
        for (buttons, spent) in buttons.iter_mut().zip(&mut self.spent_buttons) {
            *spent = if in_game { *spent & *buttons } else { *buttons };
            *buttons &= !*spent;
        }

        let keys =
            activity.places.iter().filter(|(_, label)| held.contains(*label)).map(|&(place, _)| place as u8).collect();
        let place = |pixel: i32| pixel.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let pointer = activity.pointer;
        let mouse = Mouse {
            x: place(pointer.x),
            y: place(pointer.y),
            buttons: pointer.buttons,
            wheel: pointer.wheel.signum() as i8,
        };
        let motion = (place(pointer.motion.0), place(pointer.motion.1));
        let input = Input { buttons, mouse, keys, typed: typed(activity), motion };
        Reading { input, pressed, shortcuts: shortcuts.into_iter().map(|(_, shortcut)| shortcut).collect() }
    }
}

/// As in PICO-8, a capital types a glyph, from `█` for A, and Ctrl with a letter types one from 192 on.
///
/// Carts look for Ctrl+V's to know that there is a paste, so it comes with the text and not with the key.
fn typed(activity: &Activity) -> Vec<u8> {
    const FIRST_GLYPH: u8 = 128;
    const FIRST_WITH_CTRL: u8 = 192;
    let with_ctrl = |key: Key| key as u8 - Key::A as u8 + FIRST_WITH_CTRL;
    let letters = activity.text.chars().filter_map(p8scii::from_char);
    let letters = letters.map(|letter| if letter.is_ascii_uppercase() { letter - b'A' + FIRST_GLYPH } else { letter });
    let controls = activity.presses.iter().filter(|press| !press.alt).filter_map(|press| match press.key {
        Key::Backspace => Some(8),
        Key::Tab => Some(b'\t'),
        Key::Enter | Key::NumPadEnter => Some(b'\r'),
        key if key <= Key::Z && press.ctrl && Shortcut::of(KeyPress { repeat: false, ..*press }).is_none() => {
            Some(with_ctrl(key))
        }
        _ => None,
    });
    letters.chain(controls).chain(activity.pasted.as_ref().map(|_| with_ctrl(Key::V))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(keys: &[Key]) -> Activity {
        Activity { held: keys.iter().copied().collect(), ..Activity::default() }
    }

    #[test]
    fn the_letter_of_a_shortcut_is_not_a_button() {
        let mut devices = Devices::new(Bindings::default());
        let press = KeyPress { key: Key::M, ctrl: true, shift: false, alt: false, repeat: false };
        let reading = devices.read(&Activity { presses: vec![press], ..holding(&[Key::LeftCtrl, Key::M]) }, true);
        assert_eq!((reading.shortcuts, reading.input.buttons[0]), (vec![Shortcut::Mute], 0));
        let later = [&[Key::M][..], &[], &[Key::M]].map(|keys| devices.read(&holding(keys), true).input.buttons[0]);
        assert_eq!(later, [0, 0, 32]);
    }

    #[test]
    fn the_press_that_closes_a_menu_does_not_reach_the_game() {
        let mut devices = Devices::new(Bindings::default());
        assert_eq!(devices.read(&holding(&[Key::X]), false).pressed, 32);
        assert_eq!(devices.read(&holding(&[Key::X, Key::Left]), true).input.buttons[0], 1);
    }
}
