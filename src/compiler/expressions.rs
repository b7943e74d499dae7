//! The grammar of expressions.

use std::mem;
use std::ops::Range;

use super::parser::{Mark, Operation, Parser};
use super::token::{self, TokenKind};
use super::tree::Kind;

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.nest();
        self.operation();
        self.unnest();
    }

    pub(super) fn expression_list(&mut self) {
        self.expression();
        while self.accept(",") {
            self.expression();
        }
    }

    /// An expression that is stored under a name. A function there nests no deeper than a function statement.
    pub(super) fn stored_value(&mut self) {
        if self.sees("function") { self.operation() } else { self.expression() }
    }

    /// Operands and their operators. These wait on a stack of their own, as a chain of them has no limit.
    fn operation(&mut self) {
        let outer = self.operations.len();
        loop {
            while matches!(self.peek(), TokenKind::Word(word) if token::is_unary_operator(word)) {
                let start = self.mark();
                self.operations.push(Operation { kind: Kind::Unary, start, priority: token::UNARY_PRIORITY });
                self.advance();
            }
            let mut start = self.mark();
            self.operand();
            let next = if let TokenKind::Word(word) = self.peek() { token::binary_priority(word) } else { None };
            while self.operations.len() > outer
                && let Some(done) = self.operations.pop_if(|it| next.is_none_or(|(left, _)| left <= it.priority))
            {
                start = done.start;
                self.finish(done.kind, start);
            }
            let Some((_, priority)) = next else { return };
            self.operations.push(Operation { kind: Kind::Binary, start, priority });
            self.advance();
        }
    }

    fn operand(&mut self) {
        match self.peek() {
            TokenKind::Number(_) | TokenKind::Text(_) | TokenKind::Word("nil" | "true" | "false") => {
                self.leaf(Kind::Literal);
            }
            TokenKind::Word("...") => self.leaf(Kind::Vararg),
            TokenKind::Word("{") => self.table(),
            TokenKind::Word("?") => self.print_shorthand(),
            TokenKind::Word("function") => {
                let (start, opening) = (self.mark(), self.span());
                self.advance();
                self.function_body(start, opening, false);
            }
            _ => self.suffixed(),
        }
    }

    /// A name or a bracketed expression, with any fields and calls after it.
    pub(super) fn suffixed(&mut self) {
        let (start, opening) = (self.mark(), self.span());
        if self.accept("(") {
            self.expression();
            self.close(")", opening);
            self.finish(Kind::Parenthesized, start);
        } else {
            self.variable("a value");
        }
        loop {
            let opening = self.span();
            let kind = match self.peek() {
                TokenKind::Word(".") => {
                    self.advance();
                    self.name(Kind::Key);
                    Kind::Field
                }
                TokenKind::Word("[") => {
                    self.advance();
                    self.expression();
                    self.close("]", opening);
                    Kind::Index
                }
                TokenKind::Word(":") => {
                    self.advance();
                    self.name(Kind::Key);
                    self.arguments();
                    Kind::MethodCall
                }
                TokenKind::Word("(" | "{") | TokenKind::Text(_) => {
                    self.arguments();
                    Kind::Call
                }
                _ => return,
            };
            self.finish(kind, start);
        }
    }

    fn arguments(&mut self) {
        let opening = self.span();
        match self.peek() {
            TokenKind::Text(_) => self.leaf(Kind::Literal),
            TokenKind::Word("{") => self.table(),
            TokenKind::Word("(") => {
                self.advance();
                if !self.sees(")") {
                    self.expression_list();
                }
                self.close(")", opening);
            }
            _ => self.expected("`(`"),
        }
    }

    /// `?` calls whatever `print` names, with the rest of the line. [syntax/print_shorthand]
    pub(super) fn print_shorthand(&mut self) {
        let start = self.mark();
        self.leaf(self.resolve(b"print"));
        self.short_forms += 1;
        if !matches!(self.peek(), TokenKind::EndOfLine | TokenKind::EndOfCode) {
            self.expression_list();
        }
        self.short_forms -= 1;
        self.finish(Kind::Print, start);
    }

    fn table(&mut self) {
        let (start, opening) = (self.mark(), self.span());
        self.advance();
        while !self.sees("}") && self.peek() != TokenKind::EndOfCode {
            let (entry, bracket) = (self.mark(), self.span());
            if self.accept("[") {
                self.expression();
                self.close("]", bracket);
                self.expect("=");
                self.expression();
                self.finish(Kind::Entry, entry);
            } else if self.peek() == TokenKind::Name && self.peek_second() == TokenKind::Word("=") {
                self.leaf(Kind::Key);
                self.expect("=");
                self.stored_value();
                self.finish(Kind::Entry, entry);
            } else {
                self.expression();
            }
            if !self.accept(",") && !self.accept(";") {
                break;
            }
        }
        self.close("}", opening);
        self.finish(Kind::Table, start);
    }

    /// From the parameters to the `end`. `opening` is the keyword `function`.
    pub(super) fn function_body(&mut self, start: Mark, opening: Range<usize>, is_method: bool) {
        let scope = self.enter_scope();
        let outer_locals = mem::replace(&mut self.outer_locals, scope);
        if is_method {
            self.finish(Kind::Declaration, self.mark());
        }
        let bracket = self.span();
        self.expect("(");
        let mut has_more = !self.sees(")");
        while has_more && !self.sees("...") {
            self.name(Kind::Declaration);
            has_more = self.accept(",");
        }
        if has_more {
            self.leaf(Kind::Vararg);
        }
        self.declare(start);
        self.close(")", bracket);
        self.block();
        self.close("end", opening);
        self.outer_locals = outer_locals;
        self.leave_scope(scope);
        self.finish(Kind::Function, start);
    }
}
