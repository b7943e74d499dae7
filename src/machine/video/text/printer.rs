//! One call of `print`: lays text out, and stops wherever it needs the rest of the console.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::codes::{Code, Reader};
use super::cursor::Cursor;
use super::glyph::{Colours, Glyph};
use super::style::{Effects, Outline, SIZES, Style};
use crate::machine::video::canvas::{Canvas, banks_mut};
use crate::machine::video::font::FIRST_GLYPH;
use crate::machine::video::ink::Ink;
use crate::machine::video::mapping::{remap, screen_address};
use crate::machine::video::registers::{Chipset, PEN};
use crate::machine::video::shapes::fill_cost;
use crate::machine::video::{Area, Cycles, Pixels, Point, SIDE, state};
use crate::spec::memory::{Ram, SCREEN_SIZE};
use crate::spec::p8scii;
use crate::spec::stored::Possible;

const CYCLES_PER_CALL: Cycles = 4;
const CYCLES_PER_BYTE: Cycles = 2;
/// Nearly half a frame, however far it goes.
const CYCLES_PER_SCROLL: Cycles = 1 << 17;
/// A long text stops to be paid for after this much.
const CYCLES_PER_RUN: Cycles = 1 << 16;

/// The last row where a line of text fits.
const LOWEST_LINE: i32 = 122;
const SCROLL_ROWS: i32 = 6;

/// Why [`Printer::run`] has come back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The text is printed. This is the largest x and the largest y that the cursor reached.
    Done(Point),
    /// Flip so many times, which may be none, then run again.
    Frames(u32),
    /// Play this part of the text as a `\a` code, then run again.
    Sound(Range<usize>),
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Printer {
    /// How much of the text has been read.
    read: usize,
    ends_with_newline: bool,
    /// How many times to obey the next code.
    times: i32,
    style: Style,
    background: u8,
    position: Point,
    home: Point,
    reached: Point,
    /// Where the last character was drawn, which decorations go by.
    previous: Point,
    /// Where the cursor goes back to after a decoration.
    after_decoration: Option<Point>,
    /// How far the last character moved the cursor.
    last_width: i32,
    /// The tallest character so far on this line.
    line_height: Option<i32>,
    wrap_at: Option<i32>,
    scrolls: bool,
    /// Frames to wait after each character.
    delay: u32,
    spent: Cycles,
}

impl Printer {
    /// Text with a `position` of its own never scrolls the screen. [text/scrolling]
    #[inline]
    pub fn new(ram: &mut Ram, cursor: &mut Cursor, position: Option<Point>, background: u8) -> Self {
        if let Some(position) = position {
            cursor.jump(ram, position);
        }
        let (start, style) = (cursor.position(ram), Style::initial(ram));
        Self {
            read: 0,
            ends_with_newline: !Chipset::NoFinalNewline.is_on(ram),
            times: 1,
            previous: Point::default(),
            after_decoration: None,
            background,
            position: start,
            home: Point::new(cursor.home_x(ram), start.y),
            reached: start,
            last_width: style.metrics.width,
            style,
            line_height: None,
            wrap_at: Chipset::WrapText.is_on(ram).then(|| state::visible(ram).right),
            scrolls: position.is_none() && !Chipset::NoScrolling.is_on(ram),
            delay: 0,
            spent: CYCLES_PER_CALL,
        }
    }

    /// Whether a printer from a snapshot can have stopped in a text of this length.
    pub fn could_be_printing(&self, length: usize) -> bool {
        let mut sizes = [self.last_width, self.times].into_iter().chain(self.line_height);
        [self.position, self.home, self.previous, self.after_decoration.unwrap_or_default()].is_possible()
            && self.style.is_possible()
            && sizes.all(|size| SIZES.contains(&size))
            && self.read <= length + 1
            && self.spent == 0
    }

    /// Goes on with `text`, which must be the same each time, and gives what that cost.
    pub fn run(&mut self, ram: &mut Ram, pixels: Pixels, cursor: &mut Cursor, text: &[u8]) -> (Pause, Cycles) {
        let mut reader = Reader { text, ends_with_newline: self.ends_with_newline, at: self.read };
        let pause = loop {
            reader.at += self.put_plain_run(ram, pixels, text.get(reader.at..).unwrap_or_default());
            let (start, times) = (reader.at, std::mem::replace(&mut self.times, 1));
            let Some(code) = reader.code() else { break Pause::Done(self.reached) };
            if times == 0 {
                // Only a byte is skipped, and any parameters print. [text/repeat_edges]
                reader.at = start + 1;
                self.spent += CYCLES_PER_BYTE;
                continue;
            }
            if times > 1 && !matches!(code, Code::Repeat(_)) {
                (self.times, reader.at) = (times - 1, start);
            }
            self.spent += CYCLES_PER_BYTE * (reader.at - start).max(1) as Cycles;
            if let Some(pause) = self.obey(ram, pixels, cursor, code, text) {
                break pause;
            }
            if self.spent > CYCLES_PER_RUN {
                break Pause::Frames(0);
            }
        };
        (self.read, self.ends_with_newline) = (reader.at, reader.ends_with_newline);
        cursor.set(ram, self.position);
        (pause, std::mem::take(&mut self.spent))
    }

    #[inline]
    fn obey(&mut self, ram: &mut Ram, pixels: Pixels, cursor: &mut Cursor, code: Code, text: &[u8]) -> Option<Pause> {
        let Point { x, y } = self.position;
        match code {
            Code::Character(character) => return self.put(ram, pixels, &self.style.glyph(ram, character)),
            Code::OneOff { bitmap, padded } => {
                let (width, height, padded) = (8, 8, padded && self.style.padded);
                return self.put(
                    ram,
                    pixels,
                    &Glyph { bitmap, width, height, padded, offset: self.style.metrics.offset },
                );
            }
            Code::Decorate(offset) => {
                self.after_decoration = Some(self.position);
                self.go_to(self.previous + offset);
            }
            Code::Repeat(times) => self.times = times,
            Code::Newline => self.newline(ram),
            Code::Return => self.go_to(Point::new(self.home.x, y)),
            Code::Backspace => self.go_to(Point::new(x - self.last_width, y)),
            Code::Tab => self.go_to(Point::new(self.style.next_tab_stop(ram, x, self.home.x), y)),
            Code::Move(offset) => self.go_to(self.position + offset),
            Code::Jump(position) => self.go_to(position),
            Code::GoHome => self.go_to(self.home),
            Code::SetHome => self.home = self.position,
            Code::Foreground(colour) => ram[PEN] = colour,
            Code::Background(colour) => (self.background, self.style.effects.background) = (colour, true),
            Code::CustomFont(on) => self.style.set_font(ram, on),
            Code::Mode(letter, on) => self.style.set_mode(letter, on),
            Code::Outline { colour, neighbours } => {
                let hollow = colour == b'!';
                let colour = if hollow || colour == b'$' { ram[PEN] } else { p8scii::parameter(colour) as u8 };
                self.style.effects.outline = Some(Outline { colour, hollow, neighbours });
            }
            Code::Width(width) => (self.style.metrics.width, self.style.metrics.wide_width) = (width, width + 4),
            Code::Height(height) => self.style.metrics.height = height,
            Code::TabWidth(width) => self.style.tab_width = width,
            Code::WrapAt(x) => self.wrap_at = Some(x),
            Code::Wait(frames) => return Some(Pause::Frames(frames)),
            Code::Delay(frames) => self.delay = frames,
            Code::Clear(colour) => {
                Canvas::new(ram, pixels).fill(Area::WHOLE, Ink::raw(colour & 0xf));
                self.spent += fill_cost(Area::WHOLE.pixels());
                self.go_to(Point::default());
            }
            Code::Poke { address, bytes } => self.poke(ram, cursor, address, &text[bytes]),
            Code::Sound(notes) => return Some(Pause::Sound(notes)),
            Code::Unknown => {}
        }
        None
    }

    /// Does as [`Self::put`] would for the characters that `text` starts with, if nothing about them is special, and gives
    /// their count. Nearly all text is like that, and the draw state then need be read only once.
    #[inline]
    fn put_plain_run(&mut self, ram: &mut Ram, pixels: Pixels, text: &[u8]) -> usize {
        /// The most that a plain character can cost.
        const COSTLIEST: Cycles = 84;
        let is_plain = self.times == 1 && self.delay == 0 && !self.scrolls && self.style.effects == Effects::default();
        if text.first().is_none_or(|&first| first < FIRST_GLYPH)
            || !is_plain
            || self.style.has_custom_font()
            || self.wrap_at.is_some()
            || self.after_decoration.is_some()
        {
            return 0;
        }
        let room = (CYCLES_PER_RUN.saturating_sub(self.spent) / COSTLIEST) as usize;
        let count = text.iter().take(room).take_while(|&&byte| byte >= FIRST_GLYPH).count();
        let (camera, ink) = (state::camera(ram), Ink::text(ram, ram[PEN]));
        let mut canvas = Canvas::new(ram, pixels);
        for &character in &text[..count] {
            let glyph = self.style.built_in_glyph(character);
            self.spent += CYCLES_PER_BYTE + glyph.draw_plainly(&mut canvas, self.position - camera, ink);
            (self.previous, self.last_width) = (self.position, glyph.width);
            self.line_height = self.line_height.max(Some(glyph.height));
            self.go_to(self.position + Point::new(glyph.width, 0));
        }
        count
    }

    /// Draws a character at the cursor and moves on. A decoration neither wraps nor scrolls, and wrapping forgets
    /// to scale the width. [text/wrapping]
    #[inline]
    fn put(&mut self, ram: &mut Ram, pixels: Pixels, glyph: &Glyph) -> Option<Pause> {
        let resumed = self.after_decoration.take();
        if resumed.is_none() && self.wrap_at.is_some_and(|edge| self.position.x + glyph.width > edge) {
            self.feed_line();
        }
        let (scale, camera) = (self.style.effects.scale(), state::camera(ram));
        let (width, height) = (glyph.width * scale.x, glyph.height * scale.y);
        self.previous = resumed.unwrap_or(self.position);
        let overhang = self.position.y - camera.y + self.style.metrics.offset.y + height - SIDE;
        if resumed.is_none() && self.scrolls && overhang > 0 {
            self.scroll(ram, overhang);
        }
        let colours = Colours { foreground: ram[PEN], background: self.background };
        self.spent += glyph.draw(ram, pixels, self.position - camera, self.style.effects, colours);
        (self.line_height, self.last_width) = (self.line_height.max(Some(height)), width);
        self.go_to(resumed.unwrap_or(self.position + Point::new(width, 0)));
        (self.delay > 0).then_some(Pause::Frames(self.delay))
    }

    #[inline]
    fn go_to(&mut self, position: Point) {
        // No text is long enough to matter out here, and the sums stay clear of overflow.
        const FAR: i32 = 1 << 30;
        self.position = Point::new(position.x.clamp(-FAR, FAR), position.y.clamp(-FAR, FAR));
        self.reached = Point::new(self.reached.x.max(position.x), self.reached.y.max(position.y));
    }

    /// All that wrapping does: only the next character may scroll. [text/scroll_edges]
    fn feed_line(&mut self) {
        let height = self.line_height.take().unwrap_or(self.style.metrics.height);
        self.position = Point::new(self.home.x, self.position.y + height);
    }

    fn newline(&mut self, ram: &mut Ram) {
        self.feed_line();
        if self.scrolls && self.position.y - state::camera(ram).y > LOWEST_LINE {
            self.scroll(ram, SCROLL_ROWS);
        }
        let y = self.after_decoration.take().unwrap_or(self.position).y;
        self.go_to(Point::new(self.home.x, y));
    }

    /// The whole screen moves up, but the freed rows are cleared only inside the clip rectangle.
    fn scroll(&mut self, ram: &mut Ram, rows: i32) {
        self.position.y -= rows;
        self.spent += CYCLES_PER_SCROLL;
        let (rows, screen) = (rows.min(SIDE), screen_address(ram) / SCREEN_SIZE);
        banks_mut(ram)[screen].copy_within(rows as usize.., 0);
        Canvas::new(ram, Pixels::Painted).fill(Area { top: SIDE - rows, ..Area::WHOLE }, Ink::raw(0));
    }

    /// Text may poke its own cursor. [text/poked_cursor]
    fn poke(&mut self, ram: &mut Ram, cursor: &mut Cursor, address: u16, bytes: &[u8]) {
        cursor.set(ram, self.position);
        self.spent += CYCLES_PER_BYTE * bytes.len() as Cycles;
        for (offset, &byte) in bytes.iter().enumerate() {
            ram[usize::from(remap(ram, address.wrapping_add(offset as u16)))] = byte;
        }
        self.position = cursor.position(ram);
    }
}
