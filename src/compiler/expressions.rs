//! The grammar of expressions.

use std::ops::Range;

use super::parser::{Parsed, Parser};
use super::scope::Access;
use super::token::{self, Kind};

/// As much as a statement needs to know about an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// A name alone, which is not yet known to be read or assigned.
    Name(Range<usize>),
    Field,
    Call,
    Other,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            parser.operand()?;
            while parser.accept_operator() {
                parser.operand()?;
            }
            Ok(())
        })
    }

    pub(super) fn expression_list(&mut self) -> Parsed {
        self.expression()?;
        while self.accept(",") {
            self.expression()?;
        }
        Ok(())
    }

    /// An expression that is stored under a name, which tracebacks use if it is a function.
    pub(super) fn value_named(&mut self, name: Range<usize>) -> Parsed {
        if self.sees("function") {
            self.function(Some(name))?;
            if !self.accept_operator() {
                return Ok(());
            }
        }
        self.expression()
    }

    fn operand(&mut self) -> Parsed {
        while matches!(self.peek(), Kind::Word(word) if token::is_unary_operator(word)) {
            self.copy();
        }
        match self.peek() {
            Kind::Number(_) | Kind::Text(_) | Kind::Word("nil" | "true" | "false" | "...") => self.copy(),
            Kind::Word("{") => self.table()?,
            Kind::Word("function") => self.function(None)?,
            // As a value it gives only its first result.
            Kind::Word("?") => {
                self.insert(b"(");
                self.print_shorthand()?;
                self.insert(b")");
            }
            _ => {
                let shape = self.suffixed()?;
                self.read(shape);
            }
        }
        Ok(())
    }

    pub(super) fn read(&mut self, shape: Shape) {
        self.note(&shape, Access::Read);
    }

    fn note(&mut self, shape: &Shape, access: Access) {
        if let Shape::Name(span) = shape {
            self.scopes.access(self.text(span.clone()), span.clone(), access);
        }
    }

    /// A name or a bracketed expression, with any fields and calls after it.
    pub(super) fn suffixed(&mut self) -> Parsed<Shape> {
        let opening = self.span();
        let mut shape = if self.accept("(") {
            self.expression()?;
            self.close(")", opening)?;
            Shape::Other
        } else {
            self.name().map_err(|_| self.expected("a value"))?;
            Shape::Name(opening)
        };
        loop {
            let (opening, next) = (self.span(), self.peek());
            let access = match next {
                Kind::Word("." | "[" | ":") => Access::Read,
                Kind::Word("(" | "{") | Kind::Text(_) => Access::Call,
                _ => return Ok(shape),
            };
            self.note(&shape, access);
            shape = if self.accept(".") {
                self.name()?;
                Shape::Field
            } else if self.accept("[") {
                self.expression()?;
                self.close("]", opening)?;
                Shape::Field
            } else {
                if self.accept(":") {
                    self.name()?;
                }
                self.arguments()?;
                Shape::Call
            };
        }
    }

    fn arguments(&mut self) -> Parsed {
        let opening = self.span();
        match self.peek() {
            Kind::Text(_) => self.copy(),
            Kind::Word("{") => self.table()?,
            _ => {
                self.expect("(")?;
                if !self.sees(")") {
                    self.expression_list()?;
                }
                self.close(")", opening)?;
            }
        }
        Ok(())
    }

    /// `?` calls whatever `print` names, with the rest of the line. [syntax/print_shorthand]
    pub(super) fn print_shorthand(&mut self) -> Parsed {
        self.scopes.access(b"print", self.span(), Access::Call);
        self.replace("print(");
        self.short_forms += 1;
        if !matches!(self.peek(), Kind::EndOfLine | Kind::EndOfCode) {
            self.expression_list()?;
        }
        self.short_forms -= 1;
        self.insert(b")");
        Ok(())
    }

    fn table(&mut self) -> Parsed {
        let opening = self.span();
        self.copy();
        while !self.sees("}") && self.peek() != Kind::EndOfCode {
            let key = self.span();
            if self.accept("[") {
                self.expression()?;
                self.close("]", key)?;
                self.expect("=")?;
                self.expression()?;
            } else if self.peek() == Kind::Name && self.peek_second() == Kind::Word("=") {
                self.copy();
                self.expect("=")?;
                self.value_named(key)?;
            } else {
                self.expression()?;
            }
            if !self.accept(",") && !self.accept(";") {
                break;
            }
        }
        self.close("}", opening)
    }

    fn function(&mut self, name: Option<Range<usize>>) -> Parsed {
        let opening = self.span();
        self.copy();
        self.out.begin_function(name.map(|span| self.text(span)));
        self.function_body(opening, false)
    }

    pub(super) fn function_body(&mut self, opening: Range<usize>, is_method: bool) -> Parsed {
        let start = self.position();
        self.scoped(|parser| {
            if is_method {
                parser.declare(b"self")?;
            }
            let bracket = parser.span();
            parser.expect("(")?;
            let mut more = !parser.sees(")");
            while more && !parser.accept("...") {
                let name = parser.name()?;
                parser.declare(name)?;
                more = parser.accept(",");
            }
            parser.close(")", bracket)?;
            parser.block()?;
            parser.close("end", opening)
        })?;
        let end = self.position();
        if let Some(notes) = &mut self.scopes.notes {
            notes.function(start..end);
        }
        Ok(())
    }
}
