//! What the keys, the mouse and the gamepads mean: the console's input, a menu's presses, and shortcuts.

use borsh::{BorshDeserialize, BorshSerialize};

use super::bindings::{CLICK, REWIND};
use super::cursor::Cursor;
use super::pads::{Pad, Seats};
use super::{Activity, Device, Key, KeyPress, KeySet, PadButton, Shortcut, Stick, Trigger};
use crate::console::{Input, Mouse};
use crate::machine::controls::PLAYERS;
use crate::player::screens::presses::Presses;
use crate::player::{Settings, Setup};
use crate::spec::p8scii;

/// The jobs that are the console's buttons.
const BUTTONS: u16 = (1 << REWIND) - 1;

/// Who the person is speaking to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Menu,
    Cart,
    /// A cart that reads the mouse and the keyboard too.
    Devkit {
        is_locked: bool,
    },
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Devices {
    seats: Seats,
    cursor: Cursor,
    /// Keys that made a shortcut, and buttons that worked a menu. The game gets them only once they are let go.
    spent_keys: KeySet,
    spent_jobs: [u16; PLAYERS],
    spent_clicks: u8,
    presses: Presses,
    pad_presses: Presses,
    /// The mouse's place and buttons in the last frame.
    mouse_was: ((i32, i32), u8),
}

/// What the person is doing in this frame.
#[derive(Clone, Default)]
pub struct Reading {
    pub input: Input,
    pub rewinds: bool,
    pub shortcuts: Vec<Shortcut>,
    /// For menus: anyone's new presses, and those of the pads alone.
    pub pressed: u8,
    pub pad_pressed: u8,
    /// The pads' buttons that went down, whatever their jobs.
    pub pad_buttons: Vec<PadButton>,
    /// Where the mouse is, if it has just moved or clicked, and the buttons that it clicked.
    pub pointed: Option<(i32, i32)>,
    pub clicked: u8,
    pub activity: Activity,
}

impl Reading {
    /// Escape, which closes whatever is open.
    pub fn goes_back(&self) -> bool {
        self.shortcuts.contains(&Shortcut::Menu)
    }

    /// A click anywhere, or a press on one of the front end's own rows.
    pub fn clicks(&self) -> bool {
        self.clicked != 0 || self.activity.row.is_some_and(|(_, action)| action.button() != 0)
    }
}

impl Devices {
    pub fn read(&mut self, activity: Activity, audience: Audience, settings: &Settings, setup: &Setup) -> Reading {
        let shortcut_of = |press: &KeyPress| Shortcut::of(*press).filter(|shortcut| shortcut.exists_in(setup));
        let shortcuts: Vec<_> = activity.presses.iter().filter_map(|it| Some((it.key, shortcut_of(it)?))).collect();
        shortcuts.iter().for_each(|&(key, _)| self.spent_keys.set(key, true));
        self.spent_keys = self.spent_keys.keys().filter(|&key| activity.held.contains(key)).collect();
        let held: KeySet = activity.held.keys().filter(|&key| !self.spent_keys.contains(key)).collect();
        activity.pads.iter().for_each(|&(id, change)| self.seats.apply(id, change));
        let pads = self.seats.take();

        let is_devkit = matches!(audience, Audience::Devkit { .. });
        let stick = settings.mouse_stick.filter(|_| is_devkit);
        let pad_jobs =
            std::array::from_fn(|it| pad_jobs(&pads[it], stick, settings) | u16::from(activity.buttons[it]) & BUTTONS);
        let mut jobs: [u16; PLAYERS] =
            std::array::from_fn(|player| pad_jobs[player] | key_jobs(player, held, is_devkit, settings));
        let anyones = |jobs: [u16; PLAYERS]| jobs.into_iter().fold(0, |all, jobs| all | jobs);
        let pressed = self.presses.update((anyones(jobs) & BUTTONS) as u8);
        let pad_pressed = self.pad_presses.update((anyones(pad_jobs) & BUTTONS) as u8);
        let rewinds = anyones(jobs) >> REWIND & 1 == 1 || activity.rewinds;
        for (jobs, spent) in jobs.iter_mut().zip(&mut self.spent_jobs) {
            *spent = if audience == Audience::Menu { *jobs } else { *spent & *jobs };
            *jobs &= !*spent;
        }

        let (place, buttons) = ((activity.pointer.x, activity.pointer.y), activity.pointer.buttons);
        let (was_at, were_down) = std::mem::replace(&mut self.mouse_was, (place, buttons));
        // Its first place is only where the window happened to open.
        let has_moved = place != was_at && was_at != (0, 0);
        let clicked = buttons & !were_down;
        self.spent_clicks = if audience == Audience::Menu { buttons } else { self.spent_clicks & buttons };
        let leans = stick.into_iter().flat_map(|stick| pads.map(|pad| pad.stick(stick)));
        let lean = leans.max_by(|a, b| a.0.hypot(a.1).total_cmp(&b.0.hypot(b.1))).unwrap_or_default();
        let pointer = self.cursor.follow(activity.pointer, lean, audience == Audience::Devkit { is_locked: true });

        let short = |number: i32| number.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let keys = activity.places.iter().filter(|(_, label)| held.contains(*label));
        let input = Input {
            is_stepping: false,
            buttons: jobs.map(|jobs| (jobs & BUTTONS) as u8),
            mouse: Mouse {
                x: short(pointer.x),
                y: short(pointer.y),
                buttons: buttons & !self.spent_clicks | (anyones(jobs) >> CLICK) as u8,
                wheel: pointer.wheel.signum() as i8,
            },
            keys: keys.map(|&(place, _)| place as u8).collect(),
            typed: typed(&activity, |press| shortcut_of(&KeyPress { repeat: false, ..*press }).is_some()),
            motion: (short(pointer.motion.0), short(pointer.motion.1)),
        };
        let asked_for = activity.shortcuts.iter().copied().filter(|shortcut| shortcut.exists_in(setup));
        let is_on_picture = audience != Audience::Menu || !setup.has_own_menus;
        Reading {
            input,
            rewinds,
            shortcuts: shortcuts.into_iter().map(|(_, shortcut)| shortcut).chain(asked_for).collect(),
            pressed,
            pad_pressed,
            pad_buttons: pads.iter().filter(|pad| pad.holds_any()).flat_map(Pad::new_presses).collect(),
            pointed: (is_on_picture && (has_moved || clicked != 0)).then_some(place),
            clicked,
            activity,
        }
    }
}

/// A cart that reads the keyboard gets every key that types, so none of those rewinds it.
fn key_jobs(player: usize, held: KeySet, is_devkit: bool, settings: &Settings) -> u16 {
    if held.is_empty() {
        return 0;
    }
    let jobs_of = |counts: &dyn Fn(Key) -> bool| {
        settings.bindings.jobs(Device::Keyboard(player), |it| matches!(it, Trigger::Key(key) if counts(key)))
    };
    jobs_of(&|key| held.contains(key)) & BUTTONS
        | jobs_of(&|key| held.contains(key) && !(is_devkit && key <= Key::Slash))
}

fn pad_jobs(pad: &Pad, mouse_stick: Option<Stick>, settings: &Settings) -> u16 {
    let is_held = |trigger| matches!(trigger, Trigger::Pad(button) if pad.holds(button));
    let jobs = if pad.holds_any() { settings.bindings.jobs(Device::Pad, is_held) } else { 0 };
    if mouse_stick == Some(Stick::Left) { jobs } else { jobs | u16::from(pad.directions()) }
}

/// As in PICO-8, a capital types a glyph, from `█` for A, and Ctrl with a letter types one from 192 on.
///
/// Carts look for Ctrl+V's to know that there is a paste, so it comes with the text and not with the key.
fn typed(activity: &Activity, is_shortcut: impl Fn(&KeyPress) -> bool) -> Vec<u8> {
    const FIRST_GLYPH: u8 = 128;
    const FIRST_WITH_CTRL: u8 = 192;
    let with_ctrl = |key: Key| key as u8 - Key::A as u8 + FIRST_WITH_CTRL;
    let letters = activity.text.chars().filter_map(p8scii::from_char);
    let letters = letters.map(|letter| if letter.is_ascii_uppercase() { letter - b'A' + FIRST_GLYPH } else { letter });
    let controls = activity.presses.iter().filter(|press| !press.alt).filter_map(|press| match press.key {
        Key::Backspace => Some(8),
        Key::Tab => Some(b'\t'),
        Key::Enter | Key::NumPadEnter => Some(b'\r'),
        key if key <= Key::Z && press.ctrl && !is_shortcut(press) => Some(with_ctrl(key)),
        _ => None,
    });
    letters.chain(controls).chain(activity.pasted.as_ref().map(|_| with_ctrl(Key::V))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::input::{PadAxis, PadChange};

    fn holding(keys: &[Key]) -> Activity {
        Activity { held: keys.iter().copied().collect(), ..Activity::default() }
    }

    fn read(devices: &mut Devices, activity: Activity, audience: Audience) -> Reading {
        devices.read(activity, audience, &Settings::default(), &Setup::default())
    }

    #[test]
    fn the_letter_of_a_shortcut_is_not_a_button() {
        let mut devices = Devices::default();
        let press = KeyPress { key: Key::M, ctrl: true, shift: false, alt: false, repeat: false };
        let chord = Activity { presses: vec![press], ..holding(&[Key::LeftCtrl, Key::M]) };
        let reading = read(&mut devices, chord, Audience::Cart);
        assert_eq!((reading.shortcuts, reading.input.buttons[0]), (vec![Shortcut::Mute], 0));
        let later = [&[Key::M][..], &[], &[Key::M]].map(|keys| read(&mut devices, holding(keys), Audience::Cart));
        assert_eq!(later.map(|reading| reading.input.buttons[0]), [0, 0, 32]);
    }

    #[test]
    fn the_press_that_closes_a_menu_does_not_reach_the_game() {
        let mut devices = Devices::default();
        assert_eq!(read(&mut devices, holding(&[Key::X]), Audience::Menu).pressed, 32);
        assert_eq!(read(&mut devices, holding(&[Key::X, Key::Left]), Audience::Cart).input.buttons[0], 1);
    }

    #[test]
    fn backspace_is_left_to_a_cart_that_reads_the_keyboard() {
        let rewinds = |key, audience| read(&mut Devices::default(), holding(&[key]), audience).rewinds;
        let devkit = Audience::Devkit { is_locked: false };
        assert!(
            rewinds(Key::Backspace, Audience::Cart) && rewinds(Key::F10, devkit) && !rewinds(Key::Backspace, devkit)
        );
    }

    #[test]
    fn a_stick_is_the_mouse() {
        let changes = [PadChange::Axis(PadAxis::RightX, 1.0), PadChange::Button(PadButton::RightShoulder, true)];
        let push = || Activity { pads: changes.map(|change| (0, change)).into(), ..Activity::default() };
        let mut devices = Devices::default();
        let inputs = [(); 60].map(|()| read(&mut devices, push(), Audience::Devkit { is_locked: false }).input);
        assert_eq!((inputs[3].mouse.x, inputs[59].mouse.x, inputs[59].mouse.buttons), (10, 127, 1));
        assert_eq!(read(&mut devices, push(), Audience::Devkit { is_locked: true }).input.motion, (14, 0));
    }
}
