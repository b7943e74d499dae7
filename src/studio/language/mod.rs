//! The answers of the language server. They go by offsets in a game's whole code, and [`Texts`] turns those into places
//! in the author's files. Nothing here knows the protocol.

mod completion;
mod explanation;
mod first_use;
mod highlighting;
mod navigation;
mod places;
mod rename;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

pub use completion::Sort;
pub use explanation::{Explanation, Markup};
pub use highlighting::{Class, Highlight};
pub use navigation::Symbol;
pub use places::{Encoding, Position, Stretch, Texts};
pub use rename::{Refusal, Rename};

use super::flow::{Effort, Flow, key_span};
use crate::compiler::{Kind, Node, Syntax, Tree, Value};
use crate::spec::source::Source;

/// A game's code with its includes and then its tests, mistakes and all.
pub struct Project {
    source: Source,
    tree: Tree,
    /// The length of the game's own code.
    game_length: usize,
    /// Only some questions need it, and it takes far longer than parsing.
    flow: OnceCell<Flow>,
    thorough_flow: OnceCell<Flow>,
}

impl Project {
    pub fn new(mut source: Source, tests: &[Source]) -> Self {
        let game_length = source.text().len();
        // Each file of tests sees the game's locals, and not those of another.
        for test in tests {
            for part in [&Source::new("", b"do"), test, &Source::new("", b"end")] {
                source.extend(part);
            }
        }
        Self::parse(source, game_length)
    }

    fn parse(source: Source, game_length: usize) -> Self {
        Self {
            tree: Tree::parse(source.text()),
            source,
            game_length,
            flow: OnceCell::new(),
            thorough_flow: OnceCell::new(),
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// As PICO-8 counts them, without the tests.
    pub fn tokens(&self) -> usize {
        self.tree.root().children().filter(|&statement| !self.is_in_tests(statement)).map(Node::token_count).sum()
    }

    fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::of(&self.tree, self.game_length, Effort::Quick))
    }

    fn thorough_flow(&self) -> &Flow {
        if self.flow().is_complete() {
            return self.flow();
        }
        self.thorough_flow.get_or_init(|| Flow::of(&self.tree, self.game_length, Effort::Thorough))
    }

    /// If not, its globals can be reached only by their names.
    fn uses_env(&self) -> bool {
        self.names().any(|name| name.name() == b"_ENV")
    }

    fn is_in_tests(&self, node: Node) -> bool {
        node.span().start > self.game_length
    }

    /// Every variable, key and label, in the order of the code.
    fn names(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.nodes().filter(|&node| key_span(node).is_some())
    }

    /// The one of [`Self::names`] that an offset is in, or just after.
    fn name_at(&self, offset: usize) -> Option<Node<'_>> {
        let near = [offset, offset.saturating_sub(1)].map(|offset| self.tree.node_at(offset));
        near.into_iter().find(|&node| key_span(node).is_some())
    }

    /// Whether a key is that of `game.step`, or of whatever else a test calls its argument.
    fn is_of_test_game(&self, key: Node) -> bool {
        let Some(parameter) = table_of(key).and_then(Node::declaration) else { return false };
        let function = parameter.parent().filter(|function| function.first_child() == Some(parameter));
        let is_of_test = function.and_then(Node::function_name).is_some_and(|name| name.text().starts_with(b"test_"));
        is_of_test || parameter.name() == b"game" && self.is_in_tests(parameter)
    }
}

/// The `a` of `a.key`, `a["key"]` or `a:key()`.
fn table_of(key: Node<'_>) -> Option<Node<'_>> {
    match key.parent()?.syntax() {
        Syntax::Index { table, key: own } | Syntax::MethodCall { object: table, key: own, .. } if own == key => {
            Some(table)
        }
        _ => None,
    }
}

/// All of `a.key` for its key, and any other name itself.
fn whole(name: Node<'_>) -> Node<'_> {
    let field = name.parent().filter(|parent| parent.kind() != Kind::MethodCall && table_of(name).is_some());
    field.unwrap_or(name)
}

/// Whether a name is given a value here, or is a label that stands here.
fn is_set(name: Node) -> bool {
    let is_first_of =
        |parent: Node| matches!(parent.kind(), Kind::Entry | Kind::Label) && parent.first_child() == Some(name);
    whole(name).access().is_write() || !matches!(name.kind(), Kind::Name(_)) && name.parent().is_some_and(is_first_of)
}

/// The function that is defined under a name, if that is done here.
fn function_named_by(name: Node<'_>) -> Option<Node<'_>> {
    match is_set(name).then(|| whole(name).stored_value())?? {
        Value::Of(value, _) if value.kind() == Kind::Function => Some(value),
        _ => None,
    }
}
