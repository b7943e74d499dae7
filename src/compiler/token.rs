//! The words of PICO-8's dialect.

use std::ops::Range;

use crate::spec::fix::Fix;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Line breaks inside long strings and long comments do not count. [syntax/short_if_closed_early]
    pub starts_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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

/// How the patched Lua spells a binary operator: see `vm/operators.h`.
pub fn binary_operator(word: &'static str) -> Option<&'static str> {
    Some(match word {
        "!=" => "~=",
        "^^" => "~",
        "<<" => "\x01",
        ">>" => "\x02",
        ">>>" => "\x03",
        "<<>" => "\x04",
        ">><" => "\x05",
        "+" | "-" | "*" | "/" | "\\" | "%" | "^" | ".." | "&" | "|" | "~" => word,
        "==" | "~=" | "<" | "<=" | ">" | ">=" | "and" | "or" => word,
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

/// The count that PICO-8 holds to its limit of 8192.
pub fn count(tokens: &[Token]) -> usize {
    let ends_value = |token: &Token| {
        matches!(token.kind, Kind::Name | Kind::Number(_) | Kind::Text(_) | Kind::Word(")" | "]" | "}" | ";" | "end"))
    };
    let is_sign = |at: usize| {
        let number = tokens.get(at + 1).filter(|next| matches!(next.kind, Kind::Number(_)));
        number.is_some_and(|next| next.span.start == tokens[at].span.end) && at > 0 && !ends_value(&tokens[at - 1])
    };
    let is_free = |at: usize| match tokens[at].kind {
        Kind::Word("," | "." | ":" | ";" | "::" | ")" | "]" | "}" | "end" | "local") | Kind::EndOfCode => true,
        Kind::Word("-" | "~") => is_sign(at),
        _ => false,
    };
    (0..tokens.len()).filter(|&at| !is_free(at)).count()
}
