//! Gamepads, which may come and go. Each takes the first free player.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::machine::controls::PLAYERS;
use crate::player::screens::presses::{DOWN, LEFT, RIGHT, UP};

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

impl PadButton {
    #[rustfmt::skip]
    pub const ALL: [Self; 16] = [
        Self::Left, Self::Right, Self::Up, Self::Down, Self::South, Self::East, Self::West, Self::North,
        Self::Start, Self::Select, Self::LeftShoulder, Self::RightShoulder, Self::LeftTrigger, Self::RightTrigger,
        Self::LeftStick, Self::RightStick,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    Left,
    Right,
}

/// One pad, in one frame.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Pad {
    id: usize,
    /// A bit for each button: those that are down, and those that went down in this frame.
    down: u16,
    tapped: u16,
    axes: [f32; 4],
    /// The directions in which the left stick has leant in this frame.
    leant: u8,
}

impl Pad {
    pub fn holds(&self, button: PadButton) -> bool {
        (self.down | self.tapped) >> button as u16 & 1 == 1
    }

    pub fn holds_any(&self) -> bool {
        self.down | self.tapped != 0
    }

    pub fn new_presses(&self) -> impl Iterator<Item = PadButton> {
        PadButton::ALL.into_iter().filter(|&button| self.tapped >> button as u16 & 1 == 1)
    }

    pub fn stick(&self, stick: Stick) -> (f32, f32) {
        (self.axes[2 * stick as usize], self.axes[2 * stick as usize + 1])
    }

    /// The left stick as the console's four directions.
    pub fn directions(&self) -> u8 {
        let (x, y) = self.stick(Stick::Left);
        let ways = [(-x, LEFT), (x, RIGHT), (-y, UP), (y, DOWN)];
        ways.into_iter().filter(|&(lean, _)| lean > LEAN).fold(self.leant, |bits, (_, way)| bits | way)
    }
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Seats([Option<Pad>; PLAYERS]);

impl Seats {
    pub fn apply(&mut self, id: usize, change: PadChange) {
        let own = self.0.iter().position(|seat| seat.is_some_and(|pad| pad.id == id));
        let Some(seat) = own.or_else(|| self.0.iter().position(Option::is_none)) else { return };
        let pad = self.0[seat].get_or_insert(Pad { id, ..Pad::default() });
        match change {
            PadChange::Axis(axis, value) => {
                let before = pad.directions();
                pad.axes[axis as usize] = if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) };
                pad.leant |= pad.directions() & !before;
            }
            PadChange::Button(button, true) => {
                pad.tapped |= 1 << button as u16 & !pad.down;
                pad.down |= 1 << button as u16;
            }
            PadChange::Button(button, false) => pad.down &= !(1 << button as u16),
            PadChange::Disconnected => self.0[seat] = None,
            PadChange::Connected => {}
        }
    }

    /// Each player's pad, with whatever was tapped since the last call. An empty seat has a pad at rest.
    pub fn take(&mut self) -> [Pad; PLAYERS] {
        let take = |pad: &mut Pad| std::mem::replace(pad, Pad { tapped: 0, leant: 0, ..*pad });
        self.0.each_mut().map(|seat| seat.as_mut().map(take).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::PadButton::{East, South, Start};
    use super::*;

    #[test]
    fn a_pad_keeps_its_player_while_others_come_and_go() {
        let mut seats = Seats::default();
        let held = |seats: &mut Seats| seats.take().map(|pad| PadButton::ALL.into_iter().find(|&it| pad.holds(it)));
        seats.apply(7, PadChange::Button(East, true));
        seats.apply(3, PadChange::Button(South, true));
        assert_eq!(held(&mut seats)[..2], [Some(East), Some(South)]);
        seats.apply(7, PadChange::Disconnected);
        assert_eq!(held(&mut seats)[..2], [None, Some(South)]);
        seats.apply(9, PadChange::Button(Start, true));
        assert_eq!(held(&mut seats)[..2], [Some(Start), Some(South)]);
    }

    #[test]
    fn a_tap_counts_once_and_a_stick_has_a_dead_zone() {
        let mut seats = Seats::default();
        seats.apply(0, PadChange::Button(South, true));
        seats.apply(0, PadChange::Button(South, false));
        seats.apply(0, PadChange::Axis(PadAxis::LeftX, -0.2));
        seats.apply(0, PadChange::Axis(PadAxis::LeftY, -0.9));
        let frames = [seats.take()[0], seats.take()[0]].map(|pad| (pad.holds(South), pad.directions()));
        assert_eq!(frames, [(true, UP), (false, UP)]);
    }
}
