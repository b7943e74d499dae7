//! Whether a game sets a global before anything can read it. If so, it does not matter that the console gave it a value,
//! as it gives `t` and `time`.

use std::collections::HashSet;

use crate::compiler::{Access, Binding, Kind, Node, Syntax, Tree};
use crate::studio::check::Variables;

/// The built-in functions through which the game's own may come to run.
const CALLING_BACK: [&[u8]; 4] = [b"foreach", b"coresume", b"setmetatable", b"menuitem"];
/// How many calls deep the assignment is looked for.
const DEEPEST: usize = 3;

/// Follows the top level and then `_init`. The code must not use `_ENV`.
pub fn is_set_before_it_is_read(tree: &Tree, name: &[u8]) -> bool {
    let start = Start { name, variables: Variables::of(tree) };
    let init = tree.root().children().filter_map(Node::first_child).find(|&target| is_assigned(target, b"_init"));
    let init = init.and_then(|target| start.body_of(target));
    start.sets_first(&mut tree.root().children().chain(init.into_iter().flat_map(Node::children)), 0)
}

struct Start<'a> {
    name: &'a [u8],
    variables: Variables<'a>,
}

impl<'a> Start<'a> {
    fn sets_first(&self, statements: &mut dyn Iterator<Item = Node<'a>>, depth: usize) -> bool {
        for statement in statements {
            if let Syntax::Call { callee, mut arguments } = statement.syntax()
                && let Some(body) = self.body_of(callee).filter(|_| depth < DEEPEST)
                && !arguments.any(|argument| self.may_read(argument))
                && self.sets_first(&mut body.children(), depth + 1)
            {
                return true;
            }
            let may_jump = evaluated(statement).any(|node| matches!(node.kind(), Kind::Return | Kind::Goto));
            if may_jump || self.may_read(statement) {
                return false;
            }
            if statement.children().any(|target| is_assigned(target, self.name)) {
                return true;
            }
        }
        false
    }

    /// Whether this code, or any that it calls, may read the name.
    fn may_read(&self, code: Node<'a>) -> bool {
        let (mut waiting, mut seen) = (vec![code], HashSet::new());
        while let Some(code) = waiting.pop() {
            for node in evaluated(code) {
                let is_harmless = match node.syntax() {
                    Syntax::Name(Binding::Global) => node.name() != self.name || node.access() == Access::Assign,
                    Syntax::MethodCall { .. } => false,
                    Syntax::Call { callee, .. } => {
                        let body = self.body_of(callee);
                        waiting.extend(body.filter(|body| seen.insert(body.id())));
                        body.is_some()
                            || self.variables.unset_global(callee).is_some_and(|it| !CALLING_BACK.contains(&it))
                    }
                    Syntax::GenericFor { mut values, .. } => {
                        let maker =
                            values.next().filter(|value| value.kind() == Kind::Call).and_then(Node::first_child);
                        matches!(
                            maker.and_then(|it| self.variables.unset_global(it)),
                            Some(b"all" | b"pairs" | b"ipairs")
                        )
                    }
                    _ => true,
                };
                if !is_harmless {
                    return true;
                }
            }
        }
        false
    }

    fn body_of(&self, function: Node<'a>) -> Option<Node<'a>> {
        if let Syntax::Function { body, .. } = self.variables.resolve(function).syntax() { Some(body) } else { None }
    }
}

fn is_assigned(node: Node, global: &[u8]) -> bool {
    node.kind() == Kind::Name(Binding::Global) && node.name() == global && node.access() == Access::Assign
}

/// A node and all that it holds, but for the insides of functions.
fn evaluated(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut waiting = vec![code];
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        waiting.extend(node.children().filter(|_| node.kind() != Kind::Function));
        Some(node)
    })
}
