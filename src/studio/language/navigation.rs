//! Definitions, references and the list of symbols.

use std::collections::HashSet;
use std::ops::Range;

use super::{Project, Sort, function_named_by, is_set, whole};
use crate::compiler::{Binding, Kind, Node};
use crate::lua::api::{self, Availability};
use crate::spec::p8scii;
use crate::studio::flow::{key_name, key_span};

pub struct Symbol {
    pub name: String,
    pub sort: Sort,
    pub name_span: Range<usize>,
    pub span: Range<usize>,
    /// What a function adds to the count. Those of tests add nothing.
    pub tokens: Option<usize>,
}

impl Project {
    /// The names that mean the same as this one, where the tree alone tells. The rest are keys of tables.
    pub(super) fn lexical_kin<'a>(&'a self, name: Node<'a>) -> Option<Vec<Node<'a>>> {
        let namesakes = self.names().filter(|&other| key_name(other) == key_name(name));
        let is_free = |it: &Node| matches!(it.kind(), Kind::Name(Binding::Global | Binding::EnvField(_)));
        if let Some(declaration) = name.declaration() {
            Some(namesakes.filter(|other| other.declaration() == Some(declaration)).collect())
        } else if name.kind() == Kind::LabelName {
            let label = label_of(name);
            Some(namesakes.filter(|&other| other.kind() == Kind::LabelName && label_of(other) == label).collect())
        } else if is_free(&name) && (is_local_of_console(name.name()) || !self.uses_env()) {
            Some(namesakes.filter(is_free).collect())
        } else {
            None
        }
    }

    /// The names that mean the same as this one. Where its tables are not known, a key may mean any of its name.
    fn kin<'a>(&'a self, name: Node<'a>) -> Vec<Node<'a>> {
        self.lexical_kin(name).unwrap_or_else(|| {
            if self.flow().is_complete() && self.flow().is_live(name) {
                return self.flow().related(&self.tree, key_name(name), &[name]).places;
            }
            let is_key = |it: &Node| it.declaration().is_none() && it.kind() != Kind::LabelName;
            let is_bare = |it: Node| matches!(it.kind(), Kind::Name(_));
            let may_be_meant = |it: &Node| is_bare(name) || it.kind() != Kind::Name(Binding::Global);
            self.names().filter(|&it| key_name(it) == key_name(name)).filter(is_key).filter(may_be_meant).collect()
        })
    }

    /// A local's declaration; else the functions that are defined under the name; else where it is first set.
    pub(super) fn origins<'a>(&'a self, name: Node<'a>) -> Vec<Node<'a>> {
        if let Some(declaration) = name.declaration() {
            return vec![declaration];
        }
        let settings = self.kin(name).into_iter().filter(|&it| is_set(it));
        let (functions, others): (Vec<_>, Vec<_>) = settings.partition(|&it| function_named_by(it).is_some());
        if functions.is_empty() { others.into_iter().take(1).collect() } else { functions }
    }

    pub fn definitions(&self, offset: usize) -> Vec<Range<usize>> {
        self.name_at(offset).into_iter().flat_map(|name| self.origins(name)).filter_map(key_span).collect()
    }

    pub fn references(&self, offset: usize) -> Vec<Range<usize>> {
        let kin = self.name_at(offset).into_iter().flat_map(|name| self.kin(name));
        kin.filter_map(key_span).filter(|span| !span.is_empty()).collect()
    }

    /// The functions that have names, each global where it is first set, and the locals of the top level, in order.
    pub fn symbols(&self) -> Vec<Symbol> {
        let (mut symbols, mut globals) = (Vec::new(), HashSet::new());
        for name in self.names().filter(|&name| is_set(name)) {
            let is_new_global = name.kind() == Kind::Name(Binding::Global) && globals.insert(name.name());
            let (text, name_span) = (p8scii::to_unicode(whole(name).text()), name.span());
            if let Some(function) = function_named_by(name) {
                let definition = definition_of(function);
                let span = definition.span().start.min(whole(name).span().start)..function.span().end;
                let tokens = (!self.is_in_tests(name)).then(|| definition.token_count());
                symbols.push(Symbol { name: text, sort: Sort::Function, name_span, span, tokens });
            } else if is_new_global || name.is_top_level_local() {
                symbols.push(Symbol { name: text, sort: Sort::Variable, span: name.span(), name_span, tokens: None });
            }
        }
        symbols
    }
}

/// A function with its name, unless the statement that it is in sets other things too.
pub(super) fn definition_of(function: Node<'_>) -> Node<'_> {
    function.parent().filter(|parent| parent.children().count() == 2).unwrap_or(function)
}

/// Whether the console declares this name as a local before the cart's code, so that no `_ENV` is asked for it.
fn is_local_of_console(name: &[u8]) -> bool {
    name == b"_ENV" || api::functions().any(|it| it.availability == Availability::Local && it.name().as_bytes() == name)
}

/// The name in the label that a `goto` leads to, or in the label itself.
fn label_of(name: Node<'_>) -> Node<'_> {
    let blocks = name.ancestors().take_while(|it| it.kind() != Kind::Function);
    let labels = blocks.flat_map(Node::children).filter(|it| it.kind() == Kind::Label);
    labels.filter_map(Node::first_child).find(|label| label.name() == name.name()).unwrap_or(name)
}
