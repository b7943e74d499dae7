//! The text cursor.

use crate::machine::video::Point;
use crate::machine::video::registers::{CURSOR, HOME_X};
use crate::spec::memory::Ram;

/// The cursor can be anywhere, but its registers show one byte of each number. This keeps the rest, for as long as
/// the cart does not poke them. [text/cursor]
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    position: Point,
    home_x: i32,
}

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
        self.set(ram, position, position.x);
    }

    pub(super) fn set(&mut self, ram: &mut Ram, position: Point, home_x: i32) {
        let short = |coordinate: i32| i32::from(coordinate as i16);
        *self = Self { position: Point::new(short(position.x), short(position.y)), home_x: short(home_x) };
        (ram[CURSOR], ram[CURSOR + 1], ram[HOME_X]) = (position.x as u8, position.y as u8, home_x as u8);
    }
}

fn widen(register: u8, whole: i32) -> i32 {
    if whole as u8 == register { whole } else { register.into() }
}
