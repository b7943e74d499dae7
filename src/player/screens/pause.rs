//! The pause menu.

use super::paint::{self, GREY, LILAC, NAVY, ROW, WHITE};
use super::presses::{self, CONFIRM, LEFT, RIGHT};
use crate::machine::video::{Picture, draw_text};
use crate::spec::area::SIDE;

pub const VOLUME_STEPS: u8 = 8;
const MARGIN: i32 = 11;

/// A row of the menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Continue,
    /// One of the cart's own, from `menuitem`.
    Item {
        index: usize,
        label: Vec<u8>,
    },
    /// Out of [`VOLUME_STEPS`].
    Volume(u8),
    Reset,
    /// The way back to the cart that loaded this one.
    Breadcrumb(Vec<u8>),
    Shelf,
    Quit,
}

impl Entry {
    fn label(&self) -> Vec<u8> {
        let label = match self {
            Self::Continue => b"continue",
            Self::Item { label, .. } | Self::Breadcrumb(label) => &label[..],
            Self::Volume(_) => b"volume",
            Self::Reset => b"reset cart",
            Self::Shelf => b"back to shelf",
            Self::Quit => b"quit",
        };
        paint::fitted(label, SIDE - 2 * MARGIN - 6)
    }
}

#[derive(Default)]
pub struct PauseMenu {
    row: usize,
}

impl PauseMenu {
    /// Gives the entry that `pressed` is meant for, if any. The entries may change from one frame to the next.
    pub fn press<'a>(&mut self, entries: &'a [Entry], pressed: u8) -> Option<&'a Entry> {
        self.row = presses::moved(self.row.min(entries.len().checked_sub(1)?), entries.len(), pressed);
        let entry = &entries[self.row];
        let sideways = if matches!(entry, Entry::Item { .. } | Entry::Volume(_)) { LEFT | RIGHT } else { 0 };
        (pressed & (CONFIRM | sideways) != 0).then_some(entry)
    }

    pub fn draw(&self, picture: &mut Picture, entries: &[Entry]) {
        const POINTER: &[u8] = &[23];
        paint::dim(picture);
        let widest = entries.iter().map(|entry| paint::width(&entry.label())).fold(60, i32::max);
        let (left, top) = paint::panel(picture, (widest + MARGIN + 6, entries.len() as i32 * ROW + 9));
        for ((row, entry), y) in entries.iter().enumerate().zip((top + 6..).step_by(ROW as usize)) {
            let is_chosen = row == self.row;
            if is_chosen {
                draw_text(picture, POINTER, left + 5, y, WHITE);
            }
            draw_text(picture, &entry.label(), left + MARGIN, y, if is_chosen { WHITE } else { LILAC });
            if let Entry::Volume(volume) = *entry {
                for step in 0..VOLUME_STEPS {
                    let colour = if step < volume { GREY } else { NAVY };
                    paint::fill(picture, (left + MARGIN + 28 + 4 * i32::from(step), y), (3, 5), colour);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::presses::{DOWN, UP, X};
    use super::*;

    #[test]
    fn sideways_reaches_only_entries_that_take_it() {
        let (entries, mut menu) = ([Entry::Continue, Entry::Volume(3), Entry::Quit], PauseMenu::default());
        let chosen = [LEFT, DOWN, LEFT, UP, UP, RIGHT, X].map(|pressed| menu.press(&entries, pressed));
        assert_eq!(chosen, [None, None, Some(&entries[1]), None, None, None, Some(&entries[2])]);
        assert_eq!(menu.press(&entries[..1], X), Some(&Entry::Continue));
    }
}
