//! The page on which a state is saved or loaded: a picture of each slot, over a large one of the chosen.

use crate::console::Console;
use crate::machine::video::{Picture, draw_text};
use crate::player::Source;
use crate::player::input::{MouseButton, Reading};
use crate::player::screens::paint::{self, BLACK, LILAC, NAVY, WHITE, YELLOW};
use crate::player::screens::presses::{self, CONFIRM, DOWN, LEFT, RIGHT, UP};
use crate::player::slots::{COUNT, Slot};
use crate::spec::area::SIDE;

const CELL: i32 = SIDE / COUNT as i32;
const THUMBNAIL: i32 = CELL - 4;
const BACK_TOP: i32 = SIDE - 9;
const STRIP_TOP: i32 = BACK_TOP - CELL - 1;

pub struct SlotsMenu {
    pub saves: bool,
    pictures: [Option<Box<Picture>>; COUNT],
    chosen: usize,
    is_on_back: bool,
}

/// What the person does with the page.
pub enum Pick {
    Slot(usize),
    Back,
}

impl SlotsMenu {
    pub fn open(saves: bool, chosen: usize, source: &mut dyn Source, console: &Console) -> Self {
        let pictures = std::array::from_fn(|index| Slot::Numbered(index).picture(source, console));
        Self { saves, pictures, chosen, is_on_back: false }
    }

    pub fn work(&mut self, reading: &Reading) -> Option<Pick> {
        let mut confirms = reading.pressed & CONFIRM != 0;
        self.is_on_back ^= reading.pressed & (UP | DOWN) != 0;
        if reading.pressed & (LEFT | RIGHT) != 0 && !std::mem::take(&mut self.is_on_back) {
            self.chosen = presses::cycled(self.chosen, COUNT, reading.pressed);
        }
        if let Some((x @ 0..SIDE, y @ STRIP_TOP..SIDE)) = reading.pointed {
            self.is_on_back = y >= BACK_TOP;
            self.chosen = if self.is_on_back { self.chosen } else { (x / CELL) as usize };
            confirms |= reading.clicked & MouseButton::Left as u8 != 0;
        }
        if reading.goes_back() || (confirms && self.is_on_back) {
            return Some(Pick::Back);
        }
        (confirms && (self.saves || self.pictures[self.chosen].is_some())).then_some(Pick::Slot(self.chosen))
    }

    pub fn draw(&self, picture: &mut Picture) {
        let shown = self.pictures[self.chosen].as_ref().filter(|_| !self.is_on_back);
        shown.inspect(|shown| *picture = ***shown);
        let heading = match (self.saves, shown) {
            _ if self.is_on_back => "back to the menu".to_owned(),
            (true, Some(_)) => format!("save over slot {}", self.chosen + 1),
            (true, None) => format!("save in slot {}", self.chosen + 1),
            (false, Some(_)) => format!("load slot {}", self.chosen + 1),
            (false, None) => format!("slot {} is empty", self.chosen + 1),
        };
        paint::bar(picture, 0, heading.as_bytes(), WHITE, NAVY);
        paint::fill(picture, (0, STRIP_TOP), (SIDE, SIDE), BLACK);
        for (index, slot) in self.pictures.iter().enumerate() {
            let (left, top) = (index as i32 * CELL + 2, STRIP_TOP + 3);
            let frame = if index == self.chosen && !self.is_on_back { YELLOW } else { NAVY };
            paint::fill(picture, (left - 1, top - 1), (THUMBNAIL + 2, THUMBNAIL + 2), frame);
            for (x, y) in (0..THUMBNAIL).flat_map(|y| (0..THUMBNAIL).map(move |x| (x, y))) {
                picture[((top + y) * SIDE + left + x) as usize] =
                    slot.as_ref().map_or(BLACK, |slot| shrunk(slot, x, y));
            }
            paint::fill(picture, (left, top), (5, 7), BLACK);
            draw_text(picture, &[b'1' + index as u8], left + 1, top + 1, WHITE);
        }
        draw_text(picture, b"back", SIDE / 2 - 8, BACK_TOP + 2, if self.is_on_back { YELLOW } else { LILAC });
    }
}

/// The commonest colour in the part of a picture that one pixel of its thumbnail stands for.
fn shrunk(picture: &Picture, x: i32, y: i32) -> u8 {
    let span = |at: i32| at * SIDE / THUMBNAIL..(at + 1) * SIDE / THUMBNAIL;
    let mut counts = [0; 32];
    for index in span(y).flat_map(|row| span(x).map(move |column| row * SIDE + column)) {
        counts[usize::from(picture[index as usize]) % 32] += 1;
    }
    (0..32).max_by_key(|&colour| counts[usize::from(colour)]).unwrap_or(BLACK)
}
