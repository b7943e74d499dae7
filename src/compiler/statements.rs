//! The grammar of statements.

use super::SyntaxError;
use super::parser::{Mark, Parser};
use super::token::{Token, TokenKind};
use super::tree::{Form, Kind};

impl Parser<'_> {
    pub(super) fn chunk(&mut self) {
        let (start, scope) = (self.mark(), self.enter_scope());
        self.statements();
        while self.peek() != TokenKind::EndOfCode {
            self.skip_stray_token();
            self.statements();
        }
        self.leave_scope(scope);
        self.finish(Kind::Block, start);
    }

    pub(super) fn block(&mut self) {
        let scope = self.enter_scope();
        self.unscoped_block();
        self.leave_scope(scope);
    }

    /// A block whose locals live in the scope of its statement.
    fn unscoped_block(&mut self) {
        let start = self.mark();
        self.statements();
        self.finish(Kind::Block, start);
    }

    fn ends_block(&self) -> bool {
        use TokenKind::{EndOfCode, EndOfLine, Word};
        matches!(self.peek(), Word("end" | "else" | "elseif" | "until") | EndOfLine | EndOfCode)
    }

    fn statements(&mut self) {
        while !self.ends_block() {
            let start = self.position();
            self.statement();
            self.is_recovering &= self.error_position >= start;
        }
    }

    fn skip_stray_token(&mut self) {
        self.expected("a statement");
        self.advance();
    }

    fn statement(&mut self) {
        let (start, opening) = (self.mark(), self.span());
        let kind = match self.peek() {
            TokenKind::Word(";") => return self.advance(),
            TokenKind::Word("break") => return self.leaf(Kind::Break),
            TokenKind::Word("?") => return self.print_shorthand(),
            TokenKind::Name | TokenKind::Word("(") => return self.call_or_assignment(),
            TokenKind::Word("if") => self.if_statement(),
            TokenKind::Word("while") => self.while_statement(),
            TokenKind::Word("for") => self.for_statement(),
            TokenKind::Word("function") => self.function_statement(),
            TokenKind::Word("local") => self.local_statement(),
            TokenKind::Word("return") => self.return_statement(),
            TokenKind::Word("do") => {
                self.advance();
                self.block();
                self.close("end", opening);
                Kind::Do
            }
            TokenKind::Word("repeat") => {
                let scope = self.enter_scope();
                self.advance();
                self.unscoped_block();
                self.close("until", opening);
                self.expression();
                self.leave_scope(scope);
                Kind::Repeat
            }
            TokenKind::Word("goto") => {
                self.advance();
                self.name(Kind::LabelName);
                Kind::Goto
            }
            TokenKind::Word("::") => {
                self.advance();
                self.name(Kind::LabelName);
                self.expect("::");
                Kind::Label
            }
            _ => return self.skip_stray_token(),
        };
        self.finish(kind, start);
    }

    /// Parses the condition of `if` or `while`, and tells which form follows. For the short one the condition starts
    /// with a bracket, opens no other once that is closed, and has a statement after it on the keyword's line.
    /// [syntax/short_if, syntax/if_with_brackets, syntax/short_if_goes_on, syntax/short_if_brackets]
    fn condition(&mut self) -> Form {
        let keyword = self.span();
        self.advance();
        let start = self.position();
        self.expression();
        if self.sees("then") || self.sees("do") || self.is_on_new_line() {
            return Form::Long;
        }
        let condition = self.tokens_since(start);
        let Some(rest) = after_brackets(condition) else { return Form::Long };
        let has_line_break = condition.iter().any(|token| token.starts_line);
        if rest.iter().any(|token| has_line_break || token.kind == TokenKind::Word("(")) {
            return Form::Long;
        }
        if has_line_break {
            let message = "PICO-8 0.2.7 does not accept a short form whose condition has a line break".to_owned();
            self.outdated.push(SyntaxError { span: keyword, message });
        }
        Form::Short
    }

    /// The rest of the line, or as much of it as belongs to the enclosing block. [syntax/short_if_closed_early]
    fn short_form(&mut self, body: fn(&mut Self)) {
        self.short_forms += 1;
        body(self);
        self.short_forms -= 1;
    }

    fn if_statement(&mut self) -> Kind {
        let opening = self.span();
        let form = self.condition();
        if form == Form::Short {
            self.short_form(Self::branches);
        } else {
            self.then();
            self.branches();
            self.close("end", opening);
        }
        Kind::If(form)
    }

    /// `do` may stand for `then`. [syntax/if_do]
    fn then(&mut self) {
        if self.sees("=") {
            self.error(self.span(), "`=` assigns: compare with `==`".to_owned());
        } else if !self.accept("do") {
            self.expect("then");
        }
    }

    fn branches(&mut self) {
        self.block();
        while self.accept("elseif") {
            self.expression();
            self.then();
            self.block();
        }
        if self.accept("else") {
            self.block();
        }
    }

    fn while_statement(&mut self) -> Kind {
        let opening = self.span();
        let form = self.condition();
        if form == Form::Short {
            self.short_form(Self::block);
        } else {
            self.expect("do");
            self.block();
            self.close("end", opening);
        }
        Kind::While(form)
    }

    fn for_statement(&mut self) -> Kind {
        let (start, opening, scope) = (self.mark(), self.span(), self.enter_scope());
        self.advance();
        self.name(Kind::Declaration);
        let kind = if self.accept("=") {
            self.expression();
            self.expect(",");
            self.expression();
            if self.accept(",") {
                self.expression();
            }
            Kind::NumericFor
        } else {
            self.more_declarations();
            if !self.accept("in") {
                self.expected("`=` or `in`");
            }
            self.expression_list();
            Kind::GenericFor
        };
        self.declare(start);
        self.expect("do");
        self.unscoped_block();
        self.close("end", opening);
        self.leave_scope(scope);
        kind
    }

    fn more_declarations(&mut self) {
        while self.accept(",") {
            self.name(Kind::Declaration);
        }
    }

    fn function_statement(&mut self) -> Kind {
        let opening = self.span();
        self.advance();
        let target = self.mark();
        self.variable("a name");
        let mut is_method = false;
        while !is_method && (self.sees(".") || self.sees(":")) {
            is_method = self.sees(":");
            self.advance();
            self.name(Kind::Key);
            self.finish(Kind::Field, target);
        }
        self.function_body(self.mark(), opening, is_method);
        Kind::FunctionStatement
    }

    fn local_statement(&mut self) -> Kind {
        let start = self.mark();
        self.advance();
        let opening = self.span();
        let is_function = self.accept("function");
        self.name(Kind::Declaration);
        if is_function {
            self.declare(start);
            self.function_body(self.mark(), opening, false);
            return Kind::LocalFunction;
        }
        let mut kind = Kind::Local;
        if let (TokenKind::Compound(word), (_, Kind::Declaration)) = (self.peek(), self.last_node()) {
            let message = format!("PICO-8 0.2.7 does not accept `{word}=` after `local`");
            self.outdated.push(SyntaxError { span: self.span(), message });
            let operation = self.reread_name();
            self.advance();
            self.expression();
            self.finish(Kind::Binary, operation);
            kind = Kind::LocalCompound;
        } else {
            self.more_declarations();
            if self.accept("=") {
                self.stored_values();
            }
        }
        self.declare(start);
        kind
    }

    fn return_statement(&mut self) -> Kind {
        self.advance();
        if !self.ends_block() && !self.sees(";") {
            self.expression_list();
        }
        self.accept(";");
        if !self.ends_block() {
            self.expected("the end of the block after `return`");
        }
        Kind::Return
    }

    fn call_or_assignment(&mut self) {
        let start = self.mark();
        self.suffixed();
        if let TokenKind::Compound(_) = self.peek() {
            self.check_target();
            self.advance();
            self.expression();
            self.finish(Kind::Compound, start);
        } else if self.sees("=") || self.sees(",") {
            self.assignment(start);
        } else if !matches!(self.last_node(), (_, Kind::Call | Kind::MethodCall)) {
            self.expected("`=` or a call's `(`");
        }
    }

    /// The rest of one whose first target has been read.
    fn assignment(&mut self, start: Mark) {
        self.check_target();
        while self.accept(",") {
            self.suffixed();
            self.check_target();
        }
        let (last_target, _) = self.last_node();
        self.expect("=");
        self.stored_values();
        self.finish(Kind::Assign { last_target }, start);
    }

    fn check_target(&mut self) {
        if !matches!(self.last_node(), (_, Kind::Name(_) | Kind::Field | Kind::Index)) {
            self.error(self.last_span(), "only a variable or a field can be assigned to".to_owned());
        }
    }

    fn stored_values(&mut self) {
        self.stored_value();
        if self.accept(",") {
            self.expression_list();
        }
    }
}

/// What follows the pair of round brackets that `tokens` start with, if they do.
fn after_brackets(tokens: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    let closing = tokens.iter().position(|token| {
        depth += i32::from(token.kind == TokenKind::Word("(")) - i32::from(token.kind == TokenKind::Word(")"));
        depth == 0
    })?;
    (closing > 0).then(|| &tokens[closing + 1..])
}
