//! What each stretch of the code is, for an editor to colour.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Project, function_named_by, is_set, whole};
use crate::compiler::{Access, Binding, Kind, Lexeme, Node};
use crate::lua::api;
use crate::studio::check::Variables;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Comment,
    String,
    Number,
    Operator,
    Function,
    Method,
    Variable,
    Parameter,
    Property,
    Label,
}

#[derive(Clone, Debug)]
pub struct Highlight {
    /// It is all on one line.
    pub span: Range<usize>,
    pub class: Class,
    pub is_declaration: bool,
    pub is_built_in: bool,
    pub is_global: bool,
}

impl Highlight {
    fn plain(class: Class, span: Range<usize>) -> Self {
        Self { span, class, is_declaration: false, is_built_in: false, is_global: false }
    }
}

impl Project {
    /// In the order of the code. Brackets and separators have none.
    pub fn highlights(&self) -> Vec<Highlight> {
        let (code, names) = (self.tree.code(), self.highlighted_names());
        let mut highlights = Vec::new();
        for (lexeme, span) in self.tree.lexemes() {
            let class = match (lexeme, &code[span.clone()]) {
                (Lexeme::Name, _) | (Lexeme::Punctuation, b"?") => {
                    highlights.extend(names.get(&span.start).cloned());
                    continue;
                }
                (Lexeme::Punctuation, b"(" | b")" | b"[" | b"]" | b"{" | b"}" | b"," | b";" | b"." | b":" | b"::") => {
                    continue;
                }
                (Lexeme::Punctuation, _) => Class::Operator,
                (Lexeme::Keyword, _) => Class::Keyword,
                (Lexeme::Number, _) => Class::Number,
                (Lexeme::String, _) => Class::String,
                (Lexeme::Gap, _) => Class::Comment,
            };
            let mut start = span.start;
            for line in code[span].split(|&byte| matches!(byte, b'\n' | b'\r')) {
                let (indent, length) = (line.len() - line.trim_ascii_start().len(), line.trim_ascii().len());
                if length > 0 {
                    highlights.push(Highlight::plain(class, start + indent..start + indent + length));
                }
                start += line.len() + 1;
            }
        }
        highlights
    }

    /// By where each starts.
    fn highlighted_names(&self) -> HashMap<usize, Highlight> {
        let variables = Variables::of(&self.tree);
        let functions: HashSet<_> = api::functions().map(|function| function.name().as_bytes()).collect();
        let highlight = |name: Node| {
            let unset = variables.unset_global(name).filter(|_| name.kind() != Kind::Key);
            let is_api = unset.is_some_and(|global| functions.contains(global));
            let is_glyph = unset.is_some_and(|global| api::glyph_constants().any(|(glyph, _)| global == [glyph]));
            let is_defined = function_named_by(name).is_some();
            let is_called = whole(name).access() == Access::Call;
            let is_parameter = name.declaration().and_then(Node::parent).is_some_and(|it| it.kind() == Kind::Function);
            let is_field = matches!(name.kind(), Kind::Key | Kind::Name(Binding::EnvField(_))) && !is_api && !is_glyph;
            let is_method = name.kind() == Kind::Key && name.parent().is_some_and(|it| it.kind() == Kind::MethodCall);
            let class = match name.kind() {
                Kind::LabelName => Class::Label,
                _ if is_field && (is_defined || is_called || is_method) => Class::Method,
                _ if is_field => Class::Property,
                _ if is_parameter => Class::Parameter,
                _ if is_api || is_defined || is_called || variables.resolve(name).kind() == Kind::Function => {
                    Class::Function
                }
                _ => Class::Variable,
            };
            Highlight {
                is_declaration: is_defined || name.kind() == Kind::Declaration || class == Class::Label && is_set(name),
                is_built_in: (is_api || is_glyph) && unset == Some(name.name()),
                is_global: name.kind() == Kind::Name(Binding::Global),
                ..Highlight::plain(class, name.span())
            }
        };
        let written = self.names().filter(|name| name.kind() != Kind::Literal && !name.span().is_empty());
        written.map(|name| (name.span().start, highlight(name))).collect()
    }
}
