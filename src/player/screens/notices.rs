//! Errors, the list of keys, short messages and the CPU meter.

use super::canvas::Canvas;
use super::colours::{BLACK, GREEN, GREY, LILAC, NAVY, RED, WHITE, YELLOW};
use super::lettering::{self, lettered};
use crate::console::Diagnostic;
use crate::machine::video::Picture;
use crate::spec::area::{Area, Point, SIDE};

pub const KEYS_ON_A_PAGE: usize = 14;
const FOOTER_TOP: i32 = SIDE - 9;

/// Why a cart stopped or would not load. `hint` names the keys for looking into it, and `advice` says how to go on.
pub fn draw_error(picture: &mut Picture, error: &Diagnostic, hint: &str, advice: &str) {
    let at = error.location.clone().unwrap_or_default();
    let file = at.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let place = if at.line == 0 { file.to_owned() } else { format!("{file} line {}", at.line) };
    let help = error.help.clone().unwrap_or_default();

    picture.fill(BLACK);
    let mut canvas = Canvas::screen(picture);
    canvas.bar(0, b"error", WHITE, RED);
    let mut y = 14;
    for (text, colour, most_lines) in
        [(&place, YELLOW, 2), (&error.message, WHITE, 6), (&at.text, LILAC, 3), (&help, GREEN, 2)]
    {
        for line in lettering::wrapped(&lettered(text.trim())).take(most_lines) {
            canvas.text(Point::new(4, y), line, colour);
            y += 7;
        }
        y += 4;
    }
    if !hint.is_empty() {
        canvas.bar(FOOTER_TOP - 8, &lettered(hint), GREY, NAVY);
    }
    canvas.bar(FOOTER_TOP, &lettered(advice), GREY, NAVY);
}

/// Rows of keys and what they do.
pub fn draw_keys(picture: &mut Picture, rows: &[(String, &str)], page: usize) {
    let pages = rows.len().div_ceil(KEYS_ON_A_PAGE);
    picture.fill(BLACK);
    let mut canvas = Canvas::screen(picture);
    canvas.bar(0, format!("keys {}/{pages}   f1 goes on", page + 1).as_bytes(), WHITE, NAVY);
    for ((keys, job), y) in rows.iter().skip(page * KEYS_ON_A_PAGE).take(KEYS_ON_A_PAGE).zip((14..).step_by(8)) {
        canvas.text(Point::new(4, y), &lettering::fitted(&lettered(keys), 52), YELLOW);
        canvas.text(Point::new(60, y), &lettered(job), GREY);
    }
}

/// A line of news at the foot of the screen.
pub fn draw_message(picture: &mut Picture, message: &str) {
    Canvas::screen(picture).bar(FOOTER_TOP, &lettered(message), WHITE, NAVY);
}

/// A line that stays, just above the place of the news.
pub fn draw_signpost(picture: &mut Picture, words: &str) {
    Canvas::screen(picture).bar(FOOTER_TOP - 10, words.as_bytes(), BLACK, YELLOW);
}

/// A word in the top left corner, for a mode that lasts.
pub fn draw_badge(picture: &mut Picture, word: &str) {
    let (mut canvas, word) = (Canvas::screen(picture), lettered(word));
    canvas.fill(Area::sized(Point::new(0, 0), lettering::width(&word) + 3, 9), BLACK);
    canvas.text(Point::new(2, 2), &word, YELLOW);
}

/// The share of its frame that a cart has used lately, as a graph in the top right corner.
#[derive(Default)]
pub struct CpuMeter {
    percents: [u32; 32],
}

impl CpuMeter {
    pub fn add(&mut self, percent: u32) {
        self.percents.rotate_left(1);
        self.percents[self.percents.len() - 1] = percent;
    }

    pub fn draw(&self, picture: &mut Picture) {
        const LEFT: i32 = SIDE - 34;
        const FLOOR: i32 = 26;
        const FULL: i32 = 16;
        let mut canvas = Canvas::screen(picture);
        canvas.fill(Area::sized(Point::new(LEFT - 2, 0), 36, FLOOR + 2), BLACK);
        canvas.fill(Area::sized(Point::new(LEFT, FLOOR - FULL), 32, 1), LILAC);
        for (&percent, x) in self.percents.iter().zip(LEFT..) {
            let height = (percent.min(100) as i32 * FULL / 100).max(1);
            canvas.fill(Area::sized(Point::new(x, FLOOR - height), 1, height), if percent < 100 { GREEN } else { RED });
        }
        let latest = self.percents[self.percents.len() - 1].min(999);
        canvas.text(Point::new(LEFT, 2), format!("cpu {latest:3}%").as_bytes(), WHITE);
    }
}
