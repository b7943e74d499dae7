//! The grammar of statements.

use super::SyntaxError;
use super::expressions::Shape;
use super::parser::{Parsed, Parser};
use super::scope::Access;
use super::token::{self, Kind, Token};

impl Parser<'_> {
    pub fn chunk(&mut self) -> Parsed {
        self.scoped(|parser| {
            parser.statements()?;
            while parser.peek() != Kind::EndOfCode && parser.passes_mistakes() {
                parser.skip_line(parser.position());
                parser.statements()?;
            }
            Ok(())
        })?;
        if self.peek() == Kind::EndOfCode { Ok(()) } else { Err(self.expected("a statement")) }
    }

    pub(super) fn block(&mut self) -> Parsed {
        self.scoped(Self::statements)
    }

    fn ends_block(&self) -> bool {
        matches!(self.peek(), Kind::Word("end" | "else" | "elseif" | "until") | Kind::EndOfLine | Kind::EndOfCode)
    }

    fn statements(&mut self) -> Parsed {
        while !self.ends_block() {
            let (start, short_forms) = (self.position(), self.short_forms);
            match self.statement() {
                Err(_) if self.passes_mistakes() => {
                    self.short_forms = short_forms;
                    self.recover(start)?;
                }
                parsed => parsed?,
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        let opening = self.span();
        match self.peek() {
            Kind::Word(";" | "break") => self.copy(),
            Kind::Word("if") => self.if_statement()?,
            Kind::Word("while") => self.while_statement()?,
            Kind::Word("for") => self.scoped(Self::for_statement)?,
            Kind::Word("function") => self.function_statement()?,
            Kind::Word("local") => self.local_statement()?,
            Kind::Word("return") => self.return_statement()?,
            Kind::Word("do") => {
                self.copy();
                self.block()?;
                self.close("end", opening)?;
            }
            Kind::Word("repeat") => self.scoped(|parser| {
                parser.copy();
                parser.statements()?;
                parser.close("until", opening)?;
                parser.expression()
            })?,
            Kind::Word(word @ ("goto" | "::")) => {
                self.copy();
                self.name()?;
                if word == "::" {
                    self.expect("::")?;
                }
            }
            Kind::Word("?") => {
                self.print_shorthand()?;
                self.insert(b";");
            }
            Kind::Name | Kind::Word("(") => self.call_or_assignment()?,
            _ => return Err(self.expected("a statement")),
        }
        Ok(())
    }

    /// Parses the condition of `if` or `while`, and tells whether the short form follows. For that the condition starts
    /// with a bracket, opens no other once that is closed, and has a statement after it on the keyword's line.
    /// [syntax/short_if, syntax/if_with_brackets, syntax/short_if_goes_on, syntax/short_if_brackets]
    fn condition_is_short(&mut self) -> Parsed<bool> {
        let keyword = self.span();
        self.copy();
        let start = self.position();
        self.expression()?;
        if self.sees("then") || self.sees("do") || self.is_on_new_line() {
            return Ok(false);
        }
        let condition = self.tokens_since(start);
        let Some(rest) = after_brackets(condition) else { return Ok(false) };
        if condition.iter().any(|token| token.starts_line) {
            if rest.is_empty() {
                let message = "PICO-8 0.2.7 does not accept a short form whose condition has a line break".to_owned();
                self.outdated.push(SyntaxError { span: keyword, message });
            }
            return Ok(rest.is_empty());
        }
        Ok(!rest.iter().any(|token| token.kind == Kind::Word("(")))
    }

    /// The rest of the line, or as much of it as belongs to the enclosing block. [syntax/short_if_closed_early]
    fn short_form(&mut self, opener: &[u8], body: fn(&mut Self) -> Parsed) -> Parsed {
        self.insert(opener);
        self.short_forms += 1;
        body(self)?;
        self.short_forms -= 1;
        self.insert(b"end");
        Ok(())
    }

    fn if_statement(&mut self) -> Parsed {
        let opening = self.span();
        if self.condition_is_short()? {
            return self.short_form(b"then", Self::branches);
        }
        self.then()?;
        self.branches()?;
        self.close("end", opening)
    }

    /// `do` may stand for `then`. [syntax/if_do]
    fn then(&mut self) -> Parsed {
        if self.sees("do") {
            self.replace("then");
            return Ok(());
        }
        self.expect("then").map_err(|error| match self.sees("=") {
            true => SyntaxError { message: "`=` assigns: compare with `==`".to_owned(), ..error },
            false => error,
        })
    }

    pub(super) fn branches(&mut self) -> Parsed {
        self.block()?;
        while self.accept("elseif") {
            self.expression()?;
            self.then()?;
            self.block()?;
        }
        if self.accept("else") { self.block() } else { Ok(()) }
    }

    fn while_statement(&mut self) -> Parsed {
        let opening = self.span();
        if self.condition_is_short()? {
            return self.short_form(b"do", Self::block);
        }
        self.expect("do")?;
        self.block()?;
        self.close("end", opening)
    }

    fn for_statement(&mut self) -> Parsed {
        let opening = self.span();
        self.copy();
        let mut names = vec![self.name()?];
        if self.accept("=") {
            self.expression()?;
            self.expect(",")?;
            self.expression()?;
            if self.accept(",") {
                self.expression()?;
            }
        } else {
            while self.accept(",") {
                names.push(self.name()?);
            }
            self.expect("in").map_err(|_| self.expected("`=` or `in`"))?;
            self.expression_list()?;
        }
        names.into_iter().try_for_each(|name| self.declare(name))?;
        self.expect("do")?;
        self.statements()?;
        self.close("end", opening)
    }

    fn function_statement(&mut self) -> Parsed {
        let opening = self.span();
        self.copy();
        self.out.begin_function(None);
        let first = self.span();
        let name = self.name()?;
        let access = if self.sees(".") || self.sees(":") { Access::Read } else { Access::Assign };
        self.scopes.access(name, first.clone(), access);
        while self.accept(".") {
            self.name()?;
        }
        let is_method = self.accept(":");
        if is_method {
            self.name()?;
        }
        self.out.name_function(self.text(first.start..self.last_span().end));
        self.function_body(opening, is_method)
    }

    fn local_statement(&mut self) -> Parsed {
        self.copy();
        let opening = self.span();
        if self.accept("function") {
            self.out.begin_function(Some(self.text(self.span())));
            let name = self.name()?;
            self.declare(name)?;
            return self.function_body(opening, false);
        }
        let mut names = vec![self.name()?];
        while self.accept(",") {
            names.push(self.name()?);
        }
        if self.accept("=") {
            self.values_for(opening)?;
        } else if let (Kind::Compound(word), [name]) = (self.peek(), &names[..]) {
            // Older versions rewrote `x+=1` as text, so that this declares a new `x` from the outer one.
            let message = format!("PICO-8 0.2.7 does not accept `{word}=` after `local`");
            self.outdated.push(SyntaxError { span: self.span(), message });
            self.scopes.access(name, opening, Access::Read);
            self.replace("=");
            [name, compound_operator(word).as_bytes(), b"("].into_iter().for_each(|lua| self.insert(lua));
            self.expression()?;
            self.insert(b");");
        }
        names.into_iter().try_for_each(|name| self.declare(name))
    }

    fn return_statement(&mut self) -> Parsed {
        // The main loop follows the cart's code, and nothing may follow a bare `return`.
        let is_top_level = self.is_top_level();
        if is_top_level {
            self.insert(b"do");
        }
        self.copy();
        if !self.ends_block() && !self.sees(";") {
            self.expression_list()?;
        }
        self.accept(";");
        if is_top_level {
            self.insert(b"end");
        }
        if self.ends_block() { Ok(()) } else { Err(self.expected("the end of the block after `return`")) }
    }

    fn call_or_assignment(&mut self) -> Parsed {
        let start = self.span().start;
        let mut shape = self.suffixed()?;
        let target = start..self.last_span().end;
        if let Kind::Compound(word) = self.peek() {
            self.read(shape.clone());
            self.assign(shape)?;
            self.replace("!");
            self.insert(compound_operator(word).as_bytes());
            return self.expression();
        }
        if !self.sees("=") && !self.sees(",") {
            return if shape == Shape::Call { Ok(()) } else { Err(self.expected("`=` or a call's `(`")) };
        }
        loop {
            self.assign(shape)?;
            if !self.accept(",") {
                break;
            }
            shape = self.suffixed()?;
        }
        self.expect("=")?;
        self.values_for(target)
    }

    fn assign(&mut self, target: Shape) -> Parsed {
        match target {
            Shape::Name(span) => self.scopes.access(self.text(span.clone()), span, Access::Assign),
            Shape::Field => {}
            _ => {
                let message = "only a variable or a field can be assigned to".to_owned();
                return Err(SyntaxError { span: self.last_span(), message });
            }
        }
        Ok(())
    }

    fn values_for(&mut self, target: std::ops::Range<usize>) -> Parsed {
        self.value_named(target)?;
        if self.accept(",") { self.expression_list() } else { Ok(()) }
    }
}

fn compound_operator(word: &'static str) -> &'static str {
    token::binary_operator(word).unwrap_or(word)
}

/// What follows the pair of round brackets that `tokens` start with, if they do.
fn after_brackets(tokens: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    let closing = tokens.iter().position(|token| {
        depth += i32::from(token.kind == Kind::Word("(")) - i32::from(token.kind == Kind::Word(")"));
        depth == 0
    })?;
    (closing > 0).then(|| &tokens[closing + 1..])
}
