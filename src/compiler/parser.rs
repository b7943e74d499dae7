//! The parser's state and its steps over tokens. It checks the grammar and writes Lua as it goes: the rules are in
//! `statements` and `expressions`. Operators need no tree here, as the patched Lua knows their precedence.

use std::ops::Range;

use super::SyntaxError;
use super::emitter::Emitter;
use super::lexer::Lexed;
use super::scope::Scopes;
use super::token::{self, Kind, Token};
use crate::spec::p8scii;

/// Blocks and brackets inside one another. Lua itself stops at 200.
pub const MAX_NESTING: usize = 190;
/// In scope at once, over all enclosing functions. Each may have 200.
const MAX_LOCALS: usize = 1000;

pub type Parsed<T = ()> = Result<T, SyntaxError>;

pub struct Parser<'a> {
    code: &'a [u8],
    lexed: &'a Lexed,
    at: usize,
    nesting: usize,
    /// The first block whose `end` stands further left than it does: the likeliest to lack its own.
    misaligned: Option<Range<usize>>,
    /// How many short forms the end of this line will close.
    pub(super) short_forms: usize,
    pub(super) out: Emitter,
    pub(super) scopes: Scopes<'a>,
    /// Places that only older versions of PICO-8 accept.
    pub(super) outdated: Vec<SyntaxError>,
}

impl<'a> Parser<'a> {
    pub fn new(code: &'a [u8], lexed: &'a Lexed) -> Self {
        let (out, scopes) = Default::default();
        Self { code, lexed, at: 0, nesting: 0, misaligned: None, short_forms: 0, out, scopes, outdated: Vec::new() }
    }

    pub(super) fn peek(&self) -> Kind {
        let token = &self.lexed.tokens[self.at];
        if token.starts_line && self.short_forms > 0 { Kind::EndOfLine } else { token.kind }
    }

    pub(super) fn peek_second(&self) -> Kind {
        self.lexed.tokens.get(self.at + 1).map_or(Kind::EndOfCode, |token| token.kind)
    }

    pub(super) fn is_top_level(&self) -> bool {
        self.nesting == 1
    }

    pub(super) fn is_on_new_line(&self) -> bool {
        self.lexed.tokens[self.at].starts_line
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.lexed.tokens[self.at].span.clone()
    }

    pub(super) fn tokens_since(&self, position: usize) -> &'a [Token] {
        &self.lexed.tokens[position..self.at]
    }

    pub(super) fn last_span(&self) -> Range<usize> {
        self.lexed.tokens[self.at.saturating_sub(1)].span.clone()
    }

    pub(super) fn text(&self, span: Range<usize>) -> &'a [u8] {
        &self.code[span]
    }

    /// Writes the next token as it is, and passes it.
    pub(super) fn copy(&mut self) {
        let token = &self.lexed.tokens[self.at];
        match token.kind {
            Kind::Number(number) => self.out.number(number, &token.span),
            Kind::Text(index) => self.out.string(&self.lexed.strings[index], &token.span),
            _ => self.out.word(&self.code[token.span.clone()], &token.span),
        }
        self.at += 1;
    }

    /// Writes `lua` in place of the next token.
    pub(super) fn replace(&mut self, lua: &str) {
        self.at += 1;
        self.insert(lua.as_bytes());
    }

    /// Writes something that the author did not, and credits it to the last token.
    pub(super) fn insert(&mut self, lua: &[u8]) {
        self.out.word(lua, &self.last_span());
    }

    /// Writes the next token if it is a binary operator.
    pub(super) fn accept_operator(&mut self) -> bool {
        let Kind::Word(word) = self.peek() else { return false };
        token::binary_operator(word).map(|lua| self.replace(lua)).is_some()
    }

    pub(super) fn sees(&self, word: &str) -> bool {
        matches!(self.peek(), Kind::Word(next) if next == word)
    }

    pub(super) fn accept(&mut self, word: &str) -> bool {
        self.sees(word).then(|| self.copy()).is_some()
    }

    pub(super) fn expect(&mut self, word: &str) -> Parsed {
        if self.accept(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Expects the word that closes what the token at `opening` began.
    pub(super) fn close(&mut self, word: &str, opening: Range<usize>) -> Parsed {
        if self.sees(word) {
            if word == "end"
                && self.misaligned.is_none()
                && self.is_on_new_line()
                && self.indent(self.span().start) < self.indent(opening.start)
            {
                self.misaligned = Some(opening);
            }
            self.copy();
            return Ok(());
        }
        let is_last = self.peek() == Kind::EndOfCode;
        if is_last && self.passes_mistakes() {
            return Ok(());
        }
        let opening = self.misaligned.clone().filter(|_| is_last && word == "end").unwrap_or(opening);
        let opener = p8scii::to_unicode(self.text(opening.clone()));
        Err(match self.peek() {
            Kind::EndOfCode => SyntaxError { span: opening, message: format!("this `{opener}` has no `{word}`") },
            _ => self.expected(&format!("`{word}` to close `{opener}`")),
        })
    }

    /// Of the line that `offset` is on, if that is near its start.
    fn indent(&self, offset: usize) -> Option<usize> {
        const REACH: usize = 200;
        let before = &self.code[offset.saturating_sub(REACH)..offset];
        let line = &before
            [before.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1).or((offset <= REACH).then_some(0))?..];
        Some(line.iter().take_while(|byte| byte.is_ascii_whitespace()).count())
    }

    pub(super) fn name(&mut self) -> Parsed<&'a [u8]> {
        if self.peek() != Kind::Name {
            return Err(self.expected("a name"));
        }
        self.copy();
        Ok(self.text(self.last_span()))
    }

    pub(super) fn declare(&mut self, name: &'a [u8]) -> Parsed {
        self.scopes.declare(name);
        let (offset, from) = (name.first().and_then(|byte| self.code.element_offset(byte)), self.last_span().end);
        if let Some(notes) = &mut self.scopes.notes {
            notes.declare(offset, from);
        }
        if self.scopes.depth() > MAX_LOCALS {
            return Err(SyntaxError { span: self.last_span(), message: "too many local variables".to_owned() });
        }
        Ok(())
    }

    pub(super) fn expected(&self, what: &str) -> SyntaxError {
        let (span, found) = match self.peek() {
            Kind::EndOfLine => {
                (self.last_span(), "the end of the line, which closes a short `if`, `while` or `?`".into())
            }
            Kind::EndOfCode => (self.last_span(), "the end of the code".into()),
            Kind::Text(_) => (self.span(), "a string".into()),
            _ => (self.span(), format!("`{}`", p8scii::to_unicode(self.text(self.span())))),
        };
        SyntaxError { span, message: format!("expected {what}, found {found}") }
    }

    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            let message = format!("blocks and brackets are nested more than {MAX_NESTING} deep");
            return Err(SyntaxError { span: self.span(), message });
        }
        self.nesting += 1;
        let parsed = rule(self);
        self.nesting -= 1;
        parsed
    }

    /// Runs a rule whose locals end with it.
    pub(super) fn scoped(&mut self, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let depth = self.scopes.depth();
        let parsed = self.nested(rule);
        let end = match self.peek() {
            Kind::Word("end" | "else" | "elseif") | Kind::EndOfCode => self.span().start,
            _ => self.last_span().end,
        };
        self.scopes.leave(depth, end);
        parsed
    }

    /// The index of the next token.
    pub(super) fn position(&self) -> usize {
        self.at
    }

    pub(super) fn passes_mistakes(&self) -> bool {
        self.scopes.notes.is_some() && self.nesting < MAX_NESTING
    }

    /// Goes on to the first token of a line, and gives the tokens from `start` to there: at least one, if any is left.
    pub(super) fn skip_line(&mut self, start: usize) -> &'a [Token] {
        while self.at < self.lexed.tokens.len() - 1 && (self.at == start || !self.is_on_new_line()) {
            self.at += 1;
        }
        &self.lexed.tokens[start..self.at]
    }
}
