//! Writes the Lua that the VM loads, a token to a line, so that each line number that Lua reports names one token
//! of the author's code.

use std::ops::Range;

use super::token::TokenKind;
use super::tree::{Form, Kind, Node, Tree, Visit};
use crate::spec::fix::Fix;

/// The way back from generated Lua to the cart's code.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// For each line from the second on. The first is the header.
    spans: Vec<Range<u32>>,
    /// The line of each `function` keyword, and what the author called that function.
    functions: Vec<(usize, Option<Vec<u8>>)>,
}

impl SourceMap {
    /// Whether this line is the cart's, and not one that the VM puts before or after it.
    pub fn covers(&self, line: usize) -> bool {
        (2..self.spans.len() + 2).contains(&line)
    }

    pub fn span(&self, line: usize) -> Range<usize> {
        let span = self.spans.get(line.saturating_sub(2)).or(self.spans.last());
        span.map_or(0..0, |span| span.start as usize..span.end as usize)
    }

    /// The tokens up to and including the one on `line`, nearest first.
    pub fn spans_back_from(&self, line: usize) -> impl Iterator<Item = Range<usize>> {
        (2..=line).rev().map(|line| self.span(line))
    }

    pub fn has_functions(&self) -> bool {
        !self.functions.is_empty()
    }

    /// In the order of the code.
    #[cfg(feature = "cli")]
    pub fn function_names(&self) -> impl Iterator<Item = &[u8]> {
        self.functions.iter().filter_map(|(_, name)| name.as_deref())
    }

    /// The name of the function that Lua says is defined on `line`.
    pub fn function_name(&self, line: usize) -> Option<&[u8]> {
        let before = &self.functions[..self.functions.partition_point(|(keyword, _)| *keyword <= line)];
        before.last()?.1.as_deref()
    }
}

/// The tree must have no errors.
pub fn emit(tree: &Tree) -> (Vec<u8>, SourceMap) {
    let map = SourceMap { spans: Vec::with_capacity(tree.tokens.len() * 9 / 8), functions: Vec::new() };
    let mut emitter = Emitter { tree, next_token: 0, lua: Vec::with_capacity(tree.code.len() * 2), map };
    for visit in tree.root().walk() {
        match visit {
            Visit::Enter(node) => emitter.enter(node),
            Visit::Leave(node) => emitter.leave(node),
        }
    }
    emitter.copy_up_to(tree.root().tokens().end);
    (emitter.lua, emitter.map)
}

/// Copies the author's tokens, and steps in at the nodes that Lua writes differently.
struct Emitter<'a> {
    tree: &'a Tree,
    /// The first token that has not been written.
    next_token: usize,
    lua: Vec<u8>,
    map: SourceMap,
}

impl Emitter<'_> {
    fn enter(&mut self, node: Node) {
        let start = node.tokens().start;
        match node.kind() {
            Kind::Function => self.function(node),
            Kind::Block => self.open_block(node),
            // The main loop follows the cart's code, and nothing may follow a bare `return`.
            Kind::Return if self.is_top_level(node) => self.insert_at(start, b"do"),
            Kind::Print => {
                // As a value it gives only its first result.
                if !is_statement(node) {
                    self.insert_at(start, b"(");
                }
                self.replace_at(start, b"print(");
            }
            // Older versions rewrote `x+=1` as text, so that `local x+=1` declares a new `x` from the outer one.
            Kind::LocalCompound => {
                let (name, operator) = (&self.tree.tokens[start + 1], &self.tree.tokens[start + 2]);
                let TokenKind::Compound(word) = operator.kind else { return };
                self.replace_at(start + 2, b"=");
                for lua in [&self.tree.code[name.span.clone()], spelling(word), b"("] {
                    self.write(lua);
                }
            }
            _ => {}
        }
    }

    fn leave(&mut self, node: Node) {
        let end = node.tokens().end;
        match node.kind() {
            Kind::If(Form::Short) | Kind::While(Form::Short) => self.insert_at(end, b"end"),
            Kind::Return if self.is_top_level(node) => self.insert_at(end, b"end"),
            Kind::Print => {
                self.insert_at(end, b")");
                self.write(if is_statement(node) { b";" } else { b")" });
            }
            Kind::LocalCompound => self.insert_at(end, b");"),
            _ => {}
        }
    }

    /// Writes the `then` or the `do` that a short form lacks, and `then` where the author has `do` for it.
    fn open_block(&mut self, block: Node) {
        let (start, Some(statement)) = (block.tokens().start, block.parent()) else { return };
        let is_first = statement.first_child().and_then(Node::next_sibling) == Some(block);
        match statement.kind() {
            Kind::While(Form::Short) => self.insert_at(start, b"do"),
            Kind::If(Form::Short) if is_first => self.insert_at(start, b"then"),
            Kind::If(_) if self.tree.tokens[start - 1].kind == TokenKind::Word("do") => {
                self.replace_at(start - 1, b"then");
            }
            _ => {}
        }
    }

    /// Notes the line of the function's keyword, and its name.
    fn function(&mut self, function: Node) {
        let keyword = match function.parent().map(|parent| (parent.kind(), parent.tokens().start)) {
            Some((Kind::FunctionStatement, start)) => start,
            Some((Kind::LocalFunction, start)) => start + 1,
            _ => function.tokens().start,
        };
        self.copy_up_to(keyword + 1);
        self.map.functions.push((self.map.spans.len() + 1, function.function_name().map(|name| name.text().to_vec())));
    }

    fn is_top_level(&self, statement: Node) -> bool {
        statement.parent() == Some(self.tree.root())
    }

    /// Writes something that the author did not, before this token.
    fn insert_at(&mut self, token: usize, lua: &[u8]) {
        self.copy_up_to(token);
        self.write(lua);
    }

    fn replace_at(&mut self, token: usize, lua: &[u8]) {
        self.copy_up_to(token);
        self.next_token += 1;
        self.write(lua);
    }

    fn copy_up_to(&mut self, end: usize) {
        let tree = self.tree;
        for token in &tree.tokens[self.next_token..end] {
            self.next_token += 1;
            match token.kind {
                TokenKind::Number(number) => self.number(number),
                TokenKind::Text(index) => self.string(&tree.strings[index]),
                TokenKind::Word(word) => self.write(spelling(word)),
                TokenKind::Compound(word) => {
                    self.write(b"!");
                    self.write(spelling(word));
                }
                _ => self.write(&tree.code[token.span.clone()]),
            }
        }
    }

    /// Starts a line, and credits it to the token that was passed last.
    fn write(&mut self, lua: &[u8]) {
        let span = &self.tree.tokens[self.next_token.saturating_sub(1)].span;
        self.lua.push(b'\n');
        self.lua.extend_from_slice(lua);
        self.map.spans.push(span.start as u32..span.end as u32);
    }

    /// In hexadecimal, with all four digits of the fraction.
    fn number(&mut self, number: Fix) {
        let bits = number.0 as u32;
        self.write(b"0x");
        for place in (0..(8 - bits.leading_zeros() / 4).max(5)).rev() {
            self.lua.push(b"0123456789abcdef"[(bits >> (4 * place) & 15) as usize]);
            if place == 4 {
                self.lua.push(b'.');
            }
        }
    }

    fn string(&mut self, text: &[u8]) {
        self.write(b"\"");
        for &byte in text {
            match byte {
                b'"' | b'\\' => self.lua.extend([b'\\', byte]),
                b'\n' => self.lua.extend(b"\\n"),
                b'\r' => self.lua.extend(b"\\r"),
                _ => self.lua.push(byte),
            }
        }
        self.lua.push(b'"');
    }
}

fn is_statement(node: Node) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == Kind::Block)
}

/// How the patched Lua spells a keyword or a piece of punctuation: see `vm/operators.h`.
fn spelling(word: &str) -> &[u8] {
    match word {
        "!=" => b"~=",
        "^^" => b"~",
        "<<" => b"\x01",
        ">>" => b"\x02",
        ">>>" => b"\x03",
        "<<>" => b"\x04",
        ">><" => b"\x05",
        _ => word.as_bytes(),
    }
}
