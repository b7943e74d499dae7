//! The calls that a game makes whatever the player does.

use std::collections::{HashMap, HashSet};

use super::Variables;
use crate::compiler::{Access, Binding, Kind, Node, NodeId, Syntax, Tree, Visit};
use crate::studio::reference::CALLBACKS;

/// Calls are followed no deeper than this.
const DEEPEST: usize = 32;

/// What each such call calls, by the end of the first frame.
pub fn certain_callees<'a>(tree: &'a Tree, variables: &Variables<'a>) -> HashSet<NodeId> {
    let mut run = Run { variables, callees: HashSet::new(), outcomes: HashMap::new() };
    let setters =
        tree.nodes().filter(|node| node.kind() == Kind::Name(Binding::Global) && node.access() == Access::Assign);
    let is_unconditional = |node: &Node| node.parent().and_then(Node::parent) == Some(tree.root());
    let setters: Vec<_> = setters.filter(is_unconditional).collect();
    let callbacks =
        CALLBACKS.iter().filter_map(|(name, _)| setters.iter().find(|setter| setter.name() == name.as_bytes()));
    let has_both_rates =
        ["_update", "_update60"].iter().all(|name| setters.iter().any(|it| it.name() == name.as_bytes()));
    let callbacks = callbacks.filter(|setter| !has_both_rates || setter.name() != b"_update");
    for body in [tree.root()].into_iter().chain(callbacks.filter_map(|&setter| body_of(variables.resolve(setter)))) {
        if !run.comes_back(body, true, 0) {
            break;
        }
    }
    run.callees
}

struct Run<'a, 'v> {
    variables: &'v Variables<'a>,
    callees: HashSet<NodeId>,
    /// What [`Self::comes_back`] has found for a body, by whether that was certain to run.
    outcomes: HashMap<(NodeId, bool), bool>,
}

impl<'a> Run<'a, '_> {
    /// Goes through a function's body, and tells whether it can be expected to return.
    fn comes_back(&mut self, body: Node<'a>, is_certain: bool, depth: usize) -> bool {
        if let Some(&known) = self.outcomes.get(&(body.id(), is_certain)) {
            return known;
        }
        // A function that calls itself meets this.
        self.outcomes.insert((body.id(), is_certain), false);
        let outcome = depth < DEEPEST && self.go_through(body, is_certain, depth);
        self.outcomes.insert((body.id(), is_certain), outcome);
        outcome
    }

    fn go_through(&mut self, body: Node<'a>, mut is_certain: bool, depth: usize) -> bool {
        // The outermost node that may be skipped, and the outermost function that is only being defined.
        let (mut branch, mut inner) = (None, None);
        for visit in body.walk() {
            let node = match visit {
                Visit::Enter(node) => {
                    inner = inner.or((node.kind() == Kind::Function).then_some(node));
                    branch = branch.or((inner.is_none() && node != body && may_be_skipped(node)).then_some(node));
                    continue;
                }
                Visit::Leave(node) if inner.is_some() => {
                    inner.take_if(|inner| *inner == node);
                    continue;
                }
                Visit::Leave(node) => node,
            };
            match (node.kind(), node.first_child()) {
                (Kind::Call, Some(callee)) if !self.call(callee, is_certain && branch.is_none(), depth) => {
                    return false;
                }
                (Kind::While(_) | Kind::Repeat | Kind::Goto, _) => return false,
                (Kind::Return, _) => is_certain = false,
                _ => {}
            }
            branch.take_if(|branch| *branch == node);
        }
        true
    }

    /// Tells whether the call can be expected to return.
    fn call(&mut self, callee: Node<'a>, is_certain: bool, depth: usize) -> bool {
        if is_certain {
            self.callees.insert(callee.id());
        }
        match body_of(self.variables.resolve(callee)) {
            Some(body) => self.comes_back(body, is_certain, depth + 1),
            None => !matches!(self.variables.unset_global(callee), Some(b"stop" | b"load" | b"run" | b"extcmd")),
        }
    }
}

fn body_of(function: Node<'_>) -> Option<Node<'_>> {
    if let Syntax::Function { body, .. } = function.syntax() { Some(body) } else { None }
}

/// Whether its parent may run without it.
fn may_be_skipped(node: Node) -> bool {
    let Some(parent) = node.parent().filter(|parent| parent.first_child() != Some(node)) else { return false };
    match parent.kind() {
        Kind::If(_) | Kind::While(_) | Kind::Repeat => true,
        Kind::NumericFor | Kind::GenericFor => node.kind() == Kind::Block,
        Kind::Binary => matches!(parent.syntax(), Syntax::Binary { operator: "and" | "or", .. }),
        _ => false,
    }
}
