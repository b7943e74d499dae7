//! Errors, the list of keys, short messages and the CPU meter.

use super::paint::{self, BLACK, GREEN, GREY, LILAC, NAVY, RED, WHITE, YELLOW, lettered};
use crate::console::Diagnostic;
use crate::machine::video::{Picture, draw_text};
use crate::spec::area::SIDE;

pub const KEYS_ON_A_PAGE: usize = 14;
const FOOTER_TOP: i32 = SIDE - 9;

/// Why a cart stopped or would not load. `advice` says how to go on from here.
pub fn draw_error(picture: &mut Picture, error: &Diagnostic, advice: &str) {
    let at = error.location.clone().unwrap_or_default();
    let file = at.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let place = if at.line == 0 { file.to_owned() } else { format!("{file} line {}", at.line) };
    let help = error.help.clone().unwrap_or_default();

    picture.fill(BLACK);
    paint::bar(picture, 0, b"error", WHITE, RED);
    let mut y = 14;
    for (text, colour, most_lines) in
        [(&place, YELLOW, 2), (&error.message, WHITE, 7), (&at.text, LILAC, 4), (&help, GREEN, 2)]
    {
        for line in paint::wrapped(&lettered(text.trim())).take(most_lines) {
            draw_text(picture, line, 4, y, colour);
            y += 7;
        }
        y += 4;
    }
    paint::bar(picture, FOOTER_TOP, &lettered(advice), GREY, NAVY);
}

/// A few more words in the heading of [`draw_error`].
pub fn draw_error_hint(picture: &mut Picture, hint: &str) {
    let hint = lettered(hint);
    draw_text(picture, &hint, SIDE - 3 - paint::width(&hint), 2, WHITE);
}

/// Rows of keys and what they do.
pub fn draw_keys(picture: &mut Picture, rows: &[(String, &str)], page: usize) {
    let pages = rows.len().div_ceil(KEYS_ON_A_PAGE);
    picture.fill(BLACK);
    paint::bar(picture, 0, format!("keys {}/{pages}   f1 goes on", page + 1).as_bytes(), WHITE, NAVY);
    for ((keys, job), y) in rows.iter().skip(page * KEYS_ON_A_PAGE).take(KEYS_ON_A_PAGE).zip((14..).step_by(8)) {
        draw_text(picture, &paint::fitted(&lettered(keys), 52), 4, y, YELLOW);
        draw_text(picture, &lettered(job), 60, y, GREY);
    }
}

/// A line of news at the foot of the screen.
pub fn draw_message(picture: &mut Picture, message: &str) {
    paint::bar(picture, FOOTER_TOP, &lettered(message), WHITE, NAVY);
}

/// A word in the top left corner, for a mode that lasts.
pub fn draw_badge(picture: &mut Picture, word: &str) {
    let word = lettered(word);
    paint::fill(picture, (0, 0), (paint::width(&word) + 3, 9), BLACK);
    draw_text(picture, &word, 2, 2, YELLOW);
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
        paint::fill(picture, (LEFT - 2, 0), (36, FLOOR + 2), BLACK);
        paint::fill(picture, (LEFT, FLOOR - FULL), (32, 1), LILAC);
        for (&percent, x) in self.percents.iter().zip(LEFT..) {
            let height = (percent.min(100) as i32 * FULL / 100).max(1);
            paint::fill(picture, (x, FLOOR - height), (1, height), if percent < 100 { GREEN } else { RED });
        }
        let latest = self.percents[self.percents.len() - 1].min(999);
        draw_text(picture, format!("cpu {latest:3}%").as_bytes(), LEFT, 2, WHITE);
    }
}
