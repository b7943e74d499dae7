//! One call of `print`: lays text out, and stops wherever it needs the rest of the console.

use std::ops::Range;

use super::codes::{Code, Reader};
use super::cursor::Cursor;
use super::glyph::{Colours, Glyph};
use super::style::{Outline, OutlineColour, Style};
use crate::machine::video::canvas::{banks_mut, wrap, write_pixel};
use crate::machine::video::mapping::{remap, screen_address};
use crate::machine::video::registers::{Chipset, PEN};
use crate::machine::video::{Cycles, Point, SIDE, shapes, state};
use crate::spec::memory::{Ram, SCREEN_SIZE};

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

pub struct Printer {
    /// How much of the text has been read.
    read: usize,
    /// How many times to obey the next code.
    times: i32,
    style: Style,
    background: u8,
    position: Point,
    home: Point,
    reached: Point,
    /// Where the last character was drawn.
    previous: Point,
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
    pub fn new(ram: &mut Ram, cursor: &mut Cursor, position: Option<Point>) -> Self {
        if let Some(position) = position {
            cursor.jump(ram, position);
        }
        let start = cursor.position(ram);
        let mut printer = Self {
            read: 0,
            times: 1,
            style: Style::initial(ram),
            background: ram[PEN] >> 4,
            position: start,
            home: Point::new(cursor.home_x(ram), start.y),
            reached: start,
            previous: start,
            line_height: None,
            wrap_at: Chipset::WrapText.is_on(ram).then_some(SIDE),
            scrolls: position.is_none() && !Chipset::NoScrolling.is_on(ram),
            delay: 0,
            spent: CYCLES_PER_CALL,
        };
        if printer.scrolls && start.y > LOWEST_LINE {
            printer.scroll(ram, start.y - LOWEST_LINE);
        }
        printer
    }

    /// Goes on with `text`, which must be the same each time, and gives what that cost.
    pub fn run(&mut self, ram: &mut Ram, cursor: &mut Cursor, text: &[u8]) -> (Pause, Cycles) {
        let pause = loop {
            let mut reader = Reader { text, at: self.read };
            let Some(code) = reader.code() else { break self.finish(ram, self.read == text.len()) };
            let times = std::mem::replace(&mut self.times, 1);
            self.spent += CYCLES_PER_BYTE * (reader.at - self.read) as Cycles;
            match times {
                2.. => self.times = times - 1,
                _ => self.read = reader.at,
            }
            if times > 0
                && let Some(pause) = self.obey(ram, code, text)
            {
                break pause;
            }
            if self.spent > CYCLES_PER_RUN {
                break Pause::Frames(0);
            }
        };
        cursor.set(ram, self.position, self.home.x);
        (pause, std::mem::take(&mut self.spent))
    }

    fn finish(&mut self, ram: &mut Ram, is_at_end: bool) -> Pause {
        if is_at_end && !Chipset::NoFinalNewline.is_on(ram) {
            self.spent += CYCLES_PER_BYTE;
            self.newline(ram);
        }
        Pause::Done(self.reached)
    }

    #[inline]
    fn obey(&mut self, ram: &mut Ram, code: Code, text: &[u8]) -> Option<Pause> {
        let Point { x, y } = self.position;
        match code {
            Code::Character(character) => return self.put(ram, &self.style.glyph(ram, character)),
            Code::OneOff { bitmap, padded } => {
                let (width, height, padded) = (8, 8, padded && self.style.padded);
                return self.put(ram, &Glyph { bitmap, width, height, padded, offset: Point::default() });
            }
            Code::Decoration { character, offset } => {
                self.draw(ram, &self.style.glyph(ram, character), self.previous + offset);
            }
            Code::Repeat(times) => self.times = times,
            Code::Newline => self.newline(ram),
            Code::Return => self.go_to(Point::new(self.home.x, y)),
            Code::Backspace => self.go_to(Point::new(x - self.style.cell_width(ram) * self.style.effects.scale().x, y)),
            Code::Tab => self.go_to(Point::new(self.style.next_tab_stop(ram, x, self.home.x), y)),
            Code::Move(offset) => self.go_to(self.position + offset),
            Code::Jump(position) => self.go_to(position),
            Code::GoHome => self.go_to(self.home),
            Code::SetHome => self.home = self.position,
            Code::Foreground(colour) => ram[PEN] = colour,
            Code::Background(colour) => (self.background, self.style.effects.background) = (colour, true),
            Code::CustomFont(on) => self.style.custom_font = on,
            Code::Mode(letter, on) => self.style.set_mode(letter, on),
            Code::Outline { colour, neighbours } => {
                let colour = match colour {
                    b'$' => OutlineColour::Pen,
                    b'!' => OutlineColour::Hollow,
                    _ => OutlineColour::Fixed(crate::spec::p8scii::parameter(colour) as u8),
                };
                self.style.effects.outline = Some(Outline { colour, neighbours });
            }
            Code::Width(width) => (self.style.width, self.style.wide_width) = (Some(width), Some(width + 4)),
            Code::Height(height) => self.style.height = Some(height),
            Code::TabWidth(width) => self.style.tab_width = Some(width),
            Code::WrapAt(x) => self.wrap_at = Some(x),
            Code::Wait(frames) => return Some(Pause::Frames(frames)),
            Code::Delay(frames) => self.delay = frames,
            Code::Clear(colour) => {
                self.spent += shapes::clear(ram, colour);
                self.position = Point::default();
            }
            Code::Poke { address, bytes } => self.poke(ram, address, &text[bytes]),
            Code::Sound(notes) => return Some(Pause::Sound(notes)),
            Code::Unknown => {}
        }
        None
    }

    /// Draws a character at the cursor and moves on. Wrapping forgets to scale its width. [text/wrapping]
    #[inline]
    fn put(&mut self, ram: &mut Ram, glyph: &Glyph) -> Option<Pause> {
        if self.wrap_at.is_some_and(|edge| self.position.x + glyph.width > edge) {
            self.newline(ram);
        }
        let scale = self.style.effects.scale();
        self.previous = self.position;
        self.draw(ram, glyph, self.position);
        self.line_height = self.line_height.max(Some(glyph.height * scale.y));
        self.go_to(self.position + Point::new(glyph.width * scale.x, 0));
        (self.delay > 0).then_some(Pause::Frames(self.delay))
    }

    #[inline]
    fn draw(&mut self, ram: &mut Ram, glyph: &Glyph, position: Point) {
        let colours = Colours { foreground: ram[PEN], background: self.background };
        self.spent += glyph.draw(ram, position - state::camera(ram), self.style.effects, colours);
    }

    #[inline]
    fn go_to(&mut self, position: Point) {
        // No text is long enough to matter out here, and the sums stay clear of overflow.
        const FAR: i32 = 1 << 30;
        self.position = Point::new(position.x.clamp(-FAR, FAR), position.y.clamp(-FAR, FAR));
        self.reached = Point::new(self.reached.x.max(position.x), self.reached.y.max(position.y));
    }

    fn newline(&mut self, ram: &mut Ram) {
        let height = self.line_height.take().unwrap_or_else(|| self.style.cell_height(ram));
        self.go_to(Point::new(self.home.x, self.position.y + height));
        if self.scrolls && self.position.y > LOWEST_LINE {
            self.scroll(ram, SCROLL_ROWS);
        }
    }

    /// The whole screen moves up, but the freed rows are cleared only inside the clip rectangle.
    fn scroll(&mut self, ram: &mut Ram, rows: i32) {
        self.position.y -= rows;
        self.spent += CYCLES_PER_SCROLL;
        let (rows, clip, screen) = (rows.min(SIDE), state::visible(ram), screen_address(ram) / SCREEN_SIZE);
        let screen = &mut banks_mut(ram)[screen];
        screen.copy_within(rows as usize.., 0);
        for y in clip.top.max(SIDE - rows)..clip.bottom {
            clip.columns().for_each(|x| write_pixel(&mut screen[wrap(y)], x, (0, 0xf)));
        }
    }

    fn poke(&mut self, ram: &mut Ram, address: u16, bytes: &[u8]) {
        self.spent += CYCLES_PER_BYTE * bytes.len() as Cycles;
        for (offset, &byte) in bytes.iter().enumerate() {
            ram[usize::from(remap(ram, address.wrapping_add(offset as u16)))] = byte;
        }
    }
}
