//! A list in a panel, to be worked with buttons or the mouse.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::canvas::Canvas;
use super::colours::{GREY, LILAC, NAVY, WHITE, YELLOW};
use super::lettering::{self, lettered};
use super::presses::{self, CONFIRM, DOWN, LEFT, O, RIGHT, UP};
use super::view::{MenuView, RowKind, RowView};
use crate::machine::video::Picture;
use crate::player::input::{MouseButton, Reading};
use crate::player::volume;
use crate::spec::area::{Area, Point, SIDE};
use crate::spec::p8scii;

/// From one row to the next.
const ROW: i32 = 8;
const MARGIN: i32 = 11;
const RIGHT_MARGIN: i32 = 6;
const WIDEST: i32 = SIDE - 2 * MARGIN + 1;
const METER_WIDTH: i32 = 4 * volume::STEPS as i32;

pub struct Row<Choice> {
    choice: Choice,
    /// In P8SCII.
    label: Vec<u8>,
    value: Value,
    takes_sideways: bool,
}

/// What stands at the right of a row.
enum Value {
    Text(Vec<u8>),
    Meter(u8),
}

impl<Choice> Row<Choice> {
    pub fn new(choice: Choice, label: &str) -> Self {
        Self::lettered(choice, &lettered(label))
    }

    pub fn lettered(choice: Choice, label: &[u8]) -> Self {
        Self {
            choice,
            label: lettering::fitted(label, WIDEST - 7),
            value: Value::Text(Vec::new()),
            takes_sideways: false,
        }
    }

    pub fn showing(self, value: &str) -> Self {
        Self {
            value: Value::Text(lettering::fitted(&lettered(value), WIDEST - 8 - lettering::width(&self.label))),
            ..self
        }
    }

    /// Out of [`volume::STEPS`].
    pub fn with_meter(self, level: u8) -> Self {
        Self { value: Value::Meter(level), ..self.sideways() }
    }

    /// Left and right choose it too.
    pub fn sideways(self) -> Self {
        Self { takes_sideways: true, ..self }
    }

    fn view(&self) -> RowView {
        let value = match &self.value {
            Value::Text(text) => p8scii::to_unicode(text),
            Value::Meter(0) => "off".to_owned(),
            Value::Meter(level) => format!("{level} of {}", volume::STEPS),
        };
        let kind = if self.takes_sideways { RowKind::Adjustable } else { RowKind::Button };
        RowView::new(kind, p8scii::to_unicode(&self.label).trim(), &value)
    }

    fn value_width(&self) -> i32 {
        match &self.value {
            Value::Text(text) => lettering::width(text),
            Value::Meter(_) => METER_WIDTH,
        }
    }
}

/// A list that is longer than `PAGE` rows is shown a page at a time.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Menu<const PAGE: usize = 14> {
    row: usize,
}

impl<const PAGE: usize> Menu<PAGE> {
    pub fn row(&self) -> usize {
        self.row
    }

    /// Gives what the person chose, if anything, and with which buttons. The rows may change from frame to frame.
    pub fn work<Choice: Copy>(&mut self, rows: &[Row<Choice>], reading: &Reading) -> Option<(Choice, u8)> {
        let mut pressed = reading.pressed;
        let turned = [DOWN, 0, UP][(reading.activity.pointer.wheel.signum() + 1) as usize];
        self.row = presses::moved(self.row.min(rows.len().checked_sub(1)?), rows.len(), pressed | turned);
        let ((width, height), page) = (size(rows, PAGE), self.page(rows.len()));
        let inside =
            reading.pointed.map(|(x, y)| (x - (SIDE - width) / 2, (y - (SIDE - height) / 2 - 5).div_euclid(ROW)));
        if let Some((x, row)) = inside.filter(|(x, row)| (0..width).contains(x) && (0..page.len() as i32).contains(row))
        {
            self.row = page.start + row as usize;
            let along_meter = x - (width - RIGHT_MARGIN - METER_WIDTH);
            pressed |= match rows[self.row].value {
                _ if reading.clicked & MouseButton::Left as u8 == 0 => 0,
                Value::Meter(level) if along_meter >= 4 * i32::from(level) => RIGHT,
                Value::Meter(_) if along_meter >= 0 => LEFT,
                _ => O,
            };
        }
        if let Some((row, action)) = reading.activity.row.filter(|(row, _)| *row < rows.len()) {
            self.row = row;
            pressed |= action.button();
        }
        let row = &rows[self.row];
        (pressed & (CONFIRM | if row.takes_sideways { LEFT | RIGHT } else { 0 }) != 0).then_some((row.choice, pressed))
    }

    pub fn view<Choice>(&self, heading: &str, rows: &[Row<Choice>]) -> MenuView {
        let (chosen, rows) = (self.row.min(rows.len() - 1), rows.iter().map(Row::view).collect());
        MenuView { heading: heading.to_owned(), rows, chosen, ..MenuView::default() }
    }

    /// The rows that are on the screen, of so many.
    fn page(&self, count: usize) -> Range<usize> {
        let first = self.row.min(count - 1) / PAGE * PAGE;
        first..count.min(first + PAGE)
    }

    pub fn draw<Choice>(&self, picture: &mut Picture, rows: &[Row<Choice>]) {
        const POINTER: &[u8] = &[23];
        let ((width, height), page) = (size(rows, PAGE), self.page(rows.len()));
        let mut canvas = Canvas::screen(picture);
        let Area { left, top, .. } = canvas.panel(width, height);
        if page.len() < rows.len() {
            let along = |row: usize| top + 2 + (height - 4) * row as i32 / rows.len() as i32;
            let bar = |from, to| Area {
                left: left + width - 3,
                right: left + width - 1,
                top: along(from),
                bottom: along(to),
            };
            canvas.fill(bar(0, rows.len()), NAVY);
            canvas.fill(bar(page.start, page.end), GREY);
        }
        for (index, y) in page.zip((top + 6..).step_by(ROW as usize)) {
            let row = &rows[index];
            let is_chosen = index == self.row.min(rows.len() - 1);
            if is_chosen {
                canvas.text(Point::new(left + 5, y), POINTER, WHITE);
            }
            canvas.text(Point::new(left + MARGIN, y), &row.label, if is_chosen { WHITE } else { LILAC });
            let x = left + width - RIGHT_MARGIN - row.value_width();
            match row.value {
                Value::Text(ref text) => canvas.text(Point::new(x, y), text, if is_chosen { YELLOW } else { GREY }),
                Value::Meter(level) => {
                    for step in 0..volume::STEPS {
                        canvas.fill(
                            Area::sized(Point::new(x + 4 * i32::from(step), y), 3, 5),
                            if step < level { GREY } else { NAVY },
                        );
                    }
                }
            }
        }
    }
}

fn size<Choice>(rows: &[Row<Choice>], most_rows: usize) -> (i32, i32) {
    let width = |row: &Row<Choice>| lettering::width(&row.label) + row.value_width() + row.value_width().min(4);
    (rows.iter().map(width).fold(60, i32::max) + MARGIN + RIGHT_MARGIN, rows.len().min(most_rows) as i32 * ROW + 9)
}

#[cfg(test)]
mod tests {
    use super::presses::X;
    use super::*;

    fn rows() -> [Row<char>; 3] {
        [Row::new('c', "continue"), Row::new('v', "volume").with_meter(3), Row::new('q', "quit")]
    }

    #[test]
    fn sideways_reaches_only_rows_that_take_it() {
        let mut menu: Menu = Menu::default();
        let mut press = |pressed, count| menu.work(&rows()[..count], &Reading { pressed, ..Reading::default() });
        let chosen = [LEFT, DOWN, LEFT, UP, UP, RIGHT, X].map(|pressed| press(pressed, 3));
        assert_eq!(chosen, [None, None, Some(('v', LEFT)), None, None, None, Some(('q', X))]);
        assert_eq!(press(X, 1), Some(('c', X)));
    }

    #[test]
    fn a_click_chooses_the_row_under_it() {
        let click =
            |at| <Menu>::default().work(&rows(), &Reading { pointed: Some(at), clicked: 1, ..Reading::default() });
        let chosen = [(40, 55), (40, 71), (92, 63), (66, 63), (40, 20), (5, 55)].map(click);
        assert_eq!(chosen, [Some(('c', O)), Some(('q', O)), Some(('v', RIGHT)), Some(('v', LEFT)), None, None]);
    }
}
