//! From the front end's pads, mouse and keyboard to the player's signals.

use std::ffi::{CStr, c_uint};

use bonk8::player::{Key, MouseButton, PadAxis, PadButton, PadChange, Player, Signal};

use crate::api::{self, device};
use crate::host::Host;

const PADS: usize = 8;
/// In the order of libretro's numbers, each with its name in the front end's menu if it has a use.
const BUTTONS: [(PadButton, Option<&CStr>); 14] = [
    (PadButton::South, Some(c"O")),
    (PadButton::West, Some(c"X (again)")),
    (PadButton::Select, None),
    (PadButton::Start, Some(c"Pause")),
    (PadButton::Up, Some(c"Up")),
    (PadButton::Down, Some(c"Down")),
    (PadButton::Left, Some(c"Left")),
    (PadButton::Right, Some(c"Right")),
    (PadButton::East, Some(c"X")),
    (PadButton::North, Some(c"O (again)")),
    (PadButton::LeftShoulder, None),
    (PadButton::RightShoulder, None),
    (PadButton::LeftTrigger, Some(c"Right click")),
    (PadButton::RightTrigger, Some(c"Left click")),
];
/// Each with its stick and its axis, as libretro numbers them.
const AXES: [(PadAxis, c_uint, c_uint); 4] =
    [(PadAxis::LeftX, 0, 0), (PadAxis::LeftY, 0, 1), (PadAxis::RightX, 1, 0), (PadAxis::RightY, 1, 1)];
const MOUSE_BUTTONS: [(MouseButton, c_uint); 3] =
    [(MouseButton::Left, 2), (MouseButton::Right, 3), (MouseButton::Middle, 6)];
const WHEEL: [c_uint; 2] = [4, 5];
const POINTER_PRESSED: c_uint = 2;
/// A mouse moves by the desktop's pixels, of which this many make one of the console's.
const MOUSE_STEPS: i32 = 4;

/// The keys that libretro does not number by their characters.
#[rustfmt::skip]
const SPECIAL_KEYS: [(c_uint, Key); 20] = [
    (8, Key::Backspace), (9, Key::Tab), (13, Key::Enter), (27, Key::Escape), (127, Key::Delete), (273, Key::Up),
    (274, Key::Down), (275, Key::Right), (276, Key::Left), (277, Key::Insert), (278, Key::Home), (279, Key::End),
    (280, Key::PageUp), (281, Key::PageDown), (303, Key::RightShift), (304, Key::LeftShift), (305, Key::RightCtrl),
    (306, Key::LeftCtrl), (307, Key::RightAlt), (308, Key::LeftAlt),
];

pub fn names() -> Vec<api::InputDescriptor> {
    let of_pad = |port| {
        let name = move |(id, (_, name)): (c_uint, (_, Option<&CStr>))| {
            Some(api::InputDescriptor { port, device: device::JOYPAD, index: 0, id, description: name?.as_ptr() })
        };
        (0..).zip(BUTTONS).filter_map(name)
    };
    (0..PADS as c_uint).flat_map(of_pad).collect()
}

/// What the player was last told of the mouse and the keyboard. A state holds it, as the player's own view is there too.
#[derive(Clone, Copy, Default)]
pub struct Desk {
    /// In steps of the mouse.
    pointer: [i16; 2],
    clicks: u8,
    /// A bit for each of [`keys`].
    keys: u128,
}

fn keys() -> impl Iterator<Item = (c_uint, Key)> {
    let printed = (' '..='~').filter(|character| !character.is_ascii_uppercase());
    printed.filter_map(|character| Some((character.into(), Key::from_character(character)?))).chain(SPECIAL_KEYS)
}

impl Desk {
    pub const SIZE: usize = 21;

    pub fn to_bytes(self) -> Vec<u8> {
        [self.pointer.map(i16::to_le_bytes).as_flattened(), &[self.clicks], &self.keys.to_le_bytes()].concat()
    }

    pub fn from_bytes(&[x0, x1, y0, y1, clicks, ref keys @ ..]: &[u8; Self::SIZE]) -> Self {
        Self { pointer: [[x0, x1], [y0, y1]].map(i16::from_le_bytes), clicks, keys: u128::from_le_bytes(*keys) }
    }

    /// The front end makes a pad of the keyboard, so the keys themselves go only to a cart that asks for them.
    pub fn read(&mut self, host: Host, player: &mut Player, typed: Vec<char>) {
        let is_wanted = player.reads_devkit();
        if is_wanted || self.keys != 0 {
            self.read_keys(host, player, is_wanted);
        }
        typed.into_iter().filter(|_| is_wanted).for_each(|character| player.send(Signal::Text(character)));
        if is_wanted || self.clicks != 0 {
            self.read_mouse(host, player);
        }
    }

    fn read_keys(&mut self, host: Host, player: &mut Player, is_wanted: bool) {
        for (bit, (id, key)) in keys().enumerate() {
            let is_down = is_wanted && host.input(0, device::KEYBOARD, 0, id) != 0;
            if is_down != (self.keys >> bit & 1 != 0) {
                self.keys ^= 1 << bit;
                player.send(Signal::key(key, is_down));
            }
        }
    }

    fn read_mouse(&mut self, host: Host, player: &mut Player) {
        let mouse = |id| i32::from(host.input(0, device::MOUSE, 0, id));
        // RetroArch reports the mouse's left button as a touch too, at the place of the system's own pointer.
        let is_touched = host.input(0, device::POINTER, 0, POINTER_PRESSED) != 0 && mouse(MOUSE_BUTTONS[0].1) == 0;
        let last = 128 * MOUSE_STEPS - 1;
        let place = [0, 1].map(|axis| match is_touched {
            true => (i32::from(host.input(0, device::POINTER, 0, axis)) + 0x8000) * last / 0xffff,
            false => (i32::from(self.pointer[axis as usize]) + mouse(axis)).clamp(0, last),
        });
        if player.locks_pointer() {
            player.send(Signal::PointerBy(mouse(0), mouse(1)));
        } else if place != self.pointer.map(i32::from) {
            self.pointer = place.map(|steps| steps as i16);
            player.send(Signal::PointerAt(place[0] / MOUSE_STEPS, place[1] / MOUSE_STEPS));
        }
        for (button, id) in MOUSE_BUTTONS {
            let is_down = mouse(id) != 0 || is_touched && button == MouseButton::Left;
            if is_down != (self.clicks & button as u8 != 0) {
                self.clicks ^= button as u8;
                player.send(Signal::Click(button, is_down));
            }
        }
        player.send(Signal::Wheel(mouse(WHEEL[0]) - mouse(WHEEL[1])));
    }
}

/// Each pad's buttons and axes, as the player last heard of them. A loaded state brings its own, so this must then start anew.
#[derive(Default)]
pub struct Pads([Option<(i16, [i16; AXES.len()])>; PADS]);

impl Pads {
    /// Tells the player how each pad stands that has changed.
    pub fn read(&mut self, host: Host, player: &mut Player, come_whole: bool) {
        for (pad, told) in self.0.iter_mut().enumerate() {
            let button = |id| host.input(pad, device::JOYPAD, 0, id);
            let one_by_one = || (0..BUTTONS.len() as c_uint).map(|id| i16::from(button(id) != 0) << id).sum();
            let held: i16 = if come_whole { button(api::JOYPAD_MASK) } else { one_by_one() };
            let leans = AXES.map(|(_, stick, id)| host.input(pad, device::ANALOG, stick, id));
            if told.replace((held, leans)) == Some((held, leans)) {
                continue;
            }
            for (id, (button, _)) in BUTTONS.into_iter().enumerate() {
                player.send(Signal::Pad(pad, PadChange::Button(button, held >> id & 1 != 0)));
            }
            for ((axis, ..), lean) in AXES.into_iter().zip(leans) {
                player.send(Signal::Pad(pad, PadChange::Axis(axis, f32::from(lean) / 32768.0)));
            }
        }
    }
}
