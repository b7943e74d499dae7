//! One line of text that a person types: at the prompt, in the shelf's search, or in the editor's dialog.

use super::canvas::Canvas;
use super::lettering::{self, TEXT_HEIGHT, lettered};
use crate::player::input::Key;
use crate::spec::area::{Area, Point};

/// `LONGEST` is in bytes.
#[derive(Default)]
pub struct LineEditor<const LONGEST: usize> {
    text: String,
    /// The bytes of `text` that are before the cursor.
    cursor: usize,
}

impl<const LONGEST: usize> LineEditor<LONGEST> {
    /// A line with the cursor at its end.
    pub fn holding(text: &str) -> Self {
        let mut line = Self::default();
        line.insert(text);
        line
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Puts as much as fits at the cursor. The line breaks and tabs of pasted text become spaces.
    pub fn insert(&mut self, text: &str) {
        let text = text.replace(char::is_control, " ");
        let fitting = &text[..text.floor_char_boundary(LONGEST - self.text.len())];
        self.text.insert_str(self.cursor, fitting);
        self.cursor += fitting.len();
    }

    /// Acts on the keys that erase or move the cursor, and on no others.
    pub fn press(&mut self, key: Key) {
        let previous = self.text.floor_char_boundary(self.cursor.saturating_sub(1));
        let next = self.text.ceil_char_boundary(self.cursor + 1);
        let (erased, cursor) = match key {
            Key::Backspace => (previous..self.cursor, previous),
            Key::Delete => (self.cursor..next, self.cursor),
            Key::Left => (0..0, previous),
            Key::Right => (0..0, next),
            Key::Home => (0..0, 0),
            Key::End => (0..0, self.text.len()),
            _ => return,
        };
        self.text.drain(erased);
        self.cursor = cursor;
    }

    /// Draws the line from `corner`, in `room` of the font's pixels. A longer one scrolls to keep the cursor in view.
    pub fn draw(&self, canvas: &mut Canvas, corner: Point, room: i32, scale: i32, colour: u8) {
        let (before, after) = self.text.split_at(self.cursor);
        let (before, after) = (lettered(before), lettered(after));
        let before = lettering::tail(&before, room - if after.is_empty() { 0 } else { room / 4 });
        let at = corner + Point::new(lettering::width(before) * scale, 0);
        canvas.large_text(corner, before, scale, colour);
        canvas.fill(Area::sized(at - Point::new(0, scale), scale, (TEXT_HEIGHT + 2) * scale), colour);
        let rest = lettering::fitted(&after, (room - lettering::width(before) - 2).max(8));
        canvas.large_text(at + Point::new(2 * scale, 0), &rest, scale, colour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_edit_at_the_cursor_by_whole_characters() {
        let mut line = LineEditor::<16>::holding("a★c");
        let mut after = |keys: &[Key], typed| {
            keys.iter().for_each(|&key| line.press(key));
            line.insert(typed);
            line.text().to_owned()
        };
        assert_eq!(after(&[Key::Left, Key::Left], "é"), "aé★c");
        assert_eq!(after(&[Key::Delete, Key::Backspace], "b"), "abc");
        assert_eq!(after(&[Key::Home, Key::Left, Key::Backspace, Key::Right], "\n"), "a bc");
        assert_eq!(after(&[Key::End, Key::Right, Key::Delete], "0123456789★"), "a bc0123456789");
    }
}
