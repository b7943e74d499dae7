//! The page on which a state is saved or loaded: a picture of each slot, over a large one of the chosen.

use crate::machine::video::Picture;
use crate::player::input::{MouseButton, Reading};
use crate::player::screens::canvas::Canvas;
use crate::player::screens::colours::{BLACK, LILAC, NAVY, WHITE, YELLOW};
use crate::player::screens::presses::{self, CONFIRM, DOWN, LEFT, RIGHT, UP};
use crate::player::screens::view::{MenuView, RowKind, RowView};
use crate::saves::{GameSaves, SLOTS, Slot, SlotView};
use crate::spec::area::{Area, Point, SIDE};

const CELL: i32 = SIDE / SLOTS as i32;
const THUMBNAIL: i32 = CELL - 4;
const BACK_TOP: i32 = SIDE - 9;
const STRIP_TOP: i32 = BACK_TOP - CELL - 1;

pub struct SlotsMenu {
    pub saves: bool,
    views: [Option<SlotView>; SLOTS],
    chosen: usize,
    is_on_back: bool,
}

/// What the person does with the page.
pub enum Pick {
    Slot(usize),
    Back,
}

impl SlotsMenu {
    pub fn open(saves: bool, chosen: usize, game: &GameSaves) -> Self {
        let views = std::array::from_fn(|index| game.view(Slot::Numbered(index)));
        Self { saves, views, chosen, is_on_back: false }
    }

    pub fn work(&mut self, reading: &Reading) -> Option<Pick> {
        let mut confirms = reading.pressed & CONFIRM != 0;
        self.is_on_back ^= reading.pressed & (UP | DOWN) != 0;
        if reading.pressed & (LEFT | RIGHT) != 0 && !std::mem::take(&mut self.is_on_back) {
            self.chosen = presses::cycled(self.chosen, SLOTS, reading.pressed);
        }
        if let Some((x @ 0..SIDE, y @ STRIP_TOP..SIDE)) = reading.pointed {
            self.is_on_back = y >= BACK_TOP;
            self.chosen = if self.is_on_back { self.chosen } else { (x / CELL) as usize };
            confirms |= reading.clicked & MouseButton::Left as u8 != 0;
        }
        if let Some((row, action)) = reading.activity.row {
            self.is_on_back = row >= SLOTS;
            self.chosen = row.min(SLOTS - 1);
            confirms |= action.button() & CONFIRM != 0;
        }
        if reading.goes_back() || (confirms && self.is_on_back) {
            return Some(Pick::Back);
        }
        (confirms && (self.saves || self.views[self.chosen].is_some())).then_some(Pick::Slot(self.chosen))
    }

    pub fn view(&self) -> MenuView {
        let row = |(index, slot): (usize, &Option<SlotView>)| {
            let value =
                slot.as_ref().map_or("empty", |view| if view.is_of_other_version { "earlier version" } else { "" });
            let row = RowView::new(RowKind::Button, &format!("slot {}", index + 1), value);
            RowView { picture: Some(slot.as_ref().map_or(Box::new([BLACK; _]), |view| view.picture.clone())), ..row }
        };
        MenuView {
            heading: if self.saves { "save state" } else { "load state" }.to_owned(),
            rows: self.views.iter().enumerate().map(row).chain([RowView::new(RowKind::Button, "back", "")]).collect(),
            chosen: if self.is_on_back { SLOTS } else { self.chosen },
            ..MenuView::default()
        }
    }

    pub fn draw(&self, picture: &mut Picture) {
        let shown = self.views[self.chosen].as_ref().filter(|_| !self.is_on_back);
        if let Some(shown) = shown {
            *picture = *shown.picture;
        }
        let mut canvas = Canvas::screen(picture);
        let heading = match (self.saves, shown) {
            _ if self.is_on_back => "back to the menu".to_owned(),
            (false, Some(view)) if view.is_of_other_version => {
                format!("load slot {}: earlier version", self.chosen + 1)
            }
            (true, Some(_)) => format!("save over slot {}", self.chosen + 1),
            (true, None) => format!("save in slot {}", self.chosen + 1),
            (false, Some(_)) => format!("load slot {}", self.chosen + 1),
            (false, None) => format!("slot {} is empty", self.chosen + 1),
        };
        canvas.bar(0, heading.as_bytes(), WHITE, NAVY);
        canvas.fill(Area::sized(Point::new(0, STRIP_TOP), SIDE, SIDE), BLACK);
        for (index, slot) in self.views.iter().enumerate() {
            let place = Area::sized(Point::new(index as i32 * CELL + 2, STRIP_TOP + 3), THUMBNAIL, THUMBNAIL);
            let frame = if index == self.chosen && !self.is_on_back { YELLOW } else { NAVY };
            canvas.fill(place.grown(1, 1), frame);
            canvas.paint(place, |point| {
                Some(slot.as_ref().map_or(BLACK, |slot| shrunk(&slot.picture, point - place.corner())))
            });
            canvas.fill(Area::sized(place.corner(), 5, 7), BLACK);
            canvas.text(place.corner() + Point::new(1, 1), &[b'1' + index as u8], WHITE);
            if slot.as_ref().is_some_and(|view| view.is_of_other_version) {
                canvas.fill(Area::sized(Point::new(place.right - 13, place.bottom - 7), 13, 7), BLACK);
                canvas.text(Point::new(place.right - 12, place.bottom - 6), b"old", YELLOW);
            }
        }
        canvas.text(Point::new(SIDE / 2 - 8, BACK_TOP + 2), b"back", if self.is_on_back { YELLOW } else { LILAC });
    }
}

/// The commonest colour in the part of a picture that one pixel of its thumbnail stands for.
fn shrunk(picture: &Picture, Point { x, y }: Point) -> u8 {
    let span = |at: i32| at * SIDE / THUMBNAIL..(at + 1) * SIDE / THUMBNAIL;
    let mut counts = [0; 32];
    for index in span(y).flat_map(|row| span(x).map(move |column| row * SIDE + column)) {
        counts[usize::from(picture[index as usize]) % 32] += 1;
    }
    (0..32).max_by_key(|&colour| counts[usize::from(colour)]).unwrap_or(BLACK)
}
