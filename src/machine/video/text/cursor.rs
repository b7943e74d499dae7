//! The text cursor.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::machine::video::Point;
use crate::machine::video::registers::{CURSOR, HOME_X};
use crate::spec::memory::Ram;
use crate::spec::stored::possible;

/// The cursor can be anywhere, but its registers show one byte of each number. This keeps the rest, for as long as
/// the cart does not poke them. [text/cursor]
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Cursor {
    position: Point,
    home_x: i32,
}

possible!(Cursor { position, home_x: -(1 << 15)..1 << 15 });

impl Cursor {
    pub fn position(&self, ram: &Ram) -> Point {
        Point::new(widen(ram[CURSOR], self.position.x), widen(ram[CURSOR + 1], self.position.y))
    }

    /// The column where new lines start.
    pub fn home_x(&self, ram: &Ram) -> i32 {
        widen(ram[HOME_X], self.home_x)
    }

    /// Moves the cursor and its home.
    pub fn jump(&mut self, ram: &mut Ram, position: Point) {
        self.set(ram, position);
        (self.home_x, ram[HOME_X]) = (self.position.x, position.x as u8);
    }

    pub(super) fn set(&mut self, ram: &mut Ram, position: Point) {
        self.position = position.wrapped();
        (ram[CURSOR], ram[CURSOR + 1]) = (position.x as u8, position.y as u8);
    }
}

fn widen(register: u8, whole: i32) -> i32 {
    if whole as u8 == register { whole } else { register.into() }
}
