//! Splits code into tokens.

use super::token::{self, Token, TokenKind};
use super::{Dialect, SyntaxError};
use crate::spec::fix::Fix;
use crate::spec::long_bracket::LongBracket;
use crate::spec::p8scii;

#[derive(Default)]
pub struct Lexed {
    /// Ends with [`TokenKind::EndOfCode`].
    pub tokens: Vec<Token>,
    /// The contents of the string literals.
    pub strings: Vec<Vec<u8>>,
    pub errors: Vec<SyntaxError>,
}

/// A faulty number or string is still a token, and a character that starts no token is left out.
pub fn lex(code: &[u8], dialect: Dialect) -> Lexed {
    let mut lexer = Lexer { code, at: 0, dialect, lexed: Lexed::default() };
    lexer.lexed.tokens.reserve(code.len() / 3);
    let mut starts_line = false;
    loop {
        starts_line |= lexer.skip_blanks();
        let start = lexer.at;
        let Some(kind) = lexer.token() else { continue };
        let tokens = &mut lexer.lexed.tokens;
        // PICO-8 counts without parsing, so that what it takes for a sign is not always a unary operator.
        if let (TokenKind::Number(_), [.., before, sign]) = (kind, &mut tokens[..])
            && matches!(sign.kind, TokenKind::Word("-" | "~"))
        {
            sign.is_counted = sign.span.end != start || before.kind.ends_value();
        }
        tokens.push(Token { kind, span: start..lexer.at, starts_line, is_counted: kind.is_counted() });
        starts_line = false;
        if kind == TokenKind::EndOfCode {
            return lexer.lexed;
        }
    }
}

/// Glyphs are letters, and so are the two kana accents. [syntax/glyph_names]
fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | 30 | 31 | 128..)
}

/// Whether a name may have this character after its first.
pub fn is_in_name(byte: u8) -> bool {
    is_letter(byte) || byte.is_ascii_digit()
}

#[cfg(feature = "cli")]
pub fn is_name(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| is_letter(first))
        && text.iter().all(|&byte| is_in_name(byte))
        && token::keyword(text).is_none()
}

struct Lexer<'a> {
    code: &'a [u8],
    at: usize,
    dialect: Dialect,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.code[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn error(&mut self, start: usize, message: String) {
        self.lexed.errors.push(SyntaxError { span: start..self.at, message });
    }

    /// Passes spaces and comments, and tells whether a line ended among them.
    fn skip_blanks(&mut self) -> bool {
        let mut line_ended = false;
        loop {
            match self.rest() {
                [b'\n', ..] => (line_ended, self.at) = (true, self.at + 1),
                [b' ' | b'\t' | b'\r' | 11 | 12, ..] => self.at += 1,
                [b'-', b'-', after @ ..] if LongBracket::open(after).is_some() => self.long_comment(),
                [b'-', b'-', ..] | [b'/', b'/', ..] => self.skip_while(|byte| byte != b'\n'),
                _ => return line_ended,
            }
        }
    }

    fn token(&mut self) -> Option<TokenKind> {
        let start = self.at;
        let text = match self.rest() {
            [] => return Some(TokenKind::EndOfCode),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return Some(self.number()),
            [first, ..] if is_letter(*first) => {
                self.skip_while(is_in_name);
                return Some(token::keyword(&self.code[start..self.at]).map_or(TokenKind::Name, TokenKind::Word));
            }
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote),
            rest if LongBracket::open(rest).is_some() => {
                let text = self.long_brackets("string");
                text.strip_prefix(b"\n").unwrap_or(text).to_vec()
            }
            _ => return self.punctuation(),
        };
        self.lexed.strings.push(text);
        Some(TokenKind::Text(self.lexed.strings.len() - 1))
    }

    fn punctuation(&mut self) -> Option<TokenKind> {
        let Some(word) = token::punctuation(self.rest()) else {
            let character = p8scii::to_char(self.code[self.at]).escape_debug();
            self.at += 1;
            self.error(self.at - 1, format!("unexpected character `{character}`"));
            return None;
        };
        self.at += word.len();
        if self.rest().starts_with(b"=") && token::has_compound_form(word) {
            self.at += 1;
            return Some(TokenKind::Compound(word));
        }
        Some(TokenKind::Word(word))
    }

    /// A number ends at the first character that is foreign to its base. [syntax/number_token_runs]
    fn number(&mut self) -> TokenKind {
        let start = self.at;
        let (prefix, is_hex) = match self.rest() {
            [b'0', b'x' | b'X', ..] => (2, true),
            [b'0', b'b' | b'B', b'0'..=b'9' | b'.', ..] => (2, false),
            _ => (0, false),
        };
        self.at += prefix;
        self.skip_while(|byte| byte == b'.' || byte.is_ascii_digit() || is_hex && byte.is_ascii_hexdigit());
        let text = &self.code[start..self.at];
        let number = Fix::parse(text);
        if number.is_none() {
            let hint = if text.ends_with(b"..") { ": put a space before `..`" } else { "" };
            self.error(start, format!("malformed number{hint}"));
        }
        TokenKind::Number(number.unwrap_or_default())
    }

    fn quoted(&mut self, quote: u8) -> Vec<u8> {
        let start = self.at;
        let mut text = Vec::new();
        self.at += 1;
        while let Some(&byte) = self.rest().first().filter(|&&byte| byte != b'\n') {
            self.at += 1;
            match byte {
                b'\\' => text.extend(self.escape()),
                _ if byte == quote => return text,
                _ => text.push(byte),
            }
        }
        self.error(start, "this string does not end on its line".to_owned());
        text
    }

    /// What follows a backslash. [syntax/string_escapes]
    fn escape(&mut self) -> Option<u8> {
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
                return None;
            }
            letter => (1, CONTROLS.iter().position(|known| Some(known) == letter).map_or(256, |at| at as u32 + 1)),
        };
        self.at += length.min(rest.len());
        let byte = u8::try_from(value).ok();
        if byte.is_none() {
            self.error(start, "invalid escape sequence".to_owned());
        }
        byte
    }

    fn long_comment(&mut self) {
        self.at += 2;
        let nesting = LongBracket::open(self.rest()).filter(|_| self.dialect == Dialect::Old && self.rest()[1] == b'[');
        let mut inside = self.long_brackets("comment");
        let Some((bracket, _)) = nesting else { return };
        let mut open = 0;
        loop {
            open += inside.windows(2).filter(|pair| pair == b"[[").count();
            let Some((more, after)) = bracket.close(self.rest()).filter(|_| open > 0) else { return };
            inside = more;
            open -= 1;
            self.at = self.code.len() - after.len();
        }
    }

    /// Passes `[==[ ... ]==]` and gives what is inside.
    fn long_brackets(&mut self, what: &str) -> &'a [u8] {
        let start = self.at;
        let (bracket, rest) = LongBracket::open(self.rest()).expect("the caller saw the bracket");
        self.at = self.code.len() - rest.len();
        let (inside, after) = bracket.close(rest).unwrap_or_else(|| {
            self.error(start, format!("this long {what} has no `{}` to end it", bracket.closing()));
            (rest, &[])
        });
        self.at = self.code.len() - after.len();
        inside
    }
}
