//! The bar below a frozen game's frame number: the whole run, its marks, and a plot of a pinned number.

use super::screens::canvas::Canvas;
use super::screens::colours::{BLACK, GREEN, GREY, LILAC, NAVY, RED, WHITE, YELLOW};
use super::screens::lettering;
use crate::debugger::number_in;
use crate::session::{Mark, Session};
use crate::spec::area::{Area, Point, SIDE};
use crate::spec::fix::Fix;

/// It is below the top row, where most games have their score, and above the first line of an error.
pub const BAR: Area = Area::sized(Point::new(0, TOP), SIDE, 5);
const TOP: i32 = 9;
const LEFT: i32 = 2;
const COLUMNS: i32 = SIDE - 2 * LEFT;
const PLOT_HEIGHT: i32 = 16;
const PLOT: Area = Area::sized(Point::new(0, TOP + BAR.height()), SIDE, PLOT_HEIGHT + 10);
/// Each costs a seek, so a plot fills in over several ticks.
const COLUMNS_PER_TICK: usize = 4;

/// The step that a column of the bar stands for.
pub fn step_at(x: i32, session: &Session) -> u64 {
    let (first, last) = (session.first_step(), session.inputs().last_step());
    first + (last - first) * (x - LEFT).clamp(0, COLUMNS - 1) as u64 / (COLUMNS - 1) as u64
}

fn column_of(step: u64, session: &Session) -> i32 {
    let (first, last) = (session.first_step(), session.inputs().last_step());
    LEFT + (step.saturating_sub(first) * (COLUMNS - 1) as u64 / (last - first).max(1)) as i32
}

/// The step of the weightiest mark in a column, so that a click on a mark goes just there.
pub fn marked_step_at(x: i32, session: &Session) -> Option<u64> {
    let in_column = session.marks().iter().filter(|&&(step, mark)| mark >= Mark::Late && column_of(step, session) == x);
    in_column.rev().max_by_key(|(_, mark)| mark).map(|&(step, _)| step)
}

pub fn draw(canvas: &mut Canvas, session: &Session) {
    let mut weightiest = [None; SIDE as usize];
    for &(step, mark) in session.marks() {
        let column = &mut weightiest[column_of(step, session) as usize];
        *column = Some(mark).max(*column);
    }
    let now = column_of(session.position(), session);
    canvas.fill(BAR, BLACK);
    canvas.fill(Area::sized(Point::new(LEFT, TOP + 2), COLUMNS, 2), NAVY);
    canvas.fill(Area::sized(Point::new(LEFT, TOP + 2), now - LEFT, 2), LILAC);
    canvas.fill(Area::sized(Point::new(now - 1, TOP + 1), 3, 3), WHITE);
    for (x, mark) in (0..).zip(weightiest) {
        let colour = match mark {
            Some(Mark::Failed | Mark::Notice) => RED,
            Some(Mark::Late) => YELLOW,
            Some(Mark::Saved) => GREEN,
            Some(Mark::Printed) => GREY,
            None => continue,
        };
        canvas.fill(Area::sized(Point::new(x, TOP), 1, 3), colour);
    }
}

/// The value of an expression at each column of the bar.
pub struct Plot {
    code: String,
    /// The timeline's last step when it was begun.
    last_step: u64,
    values: Vec<Option<Fix>>,
    /// Until all values are there.
    copy: Option<Session>,
}

impl Plot {
    pub fn new(code: &str, session: &Session) -> Self {
        let (code, last_step) = (code.to_owned(), session.inputs().last_step());
        Self { code, last_step, values: Vec::new(), copy: session.silent_fork().ok() }
    }

    pub fn is_of(&self, code: &str, session: &Session) -> bool {
        self.code == code && self.last_step == session.inputs().last_step()
    }

    pub fn extend(&mut self) {
        let Some(copy) = &mut self.copy else { return };
        for x in (LEFT..LEFT + COLUMNS).skip(self.values.len()).take(COLUMNS_PER_TICK) {
            let has_arrived = copy.seek(step_at(x, copy)).is_ok();
            self.values.push(number_in(copy.console_mut(), &self.code).filter(|_| has_arrived));
        }
        self.copy.take_if(|_| self.values.len() == COLUMNS as usize);
    }

    pub fn draw(&self, canvas: &mut Canvas, session: &Session) {
        let numbers = || self.values.iter().flatten().map(|number| i64::from(number.0));
        let Some((least, most)) = numbers().min().zip(numbers().max()) else { return };
        let height =
            |number: Fix| ((i64::from(number.0) - least) * i64::from(PLOT_HEIGHT - 1) / (most - least).max(1)) as i32;
        let floor = PLOT.corner().y + PLOT_HEIGHT;
        canvas.fill(PLOT, BLACK);
        canvas.fill(
            Area::sized(Point::new(column_of(session.position(), session), PLOT.corner().y), 1, PLOT_HEIGHT + 1),
            LILAC,
        );
        let mut previous = None;
        for (x, value) in (LEFT..).zip(&self.values) {
            let point = value.map(|number| Point::new(x, floor - height(number)));
            if let Some(point) = point {
                canvas.fill(Area::between(point, Point::new(x, previous.unwrap_or(point).y)), YELLOW);
            }
            previous = point;
        }
        let [least, most] = [least, most].map(|bits| Fix(bits as i32).spell());
        let range = [least.as_bytes(), b" to ", most.as_bytes()].concat();
        canvas.text(Point::new(LEFT, floor + 3), &lettering::fitted(&range, COLUMNS), GREY);
    }
}
