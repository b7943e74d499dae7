//! Reading text as characters and control codes.

use std::ops::Range;

use crate::machine::video::Point;
use crate::machine::video::font::{Bitmap, FIRST_GLYPH};
use crate::spec::p8scii;

/// One character or control code, with its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    Character(u8),
    OneOff {
        bitmap: Bitmap,
        padded: bool,
    },
    /// The next character goes at an offset from the one before.
    Decorate(Point),
    /// The next code, so many times.
    Repeat(i32),
    Newline,
    Return,
    Backspace,
    Tab,
    Move(Point),
    Jump(Point),
    GoHome,
    SetHome,
    Foreground(u8),
    Background(u8),
    CustomFont(bool),
    /// A letter of `wt=pib#uo`, turned on or off.
    Mode(u8, bool),
    Outline {
        colour: u8,
        neighbours: u8,
    },
    Width(i32),
    Height(i32),
    TabWidth(i32),
    WrapAt(i32),
    Wait(u32),
    Delay(u32),
    Clear(u8),
    Poke {
        address: u16,
        bytes: Range<usize>,
    },
    Sound(Range<usize>),
    Unknown,
}

/// A place in a text. PICO-8 really appends the final newline, so a code that the end cuts off may take it for a
/// parameter. [text/cut_off_codes]
pub struct Reader<'a> {
    pub text: &'a [u8],
    pub ends_with_newline: bool,
    pub at: usize,
}

impl Reader<'_> {
    /// The next code. There is none at `\0`, or at the end.
    #[inline]
    pub fn code(&mut self) -> Option<Code> {
        match self.peek()? {
            0 => None,
            byte => {
                self.at += 1;
                Some(if byte < FIRST_GLYPH { self.control_code(byte) } else { Code::Character(byte) })
            }
        }
    }

    #[inline]
    fn control_code(&mut self, byte: u8) -> Code {
        match byte {
            1 => Code::Repeat(self.number()),
            2 => Code::Background(self.number() as u8),
            3 => Code::Move(Point::new(self.number() - 16, 0)),
            4 => Code::Move(Point::new(0, self.number() - 16)),
            5 => Code::Move(Point::new(self.number() - 16, self.number() - 16)),
            6 => self.command(),
            7 => self.sound(),
            8 => Code::Backspace,
            b'\t' => Code::Tab,
            b'\n' => Code::Newline,
            11 => {
                let place = self.number();
                Code::Decorate(Point::new(place % 4 - 2, place / 4 - 8))
            }
            12 => Code::Foreground(self.number() as u8),
            b'\r' => Code::Return,
            font => Code::CustomFont(font == 14),
        }
    }

    /// What follows `\^`.
    fn command(&mut self) -> Code {
        match self.byte() {
            digit @ b'1'..=b'9' => Code::Wait(1 << (digit - b'1')),
            b'c' => Code::Clear(self.number() as u8),
            b'd' => Code::Delay(self.number() as u32),
            b'g' => Code::GoHome,
            b'h' => Code::SetHome,
            b'j' => Code::Jump(Point::new(self.number() * 4, self.number() * 4)),
            b'r' => Code::WrapAt(self.number() * 4),
            b's' => Code::TabWidth(self.number() * 4),
            b'x' => Code::Width(self.number()),
            b'y' => Code::Height(self.number()),
            b'o' if self.left() >= 2 => Code::Outline { colour: self.byte(), neighbours: self.hex(2) as u8 },
            b'-' => Code::Mode(self.byte(), false),
            mode @ (b'w' | b't' | b'=' | b'p' | b'i' | b'b' | b'#' | b'u') => Code::Mode(mode, true),
            b'@' if self.left() >= 8 => {
                let (address, count) = (self.hex(4), self.hex(4));
                Code::Poke { address, bytes: self.take(count.into()) }
            }
            b'@' => {
                self.take(self.left());
                Code::Unknown
            }
            b'!' => {
                self.ends_with_newline = false;
                Code::Poke { address: self.hex(4), bytes: self.take(self.left()) }
            }
            kind @ (b'.' | b',') if self.left() >= 8 => {
                let rows = self.take(8);
                Code::OneOff { bitmap: self.text[rows].try_into().unwrap_or_default(), padded: kind == b',' }
            }
            kind @ (b':' | b';') if self.left() >= 16 => {
                Code::OneOff { bitmap: std::array::from_fn(|_| self.hex(2) as u8), padded: kind == b';' }
            }
            _ => Code::Unknown,
        }
    }

    /// A sound runs to a newline, or to a space or `\0`, which it swallows, unless that is a parameter. Its sfx and
    /// attributes come first, and after them their letters are notes. [text/sound_parameters]
    fn sound(&mut self) -> Code {
        let start = self.at;
        self.at +=
            self.text[start.min(self.text.len())..].iter().take(2).take_while(|byte| byte.is_ascii_digit()).count();
        loop {
            self.at += match self.peek() {
                Some(b's' | b'z') => 2,
                Some(b'l') if self.left() + usize::from(self.ends_with_newline) > 2 => 3,
                _ => break,
            };
        }
        while let Some(byte) = self.peek().filter(|byte| !matches!(byte, b' ' | b'\n' | 0)) {
            self.at += if matches!(byte, b'i' | b'v' | b'x') { 2 } else { 1 };
        }
        let notes = start..self.at.min(self.text.len());
        self.at += usize::from(matches!(self.peek(), Some(b' ' | 0)));
        Code::Sound(notes)
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied().or((self.ends_with_newline && self.at == self.text.len()).then_some(b'\n'))
    }

    /// Past the end there are zeros.
    fn byte(&mut self) -> u8 {
        self.peek().inspect(|_| self.at += 1).unwrap_or(0)
    }

    fn number(&mut self) -> i32 {
        p8scii::parameter(self.byte())
    }

    fn hex(&mut self, digits: usize) -> u16 {
        (0..digits).fold(0, |value, _| value * 16 + self.number()) as u16
    }

    /// The bytes of the text itself that have not been read.
    fn left(&self) -> usize {
        self.text.len().saturating_sub(self.at)
    }

    /// Up to `count` of those.
    fn take(&mut self, count: usize) -> Range<usize> {
        let (start, count) = (self.at.min(self.text.len()), count.min(self.left()));
        self.at += count;
        start..start + count
    }
}
