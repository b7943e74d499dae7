//! From PICO-8's dialect to a syntax tree, and from that to the Lua that the VM loads, with a source map, a token
//! count and the cart's use of global names.

mod emitter;
mod expressions;
mod globals;
mod lexer;
mod parser;
mod statements;
#[cfg(any(test, feature = "cli"))]
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod tree;

use std::ops::Range;

pub use emitter::SourceMap;
pub use globals::Globals;
pub use tree::Tree;
#[cfg(any(test, feature = "cli"))]
pub use {
    lexer::{is_in_name, is_name},
    syntax::{Lexeme, Syntax, Value},
    token::KEYWORDS,
    tree::{Access, Binding, Kind, Node, NodeId, Nodes, Visit},
};

/// A mistake, and where it is in the code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the studio counts tokens and warns"))]
pub struct Program {
    /// Starts with an empty line, which is left for the VM's header.
    pub lua: Vec<u8>,
    pub map: SourceMap,
    pub globals: Globals,
    /// Those that are written as keys of `_ENV`.
    pub keyed_globals: Globals,
    /// As PICO-8 counts them.
    pub tokens: usize,
    /// What older versions of PICO-8 accepted and 0.2.7 does not.
    pub outdated: Vec<SyntaxError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Current,
    /// Long comments nest.
    Old,
}

/// Compiles P8SCII code.
pub fn compile(code: &[u8]) -> Result<Program, SyntaxError> {
    Program::of(&Tree::parse(code))
}

impl Program {
    /// Fails with the tree's first error.
    pub fn of(tree: &Tree) -> Result<Self, SyntaxError> {
        if let Some(error) = tree.errors.first() {
            return Err(error.clone());
        }
        let (lua, map) = emitter::emit(tree);
        let (globals, keyed_globals) = globals::globals(tree);
        let (tokens, outdated) = (tree.root().token_count(), tree.outdated.clone());
        Ok(Self { lua, map, globals, keyed_globals, tokens, outdated })
    }
}
