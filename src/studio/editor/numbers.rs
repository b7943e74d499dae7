//! Values in black boxes, which are dragged or rolled. A click on a number lets it be typed.

use std::ops::RangeInclusive;

use super::commands::Command;
use super::ui::{ACCENT, Ui};
use crate::player::input::Key;
use crate::player::screens::colours::{BLACK, LILAC, NAVY, WHITE, YELLOW};
use crate::player::screens::lettering::{self, lettered};
use crate::player::screens::line_editor::LineEditor;
use crate::spec::area::{Area, Point};

pub struct Typing {
    /// Of its box.
    corner: Point,
    line: LineEditor<8>,
    /// It still holds the old value, which whatever is typed replaces.
    is_selected: bool,
}

impl Typing {
    fn new(corner: Point, value: i32) -> Self {
        Self { corner, line: LineEditor::holding(&value.to_string()), is_selected: true }
    }

    pub fn insert(&mut self, text: &str) {
        if !text.is_empty() && std::mem::take(&mut self.is_selected) {
            self.line = LineEditor::default();
        }
        self.line.insert(text.trim());
    }

    fn press(&mut self, key: Key) {
        let is_moving = matches!(key, Key::Left | Key::Right | Key::Home | Key::End);
        if matches!(key, Key::Backspace | Key::Delete) && std::mem::take(&mut self.is_selected) {
            self.line = LineEditor::default();
        }
        self.is_selected &= !is_moving;
        self.line.press(key);
    }
}

impl Ui<'_> {
    /// A number, shown as `text`. Gives its new value.
    pub fn number(&mut self, text: &str, value: i32, range: RangeInclusive<i32>, about: &str) -> Option<i32> {
        let area = self.value_box(text);
        let new = match self.typing.take_if(|typing| typing.corner == area.corner()) {
            Some(typing) => self.type_number(typing, area, &range, about)?,
            None => {
                let (new, is_clicked) = self.steer(area, value, &format!("{about}: click to type it, or drag"));
                if is_clicked {
                    self.touch.typing = Some(Typing::new(area.corner(), value));
                }
                Some(new).filter(|&new| new != value)?
            }
        };
        Some(new.clamp(*range.start(), *range.end())).filter(|&new| new != value)
    }

    /// One of so many things, of which a click takes the next. Gives the index of the one that is chosen now.
    pub fn choice(&mut self, text: &str, index: usize, count: usize, about: &str) -> usize {
        let area = self.value_box(text);
        let (new, is_clicked) = self.steer(area, index as i32, &format!("{about}: click for the next"));
        (new + i32::from(is_clicked)).rem_euclid(count as i32) as usize
    }

    fn value_box(&mut self, text: &str) -> Area {
        let text = lettered(text);
        let area = self.take_room(lettering::width(&text) + 3);
        self.canvas.fill(area, BLACK);
        self.canvas.frame(area, if self.is_over(area) || self.held_in(area).is_some() { LILAC } else { NAVY });
        self.centred(area, &text, WHITE);
        area
    }

    /// Gives the value as a drag, the wheel or the right button leaves it, and whether the box was only clicked.
    fn steer(&mut self, area: Area, value: i32, hint: &str) -> (i32, bool) {
        if self.senses(area, || hint.to_owned()) {
            self.touch.held_number = (value, false);
        }
        let step = if self.input.shift { 4 } else { 1 };
        match self.pressed_in(area).map(|start| self.input.pointer - start) {
            Some(travel) => {
                let ((start, is_dragged), travel) = (&mut self.touch.held_number, (travel.x - travel.y) / 3);
                *is_dragged |= travel != 0;
                if *is_dragged { (*start + step * travel, false) } else { (value, self.released) }
            }
            None if self.is_over(area) => {
                (value + step * (self.input.wheel.clamp(-8, 8) - i32::from(self.right_clicked)), false)
            }
            None => (value, false),
        }
    }

    /// Gives the number once it is entered: by a key, by a click elsewhere, or by a command such as Ctrl+S.
    fn type_number(&mut self, mut typing: Typing, area: Area, range: &RangeInclusive<i32>, about: &str) -> Option<i32> {
        let (mut is_entered, mut is_left) = (false, self.clicked && !self.is_over(area));
        self.keys_are_taken = true;
        typing.insert(&self.input.text);
        for chord in &self.input.chords {
            match chord.as_str() {
                "escape" => return None,
                "enter" | "numpadenter" | "tab" => is_entered = true,
                "ctrl+a" => typing.is_selected = true,
                "ctrl+v" => self.command = Some(Command::Paste),
                _ if chord.starts_with("ctrl+") && !chord.ends_with("ctrl") => {
                    (is_left, self.keys_are_taken) = (true, false);
                }
                _ => Key::from_name(chord).into_iter().for_each(|key| typing.press(key)),
            }
        }
        let limits = format!("{about}: a number from {} to {}", range.start(), range.end());
        let number = typing.line.text().parse().ok().filter(|number| range.contains(number));
        if is_entered || is_left {
            self.complaint = number.is_none().then(|| limits.clone());
            if number.is_some() || is_left {
                return number;
            }
        }
        self.hint = format!("{limits}, then enter");
        self.canvas.fill(area, if typing.is_selected { NAVY } else { BLACK });
        self.canvas.frame(area, ACCENT);
        typing.line.draw(&mut self.canvas, area.corner() + Point::new(2, 3), area.width() - 3, 1, YELLOW);
        self.touch.typing = Some(typing);
        None
    }
}
