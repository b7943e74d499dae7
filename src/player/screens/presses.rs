//! Held buttons as the presses that a menu wants.

use borsh::{BorshDeserialize, BorshSerialize};

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 1 << 1;
pub const UP: u8 = 1 << 2;
pub const DOWN: u8 = 1 << 3;
pub const O: u8 = 1 << 4;
pub const X: u8 = 1 << 5;
pub const PAUSE: u8 = 1 << 6;
pub const CONFIRM: u8 = O | X | PAUSE;
const DIRECTIONS: u8 = LEFT | RIGHT | UP | DOWN;

/// In sixtieths of a second.
const REPEAT_DELAY: u32 = 18;
const REPEAT_INTERVAL: u32 = 4;

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Presses {
    held: u8,
    unchanged_for: u32,
}

impl Presses {
    /// Takes a frame's buttons, and gives those that are new, and directions that repeat.
    pub fn update(&mut self, held: u8) -> u8 {
        self.unchanged_for = if held == self.held { self.unchanged_for.wrapping_add(1) } else { 0 };
        let repeats = self.unchanged_for >= REPEAT_DELAY && self.unchanged_for.is_multiple_of(REPEAT_INTERVAL);
        let before = std::mem::replace(&mut self.held, held);
        held & if repeats { DIRECTIONS } else { !before }
    }
}

/// Where up and down lead from `row` in a list of `count`, which wraps round.
pub fn moved(row: usize, count: usize, pressed: u8) -> usize {
    (row + count + usize::from(pressed & DOWN != 0)).saturating_sub(usize::from(pressed & UP != 0)) % count.max(1)
}

/// The value before `index` for left, and the one after it for any other press.
pub fn cycled(index: usize, count: usize, pressed: u8) -> usize {
    (index + if pressed & LEFT == 0 { 1 } else { count - 1 }) % count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_directions_repeat() {
        let mut presses = Presses::default();
        let pressed: Vec<_> = (0..25).map(|frame| (frame, presses.update(DOWN | X))).filter(|it| it.1 != 0).collect();
        assert_eq!(pressed, [(0, DOWN | X), (20, DOWN), (24, DOWN)]);
    }
}
