//! Gamepads, which may come and go. Each takes the first free player.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::machine::controls::PLAYERS;
use crate::player::screens::presses::{DOWN, LEFT, O, PAUSE, RIGHT, UP, X};

/// How far a stick must lean to count as a direction.
const LEAN: f32 = 0.4;

pub struct Gamepads {
    /// A system with no way to read gamepads has only its keyboard.
    source: Option<Gilrs>,
    seats: Seats,
}

impl Gamepads {
    pub fn open() -> Self {
        let source = Gilrs::new().ok();
        let mut seats = Seats::default();
        source.iter().flat_map(Gilrs::gamepads).for_each(|(id, _)| seats.apply(id.into(), Change::Connected));
        Self { source, seats }
    }

    /// Each player's buttons, with any that were tapped since the last call.
    pub fn poll(&mut self) -> [u8; PLAYERS] {
        while let Some(event) = self.source.as_mut().and_then(Gilrs::next_event) {
            let change = match event.event {
                EventType::Connected => Change::Connected,
                EventType::Disconnected => Change::Disconnected,
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::AxisChanged(axis, value, _) => Change::Axis(axis, value),
                _ => continue,
            };
            self.seats.apply(event.id.into(), change);
        }
        self.seats.take_buttons()
    }
}

enum Change {
    Connected,
    Disconnected,
    Button(Button, bool),
    Axis(Axis, f32),
}

#[derive(Default)]
struct Pad {
    id: usize,
    down: Vec<Button>,
    stick: u8,
    tapped: u8,
}

#[derive(Default)]
struct Seats([Option<Pad>; PLAYERS]);

impl Seats {
    fn apply(&mut self, id: usize, change: Change) {
        let own = self.0.iter().position(|seat| seat.as_ref().is_some_and(|pad| pad.id == id));
        let Some(seat) = own.or_else(|| self.0.iter().position(Option::is_none)) else { return };
        let pad = self.0[seat].get_or_insert_with(|| Pad { id, ..Pad::default() });
        let mut lean = |value: f32, negative: u8, positive: u8| {
            let direction = if value < -LEAN {
                negative
            } else if value > LEAN {
                positive
            } else {
                0
            };
            pad.tapped |= direction & !pad.stick;
            pad.stick = pad.stick & !(negative | positive) | direction;
        };
        match change {
            Change::Axis(Axis::LeftStickX, value) => lean(value, LEFT, RIGHT),
            Change::Axis(Axis::LeftStickY, value) => lean(value, DOWN, UP),
            Change::Button(button, true) => {
                pad.down.push(button);
                pad.tapped |= bit(button);
            }
            Change::Button(button, false) => pad.down.retain(|&other| other != button),
            Change::Disconnected => self.0[seat] = None,
            Change::Connected | Change::Axis(..) => {}
        }
    }

    fn take_buttons(&mut self) -> [u8; PLAYERS] {
        let take = |pad: &mut Pad| {
            pad.down.iter().fold(pad.stick | std::mem::take(&mut pad.tapped), |bits, &it| bits | bit(it))
        };
        self.0.each_mut().map(|seat| seat.as_mut().map_or(0, take))
    }
}

/// Opposite face buttons are alike, so that both of the usual grips reach O and X.
fn bit(button: Button) -> u8 {
    match button {
        Button::DPadLeft => LEFT,
        Button::DPadRight => RIGHT,
        Button::DPadUp => UP,
        Button::DPadDown => DOWN,
        Button::South | Button::North => O,
        Button::East | Button::West => X,
        Button::Start => PAUSE,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_keeps_its_player_while_others_come_and_go() {
        let mut seats = Seats::default();
        seats.apply(7, Change::Button(Button::East, true));
        seats.apply(3, Change::Button(Button::South, true));
        assert_eq!(seats.take_buttons()[..2], [32, 16]);
        seats.apply(7, Change::Disconnected);
        assert_eq!(seats.take_buttons()[..2], [0, 16]);
        seats.apply(9, Change::Button(Button::Start, true));
        assert_eq!(seats.take_buttons()[..2], [64, 16]);
    }

    #[test]
    fn a_tap_counts_once_and_a_stick_has_a_dead_zone() {
        let mut seats = Seats::default();
        seats.apply(0, Change::Button(Button::South, true));
        seats.apply(0, Change::Button(Button::South, false));
        seats.apply(0, Change::Axis(Axis::LeftStickX, -0.2));
        seats.apply(0, Change::Axis(Axis::LeftStickY, 0.9));
        assert_eq!([seats.take_buttons()[0], seats.take_buttons()[0]], [16 | 4, 4]);
    }
}
