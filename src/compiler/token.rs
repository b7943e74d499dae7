//! The words of PICO-8's dialect.

use std::ops::Range;

use crate::spec::fix::Fix;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
    /// Line breaks inside long strings and long comments do not count. [syntax/short_if_closed_early]
    pub starts_line: bool,
    /// Whether PICO-8 counts it against its limit of 8192.
    pub is_counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number(Fix),
    /// An index into the lexer's strings.
    Text(usize),
    /// A keyword or a piece of punctuation, as it is written.
    Word(&'static str),
    /// `+=` and its kin, by the operator alone.
    Compound(&'static str),
    /// What the parser sees at a line break while it is inside a short `if`, a short `while` or a `?`.
    EndOfLine,
    EndOfCode,
}

pub const KEYWORDS: [&str; 22] = [
    "end", "if", "then", "local", "function", "and", "do", "for", "return", "or", "else", "true", "false", "in", "not",
    "elseif", "nil", "while", "break", "goto", "repeat", "until",
];

pub fn keyword(name: &[u8]) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|keyword| keyword.as_bytes() == name)
}

/// Takes the longest piece of punctuation from the start of `code`.
pub fn punctuation(code: &[u8]) -> Option<&'static str> {
    let candidates: &[&'static str] = match code.first()? {
        b'(' => &["("],
        b')' => &[")"],
        b',' => &[","],
        b'=' => &["==", "="],
        b'.' => &["...", "..", "."],
        b'<' => &["<<>", "<<", "<=", "<"],
        b'>' => &[">>>", ">><", ">>", ">=", ">"],
        b'^' => &["^^", "^"],
        b'~' => &["~=", "~"],
        b':' => &["::", ":"],
        _ => &["[", "]", "+", "-", "*", "/", "{", "}", "#", "%", "!=", "\\", "&", "|", "@", "$", "?", ";"],
    };
    candidates.iter().copied().find(|word| code.starts_with(word.as_bytes()))
}

/// How tightly a unary operator holds its operand.
pub const UNARY_PRIORITY: u8 = 12;

/// How tightly a binary operator holds its left and its right operand, as in `vm/lua.patch` and `vm/operators.h`.
pub fn binary_priority(word: &str) -> Option<(u8, u8)> {
    Some(match word {
        "or" => (1, 1),
        "and" => (2, 2),
        "==" | "~=" | "!=" | "<" | "<=" | ">" | ">=" => (3, 3),
        "|" => (4, 4),
        "~" | "^^" => (5, 5),
        "&" => (6, 6),
        "<<" | ">>" | ">>>" | "<<>" | ">><" => (7, 7),
        ".." => (9, 8),
        "+" | "-" => (10, 10),
        "*" | "/" | "\\" | "%" => (11, 11),
        "^" => (14, 13),
        _ => return None,
    })
}

pub fn is_unary_operator(word: &str) -> bool {
    matches!(word, "not" | "-" | "#" | "~" | "@" | "%" | "$")
}

pub fn has_compound_form(word: &str) -> bool {
    matches!(word, "+" | "-" | "*" | "/" | "\\" | "%" | "^" | ".." | "&" | "|" | "^^")
        || matches!(word, "<<" | ">>" | ">>>" | "<<>" | ">><")
}

impl TokenKind {
    /// Whether PICO-8 counts such a token, unless it is a number's sign.
    pub fn is_counted(self) -> bool {
        !matches!(self, Self::Word("," | "." | ":" | ";" | "::" | ")" | "]" | "}" | "end" | "local") | Self::EndOfCode)
    }

    /// Whether PICO-8's counter takes a `-` or a `~` after such a token for an operator, and not for a sign.
    pub fn ends_value(self) -> bool {
        matches!(self, Self::Name | Self::Number(_) | Self::Text(_) | Self::Word(")" | "]" | "}" | ";" | "end"))
    }
}
