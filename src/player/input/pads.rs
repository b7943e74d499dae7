//! Gamepads, which may come and go. Each takes the first free player.

use crate::machine::controls::PLAYERS;
use crate::player::screens::presses::{DOWN, LEFT, O, PAUSE, RIGHT, UP, X};

/// How far a stick must lean to count as a direction.
const LEAN: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadChange {
    Connected,
    Disconnected,
    Button(PadButton, bool),
    /// From -1, which is left or up, to 1.
    Axis(PadAxis, f32),
}

/// The four face buttons go by their places, since makers disagree on their letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    Left,
    Right,
    Up,
    Down,
    South,
    East,
    West,
    North,
    Start,
    Select,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}

#[derive(Default)]
struct Pad {
    id: usize,
    down: Vec<PadButton>,
    stick: u8,
    tapped: u8,
}

#[derive(Default)]
pub struct Seats([Option<Pad>; PLAYERS]);

impl Seats {
    pub fn apply(&mut self, id: usize, change: PadChange) {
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
            PadChange::Axis(PadAxis::LeftX, value) => lean(value, LEFT, RIGHT),
            PadChange::Axis(PadAxis::LeftY, value) => lean(value, UP, DOWN),
            PadChange::Button(button, true) => {
                if !pad.down.contains(&button) {
                    pad.down.push(button);
                    pad.tapped |= bit(button);
                }
            }
            PadChange::Button(button, false) => pad.down.retain(|&other| other != button),
            PadChange::Disconnected => self.0[seat] = None,
            PadChange::Connected | PadChange::Axis(..) => {}
        }
    }

    /// Each player's buttons, with any that were tapped since the last call.
    pub fn take_buttons(&mut self) -> [u8; PLAYERS] {
        let take = |pad: &mut Pad| {
            pad.down.iter().fold(pad.stick | std::mem::take(&mut pad.tapped), |bits, &it| bits | bit(it))
        };
        self.0.each_mut().map(|seat| seat.as_mut().map_or(0, take))
    }
}

/// Opposite face buttons are alike, so that both of the usual grips reach O and X.
fn bit(button: PadButton) -> u8 {
    match button {
        PadButton::Left => LEFT,
        PadButton::Right => RIGHT,
        PadButton::Up => UP,
        PadButton::Down => DOWN,
        PadButton::South | PadButton::North => O,
        PadButton::East | PadButton::West => X,
        PadButton::Start => PAUSE,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_keeps_its_player_while_others_come_and_go() {
        let mut seats = Seats::default();
        seats.apply(7, PadChange::Button(PadButton::East, true));
        seats.apply(3, PadChange::Button(PadButton::South, true));
        assert_eq!(seats.take_buttons()[..2], [32, 16]);
        seats.apply(7, PadChange::Disconnected);
        assert_eq!(seats.take_buttons()[..2], [0, 16]);
        seats.apply(9, PadChange::Button(PadButton::Start, true));
        assert_eq!(seats.take_buttons()[..2], [64, 16]);
    }

    #[test]
    fn a_tap_counts_once_and_a_stick_has_a_dead_zone() {
        let mut seats = Seats::default();
        seats.apply(0, PadChange::Button(PadButton::South, true));
        seats.apply(0, PadChange::Button(PadButton::South, false));
        seats.apply(0, PadChange::Axis(PadAxis::LeftX, -0.2));
        seats.apply(0, PadChange::Axis(PadAxis::LeftY, -0.9));
        assert_eq!([seats.take_buttons()[0], seats.take_buttons()[0]], [16 | 4, 4]);
    }
}
