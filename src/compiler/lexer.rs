//! Splits code into tokens.

use super::token::{self, Kind, Token};
use super::{Dialect, SyntaxError};
use crate::spec::fix::Fix;
use crate::spec::long_bracket::LongBracket;
use crate::spec::p8scii;

pub struct Lexed {
    /// Ends with [`Kind::EndOfCode`].
    pub tokens: Vec<Token>,
    /// The contents of the string literals.
    pub strings: Vec<Vec<u8>>,
}

pub fn lex(code: &[u8], dialect: Dialect) -> Result<Lexed, SyntaxError> {
    let mut lexer = Lexer { code, at: 0, dialect, strings: Vec::new() };
    let mut tokens = Vec::with_capacity(code.len() / 3);
    loop {
        let starts_line = lexer.skip_blanks()?;
        let start = lexer.at;
        let kind = lexer.token()?;
        tokens.push(Token { kind, span: start..lexer.at, starts_line });
        if kind == Kind::EndOfCode {
            return Ok(Lexed { tokens, strings: lexer.strings });
        }
    }
}

/// Leaves out what is not a token.
pub fn lex_past_mistakes(code: &[u8]) -> Lexed {
    let mut lexer = Lexer { code, at: 0, dialect: Dialect::Current, strings: Vec::new() };
    let mut tokens: Vec<Token> = Vec::with_capacity(code.len() / 3);
    while tokens.last().is_none_or(|token| token.kind != Kind::EndOfCode) {
        let Ok(starts_line) = lexer.skip_blanks() else { continue };
        let start = lexer.at;
        match lexer.token() {
            Ok(kind) => tokens.push(Token { kind, span: start..lexer.at, starts_line }),
            Err(_) => lexer.at = lexer.at.clamp(start + 1, code.len()),
        }
    }
    Lexed { tokens, strings: lexer.strings }
}

/// Glyphs are letters, and so are the two kana accents. [syntax/glyph_names]
fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | 30 | 31 | 128..)
}

struct Lexer<'a> {
    code: &'a [u8],
    at: usize,
    dialect: Dialect,
    strings: Vec<Vec<u8>>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.code[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn error(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError { span: start..self.at.min(self.code.len()), message: message.into() }
    }

    /// Passes spaces and comments, and tells whether a line ended among them.
    fn skip_blanks(&mut self) -> Result<bool, SyntaxError> {
        let mut line_ended = false;
        loop {
            match self.rest() {
                [b'\n', ..] => (line_ended, self.at) = (true, self.at + 1),
                [b' ' | b'\t' | b'\r' | 11 | 12, ..] => self.at += 1,
                [b'-', b'-', after @ ..] if LongBracket::open(after).is_some() => self.long_comment()?,
                [b'-', b'-', ..] | [b'/', b'/', ..] => self.skip_while(|byte| byte != b'\n'),
                _ => return Ok(line_ended),
            }
        }
    }

    fn token(&mut self) -> Result<Kind, SyntaxError> {
        let start = self.at;
        let text = match self.rest() {
            [] => return Ok(Kind::EndOfCode),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return self.number(),
            [first, ..] if is_letter(*first) => {
                self.skip_while(|byte| is_letter(byte) || byte.is_ascii_digit());
                return Ok(token::keyword(&self.code[start..self.at]).map_or(Kind::Name, Kind::Word));
            }
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote)?,
            rest if LongBracket::open(rest).is_some() => {
                let text = self.long_brackets("string")?;
                text.strip_prefix(b"\n").unwrap_or(text).to_vec()
            }
            _ => return self.punctuation(),
        };
        self.strings.push(text);
        Ok(Kind::Text(self.strings.len() - 1))
    }

    fn punctuation(&mut self) -> Result<Kind, SyntaxError> {
        let Some(word) = token::punctuation(self.rest()) else {
            let character = p8scii::to_char(self.code[self.at]).escape_debug();
            self.at += 1;
            return Err(self.error(self.at - 1, format!("unexpected character `{character}`")));
        };
        self.at += word.len();
        if self.rest().starts_with(b"=") && token::has_compound_form(word) {
            self.at += 1;
            return Ok(Kind::Compound(word));
        }
        Ok(Kind::Word(word))
    }

    /// A number ends at the first character that is foreign to its base. [syntax/number_token_runs]
    fn number(&mut self) -> Result<Kind, SyntaxError> {
        let start = self.at;
        let (prefix, is_hex) = match self.rest() {
            [b'0', b'x' | b'X', ..] => (2, true),
            [b'0', b'b' | b'B', b'0'..=b'9' | b'.', ..] => (2, false),
            _ => (0, false),
        };
        self.at += prefix;
        self.skip_while(|byte| byte == b'.' || byte.is_ascii_digit() || is_hex && byte.is_ascii_hexdigit());
        let text = &self.code[start..self.at];
        let hint = if text.ends_with(b"..") { ": put a space before `..`" } else { "" };
        Fix::parse(text).map(Kind::Number).ok_or_else(|| self.error(start, format!("malformed number{hint}")))
    }

    fn quoted(&mut self, quote: u8) -> Result<Vec<u8>, SyntaxError> {
        let start = self.at;
        let mut text = Vec::new();
        self.at += 1;
        loop {
            let byte = self.rest().first().copied().filter(|&byte| byte != b'\n');
            let byte = byte.ok_or_else(|| self.error(start, "this string does not end on its line"))?;
            self.at += 1;
            match byte {
                b'\\' => text.extend(self.escape()?),
                _ if byte == quote => return Ok(text),
                _ => text.push(byte),
            }
        }
    }

    /// What follows a backslash. [syntax/string_escapes]
    fn escape(&mut self) -> Result<Option<u8>, SyntaxError> {
        /// The letters for characters 1 to 13.
        const CONTROLS: &[u8] = b"*#-|+^abtnvfr";
        let start = self.at - 1;
        let rest = self.rest();
        let digits = |from: usize, most: usize, radix: u32| {
            let found = rest[from..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
            found.fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit))
        };
        let (length, value) = match rest.first() {
            Some(b'0'..=b'9') => digits(0, 3, 10),
            Some(b'x') if digits(1, 2, 16).0 == 2 => (3, digits(1, 2, 16).1),
            Some(&byte @ (b'\\' | b'"' | b'\'' | b'\n')) => (1, byte.into()),
            Some(b'z') => {
                self.at += 1;
                self.skip_while(|byte| byte.is_ascii_whitespace());
                return Ok(None);
            }
            letter => (1, CONTROLS.iter().position(|known| Some(known) == letter).map_or(256, |at| at as u32 + 1)),
        };
        self.at += length;
        u8::try_from(value).map(Some).map_err(|_| self.error(start, "invalid escape sequence"))
    }

    fn long_comment(&mut self) -> Result<(), SyntaxError> {
        self.at += 2;
        let nesting = LongBracket::open(self.rest()).filter(|_| self.dialect == Dialect::Old && self.rest()[1] == b'[');
        let mut inside = self.long_brackets("comment")?;
        let Some((bracket, _)) = nesting else { return Ok(()) };
        let mut open = 0;
        loop {
            open += inside.windows(2).filter(|pair| pair == b"[[").count();
            let Some((more, after)) = bracket.close(self.rest()).filter(|_| open > 0) else { return Ok(()) };
            inside = more;
            open -= 1;
            self.at = self.code.len() - after.len();
        }
    }

    /// Passes `[==[ ... ]==]` and gives what is inside.
    fn long_brackets(&mut self, what: &str) -> Result<&'a [u8], SyntaxError> {
        let start = self.at;
        let (bracket, rest) = LongBracket::open(self.rest()).expect("the caller saw the bracket");
        self.at = self.code.len() - rest.len();
        let unended = || self.error(start, format!("this long {what} has no `{}` to end it", bracket.closing()));
        let (inside, after) = bracket.close(rest).ok_or_else(unended)?;
        self.at = self.code.len() - after.len();
        Ok(inside)
    }
}
