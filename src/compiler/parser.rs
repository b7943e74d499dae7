//! The parser's state: its steps over tokens, the nodes that it has made, and the locals in scope. The rules of the
//! grammar are in `statements` and `expressions`.
//!
//! A rule never fails. It notes an error, makes a [`Kind::Missing`] for what it lacks, and goes on.

use std::ops::Range;

use super::SyntaxError;
use super::lexer::Lexed;
use super::token::{Token, TokenKind};
use super::tree::{Binding, Kind, NodeData, NodeId, Tree};
use crate::spec::p8scii;

/// Blocks and brackets inside one another. Lua itself stops at 200.
const MAX_NESTING: usize = 190;
/// In scope at once, over all enclosing functions. Each may have 200.
const MAX_LOCALS: usize = 1000;

pub fn parse(code: &[u8], Lexed { tokens, strings, errors }: Lexed) -> Tree {
    let nodes = Vec::with_capacity(tokens.len());
    let mut parser = Parser { code, tokens: &tokens, nodes, errors, ..Parser::default() };
    parser.chunk();
    let Parser { nodes, errors, outdated, .. } = parser;
    Tree { code: code.to_vec(), tokens, strings, nodes, errors, outdated }
}

/// Where a node starts.
#[derive(Clone, Copy)]
pub struct Mark {
    token: usize,
    /// How many nodes were waiting for a parent. Those that come after them are its children.
    orphans: usize,
}

/// An operator whose last operand is being read.
pub struct Operation {
    pub kind: Kind,
    pub start: Mark,
    pub priority: u8,
}

#[derive(Default)]
pub struct Parser<'a> {
    code: &'a [u8],
    tokens: &'a [Token],
    at: usize,
    nesting: usize,
    nodes: Vec<NodeData>,
    /// The nodes that have no parent yet.
    orphans: Vec<NodeId>,
    /// The locals in scope, outermost first, with their declarations.
    locals: Vec<(&'a [u8], NodeId)>,
    /// How many of those belong to enclosing functions.
    pub(super) outer_locals: usize,
    pub(super) operations: Vec<Operation>,
    /// How many short forms the end of this line will close.
    pub(super) short_forms: usize,
    /// The first block whose `end` stands further left than it does: the likeliest to lack its own.
    misaligned: Option<Range<usize>>,
    errors: Vec<SyntaxError>,
    /// No whole statement has been read since the last error, so that another would only be its echo.
    pub(super) is_recovering: bool,
    /// Where the last error was met, in tokens.
    pub(super) error_position: usize,
    /// Places that only older versions of PICO-8 accept.
    pub(super) outdated: Vec<SyntaxError>,
}

impl<'a> Parser<'a> {
    pub(super) fn peek(&self) -> TokenKind {
        let token = &self.tokens[self.at];
        if token.starts_line && self.short_forms > 0 { TokenKind::EndOfLine } else { token.kind }
    }

    pub(super) fn peek_second(&self) -> TokenKind {
        self.tokens.get(self.at + 1).map_or(TokenKind::EndOfCode, |token| token.kind)
    }

    pub(super) fn is_on_new_line(&self) -> bool {
        self.tokens[self.at].starts_line
    }

    /// The index of the next token.
    pub(super) fn position(&self) -> usize {
        self.at
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.tokens[self.at].span.clone()
    }

    pub(super) fn last_span(&self) -> Range<usize> {
        self.tokens[self.at.saturating_sub(1)].span.clone()
    }

    pub(super) fn tokens_since(&self, position: usize) -> &'a [Token] {
        &self.tokens[position..self.at]
    }

    pub(super) fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    pub(super) fn sees(&self, word: &str) -> bool {
        matches!(self.peek(), TokenKind::Word(next) if next == word)
    }

    pub(super) fn accept(&mut self, word: &str) -> bool {
        let is_next = self.sees(word);
        self.at += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, word: &str) {
        if !self.accept(word) {
            self.expected(&format!("`{word}`"));
        }
    }

    /// Expects the word that closes what the token at `opening` began.
    pub(super) fn close(&mut self, word: &str, opening: Range<usize>) {
        if self.sees(word) {
            if word == "end"
                && self.misaligned.is_none()
                && self.is_on_new_line()
                && self.indent(self.span().start) < self.indent(opening.start)
            {
                self.misaligned = Some(opening);
            }
            return self.advance();
        }
        let is_last = self.peek() == TokenKind::EndOfCode;
        let opening = self.misaligned.clone().filter(|_| is_last && word == "end").unwrap_or(opening);
        let opener = p8scii::to_unicode(&self.code[opening.clone()]);
        if is_last {
            self.error(opening, format!("this `{opener}` has no `{word}`"));
        } else {
            self.expected(&format!("`{word}` to close `{opener}`"));
        }
    }

    /// Of the line that `offset` is on, if that is near its start.
    fn indent(&self, offset: usize) -> Option<usize> {
        const REACH: usize = 200;
        let before = &self.code[offset.saturating_sub(REACH)..offset];
        let line = &before
            [before.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1).or((offset <= REACH).then_some(0))?..];
        Some(line.iter().take_while(|byte| byte.is_ascii_whitespace()).count())
    }

    pub(super) fn error(&mut self, span: Range<usize>, message: String) {
        if !self.is_recovering {
            self.errors.push(SyntaxError { span, message });
        }
        (self.is_recovering, self.error_position) = (true, self.at);
    }

    pub(super) fn expected(&mut self, what: &str) {
        let (span, found) = match self.peek() {
            TokenKind::EndOfLine => {
                (self.last_span(), "the end of the line, which closes a short `if`, `while` or `?`".into())
            }
            TokenKind::EndOfCode => (self.last_span(), "the end of the code".into()),
            TokenKind::Text(_) => (self.span(), "a string".into()),
            _ => (self.span(), format!("`{}`", p8scii::to_unicode(&self.code[self.span()]))),
        };
        self.error(span, format!("expected {what}, found {found}"));
    }

    /// Notes that a limit has been passed, and leaves the rest of the code unread.
    fn give_up(&mut self, span: Range<usize>, message: String) {
        self.error(span, message);
        self.at = self.tokens.len() - 1;
        self.error_position = self.at;
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { token: self.at, orphans: self.orphans.len() }
    }

    /// Makes a node of the tokens and the nodes since `start`.
    pub(super) fn finish(&mut self, kind: Kind, start: Mark) {
        let id = NodeId(self.nodes.len() as u32);
        let mut first_child = NodeId::NONE;
        for &child in self.orphans[start.orphans..].iter().rev() {
            let data = &mut self.nodes[child.index()];
            (data.parent, data.next_sibling) = (id, first_child);
            first_child = child;
        }
        self.orphans.truncate(start.orphans);
        self.orphans.push(id);
        let tokens = start.token as u32..self.at as u32;
        self.nodes.push(NodeData { kind, tokens, parent: NodeId::NONE, first_child, next_sibling: NodeId::NONE });
    }

    /// Makes a node of the next token.
    pub(super) fn leaf(&mut self, kind: Kind) {
        let start = self.mark();
        self.advance();
        self.finish(kind, start);
    }

    pub(super) fn missing(&mut self, what: &str) {
        self.expected(what);
        self.finish(Kind::Missing, self.mark());
    }

    /// The node that was made last.
    pub(super) fn last_node(&self) -> (NodeId, Kind) {
        let index = self.nodes.len() - 1;
        (NodeId(index as u32), self.nodes[index].kind)
    }

    /// Makes a node of the name that must come next.
    pub(super) fn name(&mut self, kind: Kind) {
        if self.peek() == TokenKind::Name { self.leaf(kind) } else { self.missing("a name") }
    }

    /// Makes a node of the variable that must come next. `what` is said to be lacking if it does not.
    pub(super) fn variable(&mut self, what: &str) {
        if self.peek() == TokenKind::Name {
            self.leaf(self.resolve(&self.code[self.span()]));
        } else {
            self.missing(what);
        }
    }

    /// Makes a second node of the name that was just declared, for the variable that it meant until now.
    pub(super) fn reread_name(&mut self) -> Mark {
        let start = Mark { token: self.at - 1, orphans: self.orphans.len() };
        self.finish(self.resolve(&self.code[self.last_span()]), start);
        start
    }

    pub(super) fn resolve(&self, name: &[u8]) -> Kind {
        let mut binding = Binding::Global;
        for (index, &(local, declaration)) in self.locals.iter().enumerate().rev() {
            if local == name {
                let is_outer = index < self.outer_locals;
                return Kind::Name(if is_outer { Binding::Upvalue(declaration) } else { Binding::Local(declaration) });
            }
            if local == b"_ENV" && binding == Binding::Global {
                binding = Binding::EnvField(declaration);
            }
        }
        Kind::Name(binding)
    }

    /// Brings into scope the declarations that have been read since `start`.
    pub(super) fn declare(&mut self, start: Mark) {
        for &id in &self.orphans[start.orphans..] {
            let NodeData { kind, tokens, .. } = &self.nodes[id.index()];
            if *kind == Kind::Declaration {
                let written = &self.code[self.tokens[tokens.start as usize].span.clone()];
                self.locals.push((if tokens.is_empty() { b"self" } else { written }, id));
            }
        }
        if self.locals.len() > MAX_LOCALS {
            self.give_up(self.last_span(), "too many local variables".to_owned());
        }
    }

    /// Goes a level deeper, until [`Self::unnest`].
    pub(super) fn nest(&mut self) {
        if self.nesting == MAX_NESTING {
            self.give_up(self.span(), format!("blocks and brackets are nested more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
    }

    pub(super) fn unnest(&mut self) {
        self.nesting -= 1;
    }

    /// Starts a scope, which ends when the result is given to [`Self::leave_scope`].
    pub(super) fn enter_scope(&mut self) -> usize {
        self.nest();
        self.locals.len()
    }

    pub(super) fn leave_scope(&mut self, scope: usize) {
        self.locals.truncate(scope);
        self.unnest();
    }
}
