//! The prompt: the author types code at a game that is frozen or has failed, and pins values to watch.

use super::Request;
use super::context::Context;
use super::input::{Key, Reading};
use super::screens::canvas::Canvas;
use super::screens::colours::{BLACK, GREY, LILAC, RED, WHITE, YELLOW};
use super::screens::lettering::{self, lettered};
use super::screens::line_editor::LineEditor;
use crate::console::{CodeError, Console, Typed};
use crate::machine::video::Picture;
use crate::session::Session;
use crate::spec::area::{Area, Point, SIDE};
use crate::spec::p8scii;
#[cfg(feature = "cli")]
use {super::inspector::Reply, crate::debugger::DebugError, crate::spec::fix::Fix};

const LINE_HEIGHT: i32 = 7;
const LONGEST_LINE: usize = 400;
const MOST_PINS: usize = 6;
/// The rows of earlier answers that are on the screen.
const ROWS: usize = 7;
const WELCOME: &str = cfg_select! {
    feature = "cli" => "type code, or: pin x, replay,\nchanged x, drew 9,9, when x>9,\nuntil x>9. f4 steps, esc closes",
    _ => "type code, or: pin code\nf4 steps, esc closes",
};

#[derive(Debug, thiserror::Error)]
enum PinError {
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error("only an expression can be pinned")]
    Statement,
    #[error("there is room for {MOST_PINS} pins: unpin clears them")]
    NoRoom,
}

#[derive(Default)]
pub struct Prompt {
    pub is_open: bool,
    line: LineEditor<LONGEST_LINE>,
    /// What has been entered, and how far back in that the arrows have gone.
    entered: Vec<String>,
    back: usize,
    /// Lettered, each with its colour.
    rows: Vec<(Vec<u8>, u8)>,
    /// Each expression, and its value when last looked at.
    pins: Vec<(String, String)>,
    /// The console's tick at that time, unless something else may have changed since.
    looked_at: Option<u64>,
    #[cfg(feature = "cli")]
    inspector: super::inspector::Inspector,
}

impl Prompt {
    /// The game may be another, though its tick is the same.
    pub fn forget_values(&mut self) {
        self.looked_at = None;
    }

    pub fn work(&mut self, reading: &Reading, session: &mut Session, context: &mut Context) {
        self.is_open &= !reading.goes_back();
        self.line.insert(&reading.activity.typed());
        for press in reading.activity.presses.iter().filter(|press| !press.alt) {
            match press.key {
                Key::Up => self.recall(self.back + 1),
                Key::Down => self.recall(self.back.saturating_sub(1)),
                Key::Enter | Key::NumPadEnter if !self.line.text().trim().is_empty() => self.enter(session, context),
                key => self.line.press(key),
            }
        }
    }

    fn recall(&mut self, back: usize) {
        self.back = back.min(self.entered.len());
        self.line = LineEditor::holding(self.entered.get(self.entered.len() - self.back).map_or("", |line| line));
    }

    fn enter(&mut self, session: &mut Session, context: &mut Context) {
        let line = std::mem::take(&mut self.line).text().trim().to_owned();
        self.entered.push(line.clone());
        self.back = 0;
        #[cfg(feature = "cli")]
        if context.setup.has_debugger() && self.ask(&line, session, context) {
            return;
        }
        let answer = match line.split_once(' ').unwrap_or((&line, "")) {
            ("pin", code) if !code.is_empty() && !code.starts_with('=') => {
                self.pin(code.trim()).map_err(|error| error.to_string())
            }
            ("unpin", code) if !code.starts_with('=') => {
                self.pins.retain(|(pinned, _)| !code.is_empty() && pinned != code.trim());
                Ok(Vec::new())
            }
            _ => session.run_typed(&p8scii::from_unicode(line.as_bytes())).map_err(|error| error.to_string()),
        };
        let (answer, colour) = answer.map_or_else(|error| (error, RED), |lines| (lines.join("\n"), WHITE));
        self.show(&line, &answer, &answer, colour, context);
    }

    /// The screen is small, so only the terminal gets the `whole` answer.
    fn show(&mut self, line: &str, brief: &str, whole: &str, colour: u8, context: &mut Context) {
        context.requests.push(Request::Notice(format!("> {line}\n{whole}").trim_end().to_owned()));
        self.add_rows(&format!("> {line}"), LILAC);
        self.add_rows(brief, colour);
        self.forget_values();
    }

    fn pin(&mut self, code: &str) -> Result<Vec<String>, PinError> {
        if compile(code)?.is_statement {
            return Err(PinError::Statement);
        } else if self.pins.len() == MOST_PINS {
            return Err(PinError::NoRoom);
        }
        self.pins.push((code.to_owned(), String::new()));
        Ok(Vec::new())
    }

    fn add_rows(&mut self, text: &str, colour: u8) {
        let text = lettered(text);
        self.rows.extend(lettering::wrapped(&text).take(ROWS - 1).map(|row| (row.to_vec(), colour)));
        self.rows.drain(..self.rows.len().saturating_sub(ROWS));
    }

    /// Brings the pins up to date, if the game has moved.
    pub fn follow(&mut self, console: &mut Console) {
        if self.looked_at.replace(console.ticks()) != Some(console.ticks()) {
            for (code, value) in &mut self.pins {
                let lines = compile(code).and_then(|code| console.look(&code));
                *value = lines.map_or_else(|error| error.to_string(), |mut lines| lines.pop().unwrap_or_default());
            }
        }
    }

    pub fn draw(&self, picture: &mut Picture) {
        let pins = self.pins.iter().map(|(code, value)| (lettered(&format!("{code}: {value}")), YELLOW));
        let mut rows: Vec<_> = pins.collect();
        if self.is_open {
            let welcome = WELCOME.lines().filter(|_| self.rows.is_empty()).map(|line| (lettered(line), GREY));
            rows.extend(welcome.chain(self.rows.iter().cloned()).chain([(b">".to_vec(), WHITE)]));
        }
        let mut canvas = Canvas::screen(picture);
        for ((row, colour), above) in rows.iter().rev().zip(1..) {
            let y = SIDE - above * LINE_HEIGHT;
            canvas.fill(Area::sized(Point::new(0, y), SIDE, LINE_HEIGHT), BLACK);
            canvas.text(Point::new(2, y + 1), &lettering::fitted(row, SIDE - 4), *colour);
        }
        if self.is_open {
            self.line.draw(&mut canvas, Point::new(10, SIDE - LINE_HEIGHT + 1), SIDE - 12, 1, WHITE);
        }
    }
}

#[cfg(feature = "cli")]
impl Prompt {
    /// Tells whether the line was for the debugger.
    fn ask(&mut self, line: &str, session: &mut Session, context: &mut Context) -> bool {
        let reply = self.inspector.answer(line, session, context);
        reply.map(|reply| self.show_reply(line, reply, context)).is_some()
    }

    fn show_reply(&mut self, line: &str, reply: Result<Reply, DebugError>, context: &mut Context) {
        match reply {
            Ok(Reply { brief, whole }) => self.show(line, &brief, &whole, WHITE, context),
            Err(cause) => self.show(line, &cause.to_string(), &cause.to_string(), RED, context),
        }
    }

    /// Does the debugger's part of a tick. A game that reads the mouse keeps its clicks, unless the prompt is open.
    pub fn inspect(&mut self, reading: &Reading, is_still: bool, session: &mut Session, context: &mut Context) {
        if let Some(reply) = self.inspector.wait(session, context) {
            self.show_reply(&self.entered.last().cloned().unwrap_or_default(), reply, context);
            self.is_open = true;
        }
        let is_running = *session.console().state() == crate::State::Running;
        let pixel = is_still.then(|| self.inspector.follow_mouse(reading, session, context)).flatten();
        if let Some(Point { x, y }) = pixel.filter(|_| is_running && (self.is_open || !session.console().reads_mouse()))
        {
            self.is_open = self.ask(&format!("drew {x},{y}"), session, context);
        }
        let is_number = |value: &str| Fix::parse(value.as_bytes()).is_some();
        let plotted = self.pins.iter().rfind(|(_, value)| is_still && is_number(value));
        self.inspector.plot(plotted.map(|(code, _)| code.as_str()), session);
    }

    pub fn draw_timeline(&self, picture: &mut Picture, session: &Session) {
        self.inspector.draw(&mut Canvas::screen(picture), session);
    }
}

fn compile(code: &str) -> Result<Typed, CodeError> {
    Typed::compile(&p8scii::from_unicode(code.as_bytes()))
}
