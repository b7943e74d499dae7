//! The variables that are set just once, and so stand for one value.

use std::collections::HashMap;

use crate::compiler::{Kind, Node, NodeId, Syntax, Tree, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable<'a> {
    Local(NodeId),
    /// Or a field of some `_ENV`, which may be the global.
    Global(&'a [u8]),
}

impl<'a> Variable<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        match (node.declaration(), node.as_field()) {
            (Some(declaration), _) => Some(Self::Local(declaration.id())),
            (_, Some((table, key))) => (table.text() == b"_ENV").then_some(Self::Global(key)),
            _ => matches!(node.kind(), Kind::Name(_)).then(|| Self::Global(node.name())),
        }
    }
}

/// The value of each variable that is set, unless it is set more than once or to something that no node is.
pub struct Variables<'a>(HashMap<Variable<'a>, Option<Node<'a>>>);

impl<'a> Variables<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut values = HashMap::new();
        for target in tree.nodes().filter(|node| node.access().is_write()) {
            let Some(variable) = Variable::of(target) else { continue };
            values.entry(variable).and_modify(|value| *value = None).or_insert_with(|| match target.stored_value() {
                Some(Value::Of(value, 0)) => Some(value),
                _ => None,
            });
        }
        Self(values)
    }

    /// The expression that `node` stands for, which is itself unless it is such a variable.
    pub fn resolve(&self, mut node: Node<'a>) -> Node<'a> {
        /// Variables may be set to one another in a ring.
        const MOST_STEPS: usize = 8;
        for _ in 0..MOST_STEPS {
            node = node.without_parentheses();
            let Some(&Some(value)) = Variable::of(node).and_then(|variable| self.0.get(&variable)) else { break };
            node = value;
        }
        node
    }

    /// The expressions that `node` may stand for, as `a and b or c` does for `b` and `c`.
    pub fn alternatives(&self, node: Node<'a>) -> Vec<Node<'a>> {
        const MOST_STEPS: usize = 32;
        let (mut found, mut waiting) = (Vec::new(), vec![node]);
        for _ in 0..MOST_STEPS {
            let Some(node) = waiting.pop().map(|node| self.resolve(node)) else { break };
            match node.syntax() {
                Syntax::Binary { operator: "and", right, .. } => waiting.push(right),
                Syntax::Binary { operator: "or", left, right } => waiting.extend([right, left]),
                _ => found.push(node),
            }
        }
        found.extend(waiting);
        found
    }

    /// The name of the global that `node` stands for, if the code never sets it.
    pub fn unset_global(&self, node: Node<'a>) -> Option<&'a [u8]> {
        match Variable::of(self.resolve(node))? {
            variable @ Variable::Global(name) if !self.0.contains_key(&variable) => Some(name),
            _ => None,
        }
    }
}
