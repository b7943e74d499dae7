//! Reading text as characters and control codes.

use std::ops::Range;

use crate::machine::video::Point;
use crate::machine::video::font::{Bitmap, FIRST_GLYPH};

/// One character or control code, with its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    Character(u8),
    OneOff {
        bitmap: Bitmap,
        padded: bool,
    },
    /// A character at an offset from the one before.
    Decoration {
        character: u8,
        offset: Point,
    },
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

/// A place in a text.
pub struct Reader<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

impl Reader<'_> {
    /// The next code. There is none at `\0`, at the end, or if the end cuts it off. [text/newline_and_return]
    #[inline]
    pub fn code(&mut self) -> Option<Code> {
        match *self.text.get(self.at)? {
            0 => None,
            character @ FIRST_GLYPH.. => {
                self.at += 1;
                Some(Code::Character(character))
            }
            _ => self.control_code(),
        }
    }

    fn control_code(&mut self) -> Option<Code> {
        Some(match self.byte()? {
            1 => Code::Repeat(self.number()?),
            2 => Code::Background(self.number()? as u8),
            3 => Code::Move(Point::new(self.number()? - 16, 0)),
            4 => Code::Move(Point::new(0, self.number()? - 16)),
            5 => Code::Move(Point::new(self.number()? - 16, self.number()? - 16)),
            6 => self.command()?,
            7 => self.sound(),
            8 => Code::Backspace,
            b'\t' => Code::Tab,
            b'\n' => Code::Newline,
            11 => {
                let place = self.number()?;
                Code::Decoration { offset: Point::new(place % 4 - 2, place / 4 - 8), character: self.byte()? }
            }
            12 => Code::Foreground(self.number()? as u8),
            b'\r' => Code::Return,
            font => Code::CustomFont(font == 14),
        })
    }

    /// What follows `\^`.
    fn command(&mut self) -> Option<Code> {
        Some(match self.byte()? {
            digit @ b'1'..=b'9' => Code::Wait(1 << (digit - b'1')),
            b'c' => Code::Clear(self.number()? as u8),
            b'd' => Code::Delay(self.number()? as u32),
            b'g' => Code::GoHome,
            b'h' => Code::SetHome,
            b'j' => Code::Jump(Point::new(self.number()? * 4, self.number()? * 4)),
            b'r' => Code::WrapAt(self.number()? * 4),
            b's' => Code::TabWidth(self.number()? * 4),
            b'x' => Code::Width(self.number()?),
            b'y' => Code::Height(self.number()?),
            b'o' => Code::Outline { colour: self.byte()?, neighbours: self.hex(2)? as u8 },
            b'-' => Code::Mode(self.byte()?, false),
            mode @ (b'w' | b't' | b'=' | b'p' | b'i' | b'b' | b'#' | b'u') => Code::Mode(mode, true),
            b'@' => {
                let (address, count) = (self.hex(4)?, self.hex(4)?);
                Code::Poke { address, bytes: self.take(count.into()) }
            }
            b'!' => Code::Poke { address: self.hex(4)?, bytes: self.take(self.text.len()) },
            kind @ (b'.' | b',' | b':' | b';') => {
                let mut bitmap = Bitmap::default();
                for row in &mut bitmap {
                    *row = if matches!(kind, b'.' | b',') { self.byte()? } else { self.hex(2)? as u8 };
                }
                Code::OneOff { bitmap, padded: matches!(kind, b',' | b';') }
            }
            _ => Code::Unknown,
        })
    }

    /// A sound runs to the next space, which is not printed.
    fn sound(&mut self) -> Code {
        let length = self.text[self.at..].iter().take_while(|&&byte| byte != b' ').count();
        let notes = self.take(length);
        self.take(1);
        Code::Sound(notes)
    }

    fn byte(&mut self) -> Option<u8> {
        let byte = *self.text.get(self.at)?;
        self.at += 1;
        Some(byte)
    }

    fn number(&mut self) -> Option<i32> {
        self.byte().map(crate::spec::p8scii::parameter)
    }

    fn hex(&mut self, digits: usize) -> Option<u16> {
        (0..digits)
            .try_fold(0, |value: u16, _| Some(value << 4 | char::from(self.byte()?).to_digit(16).unwrap_or(0) as u16))
    }

    /// Up to `count` bytes.
    fn take(&mut self, count: usize) -> Range<usize> {
        let start = self.at;
        self.at = self.text.len().min(start + count);
        start..self.at
    }
}
