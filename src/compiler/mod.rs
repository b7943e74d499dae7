//! From PICO-8's dialect to the Lua that the VM loads, with a source map, a token count and the cart's use of
//! global names.

mod emitter;
mod expressions;
mod lexer;
mod outline;
mod parser;
mod scope;
mod statements;
mod token;

use std::ops::Range;

pub use emitter::SourceMap;
pub use outline::{Definition, Meaning, Mention, Outline};
pub use scope::{Globals, Usage};
pub use token::{KEYWORDS, Kind};

/// A mistake, and where it is in the code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Starts with an empty line, which is left for the VM's header.
    pub lua: Vec<u8>,
    pub map: SourceMap,
    pub globals: Globals,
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

/// Reads P8SCII code as PICO-8 0.2.7 does, and as older versions did only where that fails.
pub fn compile(code: &[u8]) -> Result<Program, SyntaxError> {
    compile_as(code, Dialect::Current).or_else(|error| {
        let mut program = compile_as(code, Dialect::Old).map_err(|_| error.clone())?;
        let message = "PICO-8 0.2.7 ends a long comment at its first `]]`, and cannot read this".to_owned();
        program.outdated.push(SyntaxError { message, ..error });
        Ok(program)
    })
}

fn compile_as(code: &[u8], dialect: Dialect) -> Result<Program, SyntaxError> {
    let lexed = lexer::lex(code, dialect)?;
    let mut parser = parser::Parser::new(code, &lexed);
    parser.chunk()?;
    Ok(Program {
        lua: parser.out.lua,
        map: parser.out.map,
        globals: parser.scopes.into_globals(),
        tokens: token::count(&lexed.tokens),
        outdated: parser.outdated,
    })
}
