//! From the window's events and the gamepads to the console's input.

use super::bindings::Bindings;
#[cfg(feature = "gamepad")]
use super::gamepads::Gamepads;
use super::shortcuts::Shortcut;
use crate::console::{Input, Mouse};
use crate::host::platform::window::{Events, Key, KeySet, all_keys};
use crate::machine::controls::PLAYERS;
use crate::player::screens::presses::Presses;
use crate::spec::p8scii;

pub struct Controls {
    pub bindings: Bindings,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    /// Keys that made a shortcut, and buttons that worked a menu. The game gets them only once they are let go.
    spent_keys: KeySet,
    spent_buttons: [u8; PLAYERS],
    presses: Presses,
    scancodes: Vec<(Key, u8)>,
}

/// What the person is doing in this frame.
pub struct Reading {
    pub input: Input,
    /// Anyone's new presses, for menus.
    pub pressed: u8,
    pub shortcuts: Vec<Shortcut>,
}

impl Controls {
    pub fn new(bindings: Bindings) -> Self {
        Self {
            bindings,
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open(),
            spent_keys: KeySet::default(),
            spent_buttons: [0; PLAYERS],
            presses: Presses::default(),
            scancodes: all_keys().map(|(key, _, scancode)| (key, scancode)).collect(),
        }
    }

    /// `in_game` is false while a menu or a notice has the buttons.
    pub fn read(&mut self, events: &Events, in_game: bool) -> Reading {
        let shortcuts: Vec<_> = events.presses.iter().filter_map(|&it| Some((it.key, Shortcut::of(it)?))).collect();
        shortcuts.iter().for_each(|&(key, _)| self.spent_keys.set(key, true));
        let mut held = events.held;
        for &(key, _) in &self.scancodes {
            self.spent_keys.set(key, self.spent_keys.contains(key) && held.contains(key));
            held.set(key, held.contains(key) && !self.spent_keys.contains(key));
        }

        let mut buttons = self.bindings.buttons(held);
        #[cfg(feature = "gamepad")]
        buttons.iter_mut().zip(self.gamepads.poll()).for_each(|(buttons, pad)| *buttons |= pad);
        let pressed = self.presses.update(buttons.iter().fold(0, |all, buttons| all | buttons));
        for (buttons, spent) in buttons.iter_mut().zip(&mut self.spent_buttons) {
            *spent = if in_game { *spent & *buttons } else { *buttons };
            *buttons &= !*spent;
        }

        let keys = self.scancodes.iter().filter(|(key, _)| held.contains(*key)).map(|&(_, code)| code).collect();
        let place = |pixel: i32| pixel.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let pointer = events.mouse;
        let mouse =
            Mouse { x: place(pointer.x), y: place(pointer.y), buttons: pointer.buttons, wheel: pointer.wheel as i8 };
        let input = Input { buttons, mouse, keys, typed: typed(events) };
        Reading { input, pressed, shortcuts: shortcuts.into_iter().map(|(_, shortcut)| shortcut).collect() }
    }
}

/// As in PICO-8, a capital types a glyph, from `█` for A.
fn typed(events: &Events) -> Vec<u8> {
    const FIRST_GLYPH: u8 = 128;
    let letters = events.text.chars().filter_map(p8scii::from_char);
    let letters = letters.map(|letter| if letter.is_ascii_uppercase() { letter - b'A' + FIRST_GLYPH } else { letter });
    let controls = events.presses.iter().filter(|press| !press.alt).filter_map(|press| match press.key {
        Key::Backspace => Some(8),
        Key::Tab => Some(b'\t'),
        Key::Enter | Key::NumPadEnter => Some(b'\r'),
        _ => None,
    });
    letters.chain(controls).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::platform::window::KeyPress;

    fn holding(keys: &[Key]) -> Events {
        Events { held: keys.iter().copied().collect(), ..Events::default() }
    }

    #[test]
    fn the_letter_of_a_shortcut_is_not_a_button() {
        let mut controls = Controls::new(Bindings::default());
        let press = KeyPress { key: Key::M, ctrl: true, shift: false, alt: false, repeat: false };
        let reading = controls.read(&Events { presses: vec![press], ..holding(&[Key::LeftCtrl, Key::M]) }, true);
        assert_eq!((reading.shortcuts, reading.input.buttons[0]), (vec![Shortcut::Mute], 0));
        let later = [&[Key::M][..], &[], &[Key::M]].map(|keys| controls.read(&holding(keys), true).input.buttons[0]);
        assert_eq!(later, [0, 0, 32]);
    }

    #[test]
    fn the_press_that_closes_a_menu_does_not_reach_the_game() {
        let mut controls = Controls::new(Bindings::default());
        assert_eq!(controls.read(&holding(&[Key::X]), false).pressed, 32);
        assert_eq!(controls.read(&holding(&[Key::X, Key::Left]), true).input.buttons[0], 1);
    }
}
