//! Buttons, the mouse and the keyboard.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::spec::memory::{BUTTONS, DEVKIT, REPEAT_DELAY, REPEAT_INTERVAL, Ram};
use crate::spec::stored::{Possible, stored_apart};

pub const PLAYERS: usize = 8;
/// Characters that wait for `stat(31)`. More are dropped.
const TYPING_LIMIT: usize = 256;

/// What the person is doing during one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// For each player, a bit for each held button: left, right, up, down, O, X and pause.
    pub buttons: [u8; PLAYERS],
    pub mouse: Mouse,
    /// The held keys, by their USB scancodes, which is what `stat(28,key)` asks for.
    pub keys: Vec<u8>,
    /// What was typed since the last step, in P8SCII.
    pub typed: Vec<u8>,
    /// How far a locked pointer has moved since the last step, in the desktop's pixels.
    pub motion: (i16, i16),
    /// The game is being advanced one frame at a time, which `stat(110)` tells it.
    pub is_stepping: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mouse {
    /// In the console's pixels.
    pub x: i16,
    pub y: i16,
    /// 1 is the left button, 2 the right and 4 the middle.
    pub buttons: u8,
    /// Notches turned since the last step, upwards.
    pub wheel: i8,
}

stored_apart!(mod stored_input for Input { buttons, mouse in stored_mouse, keys, typed, motion, is_stepping });
stored_apart!(mod stored_mouse for Mouse { x, y, buttons, wheel });

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Controls {
    #[borsh(serialize_with = "stored_input::write", deserialize_with = "stored_input::read")]
    now: Input,
    /// The buttons that have been held since before the cart started.
    ignored: [u8; PLAYERS],
    /// Presses since the last poll, so that a tap between two polls counts.
    tapped: [u8; PLAYERS],
    shown: [u8; PLAYERS],
    clicked: u8,
    turned: i8,
    moved: (i16, i16),
    typed: VecDeque<u8>,
    /// The mouse as of the last poll, and how far it had moved.
    #[borsh(serialize_with = "stored_mouse::write", deserialize_with = "stored_mouse::read")]
    pub mouse: Mouse,
    pub mouse_movement: (i16, i16),
    held: [u8; PLAYERS],
    /// What `btnp` reports.
    pub pressed: [u8; PLAYERS],
    /// Polls until each held button repeats.
    countdowns: [[u16; 8]; PLAYERS],
}

impl Possible for Controls {
    fn is_possible(&self) -> bool {
        self.typed.len() <= TYPING_LIMIT
    }
}

impl Controls {
    /// A new cart does not see a held button until that is pressed again. [input/held_at_start]
    pub fn start(&mut self, ram: &mut Ram) {
        for player in 0..PLAYERS {
            self.ignored[player] |= std::mem::take(&mut self.now.buttons[player]);
        }
        [self.tapped, self.shown, self.held, self.pressed] = Default::default();
        ram[BUTTONS..][..PLAYERS].fill(0);
    }

    pub fn receive(&mut self, input: &Input) {
        for (player, buttons) in input.buttons.into_iter().enumerate() {
            self.ignored[player] &= buttons;
            let buttons = buttons & !self.ignored[player];
            self.tapped[player] |= buttons & !self.now.buttons[player];
            self.now.buttons[player] = buttons;
        }
        self.clicked |= input.mouse.buttons & !self.now.mouse.buttons;
        self.turned = self.turned.saturating_add(input.mouse.wheel);
        self.moved = (self.moved.0.saturating_add(input.motion.0), self.moved.1.saturating_add(input.motion.1));
        self.typed.extend(input.typed.iter().take(TYPING_LIMIT - self.typed.len()));
        self.now.mouse = input.mouse;
        self.now.is_stepping = input.is_stepping;
        self.now.keys.clone_from(&input.keys);
    }

    /// Puts the buttons in RAM and moves `btnp` on by a frame. [input/btnp_custom_delay, input/btnp_repeat_60]
    pub fn poll(&mut self, ram: &mut Ram, at_60_fps: bool) {
        self.poll_mouse();
        self.shown = [0; PLAYERS];
        if ram[DEVKIT] & 1 == 0 {
            self.typed.clear();
        }
        let polls = |frames: u8, default: u16| match frames {
            0 => default << u16::from(at_60_fps),
            _ => u16::from(frames) << u16::from(at_60_fps),
        };
        // A delay of 255 stops every countdown where it is, even one that is due. [input/btnp_stopped_repeat]
        let is_stopped = ram[REPEAT_DELAY] == 255;
        let delay = polls(ram[REPEAT_DELAY], 15);
        let interval = polls(ram[REPEAT_INTERVAL], 4);
        for player in 0..PLAYERS {
            let mut held = self.now.buttons[player] | std::mem::take(&mut self.tapped[player]);
            if player == 0 && ram[DEVKIT] & 3 == 3 {
                let clicks = self.mouse.buttons;
                held |= (clicks & 1) << 5 | (clicks & 2) << 3 | (clicks & 4) << 4;
            }
            let mut pressed = held & !self.held[player];
            for (button, countdown) in self.countdowns[player].iter_mut().enumerate().filter(|_| held != 0) {
                if pressed >> button & 1 != 0 {
                    *countdown = delay;
                } else if held >> button & 1 != 0 && *countdown == 1 {
                    pressed |= 1 << button;
                    *countdown = if is_stopped { 1 } else { interval };
                } else if !is_stopped {
                    *countdown = countdown.saturating_sub(1);
                }
            }
            (self.held[player], self.pressed[player], ram[BUTTONS + player]) = (held, pressed, held);
        }
    }

    /// Keeps `btn` a frame behind life while a frame of the main loop goes on and on. [input/flip_in_update]
    /// A tap that one flip has shown is not kept past the next.
    pub fn refresh(&mut self, ram: &mut Ram, flipped: bool) {
        for player in 0..PLAYERS {
            if flipped {
                self.tapped[player] &= !self.shown[player];
                self.shown[player] = self.tapped[player];
            }
            ram[BUTTONS + player] = self.now.buttons[player] | self.tapped[player];
        }
    }

    fn poll_mouse(&mut self) {
        let now = self.now.mouse;
        // A locked pointer keeps its place, and one that cannot be locked tells how its place has changed.
        let (x, y) = std::mem::take(&mut self.moved);
        self.mouse_movement =
            (x.wrapping_add(now.x.wrapping_sub(self.mouse.x)), y.wrapping_add(now.y.wrapping_sub(self.mouse.y)));
        let (clicked, wheel) = (std::mem::take(&mut self.clicked), std::mem::take(&mut self.turned));
        self.mouse = Mouse { buttons: now.buttons | clicked, wheel, ..now };
    }

    pub fn is_key_held(&self, scancode: i32) -> bool {
        self.now.keys.iter().any(|&key| i32::from(key) == scancode)
    }

    pub fn is_stepping(&self) -> bool {
        self.now.is_stepping
    }

    pub fn has_typing(&self) -> bool {
        !self.typed.is_empty()
    }

    pub fn take_typed(&mut self) -> Option<u8> {
        self.typed.pop_front()
    }
}
