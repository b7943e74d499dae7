//! The shelf: the chosen cart's label, over a few rows of the list.

use std::ops::Range;

use super::paint::{self, BLACK, GREY, LILAC, NAVY, RED, ROW, WHITE};
use super::presses::{self, LEFT, RIGHT};
use crate::cart::Label;
use crate::machine::video::{Picture, draw_text};
use crate::spec::area::SIDE;

const ROWS: usize = 5;
const LIST_TOP: i32 = SIDE - ROWS as i32 * ROW - 3;

/// How one cart or folder looks on the shelf. Text is P8SCII.
#[derive(Default)]
pub struct Cover {
    pub title: Vec<u8>,
    pub byline: Vec<u8>,
    pub label: Option<Label>,
    pub is_broken: bool,
}

/// A place in a list.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub chosen: usize,
    pub count: usize,
}

impl Cursor {
    /// Left and right leap, far enough to cross any list in a few seconds.
    pub fn press(&mut self, pressed: u8) {
        let leap = |button| if pressed & button != 0 { (self.count / 50).max(ROWS) } else { 0 };
        let leapt = (self.chosen + leap(RIGHT)).saturating_sub(leap(LEFT)).min(self.count.saturating_sub(1));
        self.chosen = presses::moved(leapt, self.count, pressed);
    }

    pub fn visible(self) -> Range<usize> {
        let first = self.chosen.saturating_sub(ROWS / 2).min(self.count.saturating_sub(ROWS));
        first..self.count.min(first + ROWS)
    }
}

/// `covers` are those of [`Cursor::visible`].
pub fn draw(picture: &mut Picture, cursor: Cursor, covers: &[&Cover]) {
    let chosen_row = cursor.chosen - cursor.visible().start;
    let Some(chosen) = covers.get(chosen_row) else { return };
    match &chosen.label {
        Some(label) => *picture = *label.0,
        None => draw_plain_label(picture, &chosen.title),
    }

    let position = format!("{}/{}", cursor.chosen + 1, cursor.count).into_bytes();
    let position_left = SIDE - 3 - paint::width(&position);
    paint::bar(picture, LIST_TOP - 9, &paint::fitted(&chosen.byline, position_left - 8), GREY, NAVY);
    draw_text(picture, &position, position_left, LIST_TOP - 7, LILAC);

    paint::fill(picture, (0, LIST_TOP), (SIDE, SIDE), BLACK);
    for ((row, cover), y) in covers.iter().enumerate().zip((LIST_TOP + 3..).step_by(ROW as usize)) {
        let (ink, paper) = match (row == chosen_row, cover.is_broken) {
            (true, is_broken) => (BLACK, if is_broken { RED } else { WHITE }),
            (false, is_broken) => (if is_broken { RED } else { GREY }, BLACK),
        };
        paint::fill(picture, (2, y - 1), (SIDE - 4, 7), paper);
        draw_text(picture, &paint::fitted(&cover.title, SIDE - 8), 4, y, ink);
    }
}

fn draw_plain_label(picture: &mut Picture, title: &[u8]) {
    const MIDNIGHT: u8 = 17;
    for (index, colour) in (0..).zip(picture.iter_mut()) {
        *colour = if (index % SIDE + index / SIDE) / 8 % 2 == 0 { MIDNIGHT } else { BLACK };
    }
    let title = paint::fitted(title, SIDE - 8);
    draw_text(picture, &title, (SIDE - paint::width(&title)) / 2, LIST_TOP / 2 - 7, WHITE);
}

#[cfg(test)]
mod tests {
    use super::presses::{DOWN, UP};
    use super::*;

    #[test]
    fn steps_wrap_and_leaps_stop_at_the_ends() {
        let mut cursor = Cursor { chosen: 0, count: 3000 };
        let places = [LEFT, RIGHT, UP, LEFT, UP, RIGHT, DOWN].map(|pressed| {
            cursor.press(pressed);
            assert!(cursor.visible().contains(&cursor.chosen));
            cursor.chosen
        });
        assert_eq!(places, [0, 60, 59, 0, 2999, 2999, 0]);
    }
}
