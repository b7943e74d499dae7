//! Calls of the collision functions: what each argument is for, and those that cannot be right.

use std::collections::HashSet;

use super::{Checker, Severity, Variables};
use crate::compiler::{Kind, Node, Nodes, Syntax, Tree, Value};
use crate::lua::api::{self, Function};
use crate::spec::hitbox::Hitboxes;
use crate::spec::p8scii;
use crate::studio::reference::{MODES, RULES};

/// What an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An object, or a list of them.
    Table,
    Number,
    Mode,
    Rules,
    BoxName,
    Any,
}

struct Parameter {
    name: &'static str,
    role: Role,
    is_optional: bool,
}

pub struct CollisionCall<'a> {
    node: Node<'a>,
    function: &'static Function,
    arguments: Nodes<'a>,
    /// Of the form of the function that these arguments choose.
    parameters: Vec<Parameter>,
}

impl<'a> CollisionCall<'a> {
    /// Every call of a collision function, by its name or by a variable that can be nothing else.
    pub fn all(tree: &'a Tree, variables: &Variables<'a>) -> Vec<Self> {
        let ours: Vec<_> = api::functions().filter(|function| function.is_ours()).collect();
        let calls = tree.nodes().filter_map(|node| {
            let Syntax::Call { callee, arguments } = node.syntax() else { return None };
            let name = variables.unset_global(callee)?;
            let function = *ours.iter().find(|function| function.name().as_bytes() == name)?;
            let value_at = |position| arguments.clone().nth(position).map(|argument| variables.resolve(argument));
            let mut names: Vec<_> = function.signature[name.len()..].trim_matches(['(', ')']).split(',').collect();
            match function.name() {
                "hbmove" if value_at(3).is_some_and(|it| it.kind() == Kind::Table) => {
                    drop(names.splice(3.., ["rules"]))
                }
                "hbpairs" if value_at(1).is_some_and(|it| it.as_string().is_some()) => drop(names.remove(1)),
                _ => {}
            }
            let parameters = names.into_iter().map(|written| Parameter::of(function, written)).collect();
            Some(Self { node, function, arguments, parameters })
        });
        calls.collect()
    }

    /// Each argument that has a parameter, with what it is for.
    fn roles(&self) -> impl Iterator<Item = (Node<'a>, Role)> {
        self.arguments.clone().zip(self.parameters.iter().map(|parameter| parameter.role))
    }
}

impl Parameter {
    fn of(function: &Function, written: &'static str) -> Self {
        let name = written.trim_matches(['[', ']']);
        let role = match name {
            "a" | "b" | "as" | "bs" | "list" => Role::Table,
            "mode" => Role::Mode,
            "rules" => Role::Rules,
            "name" => Role::BoxName,
            // `hbmove` also takes rules for its flags, and `hbget` an object for its sprite.
            "solid" | "colour" => Role::Any,
            "n" if function.name() == "hbget" => Role::Any,
            _ => Role::Number,
        };
        Self { name, role, is_optional: written != name }
    }
}

/// The names that the cart and its calls of `hbset` give to boxes, and whether those are all that there can be.
pub fn box_names<'a>(
    boxes: &'a Hitboxes,
    calls: &[CollisionCall<'a>],
    variables: &Variables<'a>,
) -> (Vec<&'a [u8]>, bool) {
    let mut names: Vec<_> = boxes.described().flat_map(|(_, boxes)| boxes.all_named()).map(|(name, _)| name).collect();
    let mut are_all = true;
    for call in calls.iter().filter(|call| call.function.name() == "hbset") {
        if let Value::Of(argument, _) = call.arguments.clone().value_at(5) {
            for name in variables.alternatives(argument) {
                are_all &= name.kind() == Kind::Literal;
                names.extend(name.as_string());
            }
        }
    }
    (names, are_all)
}

/// Each expression that may be an argument of these calls or an object's `hb`, with what it is for.
pub fn values_with_roles<'a>(
    tree: &'a Tree,
    calls: &[CollisionCall<'a>],
    variables: &Variables<'a>,
) -> Vec<(Node<'a>, Role)> {
    let boxes = tree.nodes().filter_map(stored_box).map(|value| (value, Role::BoxName));
    let places = calls.iter().flat_map(CollisionCall::roles).chain(boxes);
    places.flat_map(|(node, role)| variables.alternatives(node).into_iter().map(move |value| (value, role))).collect()
}

/// What this node stores in an object's `hb`, if it is the key of an entry or a field that is assigned.
fn stored_box(node: Node<'_>) -> Option<Node<'_>> {
    let key = node.as_field().map(|(_, key)| key).or(node.as_key());
    match key.filter(|&key| key == b"hb").and_then(|_| node.stored_value())? {
        Value::Of(value, _) => Some(value),
        Value::Absent => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_collision(&mut self) {
        if !api::functions().any(|it| it.is_ours() && self.game.wants(it.name(), it.availability)) {
            return;
        }
        let calls = CollisionCall::all(self.tree, self.variables);
        let mut rule_tables = HashSet::new();
        for call in &calls {
            self.check_count(call);
            for (argument, parameter) in call.arguments.clone().zip(&call.parameters) {
                for value in self.variables.alternatives(argument) {
                    self.check_argument(call, parameter, argument, value);
                    rule_tables
                        .extend((parameter.role == Role::Rules && value.kind() == Kind::Table).then(|| value.id()));
                }
            }
        }
        for node in self.tree.nodes() {
            let is_rules = |table: Node<'a>| rule_tables.contains(&self.variables.resolve(table).id());
            match (node.syntax(), node.parent().filter(|parent| parent.kind() == Kind::Table)) {
                (Syntax::Index { table, key }, _) if node.access().is_write() && is_rules(table) => {
                    self.check_rule(key)
                }
                (Syntax::Entry { key, .. }, Some(table)) if is_rules(table) => self.check_rule(key),
                (_, Some(table)) if is_rules(table) && !node.is_multiple() && table.first_child() == Some(node) => {
                    let message = "this is a list, where a table of rules is expected: write `{list=objects}`";
                    self.report(Severity::Error, table, message.to_owned());
                }
                _ => {}
            }
        }
        self.check_box_names(&calls);
    }

    fn check_count(&mut self, call: &CollisionCall<'a>) {
        let name = call.function.name();
        let is_absent = |position| call.arguments.clone().value_at(position) == Value::Absent;
        let mut parameters = call.parameters.iter().enumerate();
        if let Some((_, lacking)) = parameters.find(|&(position, it)| !it.is_optional && is_absent(position)) {
            let message = format!("this call has no `{}`: it is `{}`", lacking.name, call.function.signature);
            self.report(Severity::Error, call.node, message);
        }
        let mut extra = call.arguments.clone().skip(call.parameters.len());
        if let Some(extra) = extra.find(|it| !it.is_multiple() && !matches!(it.syntax(), Syntax::Nil)) {
            self.report(Severity::Warning, extra, format!("`{name}` ignores this argument"));
        }
    }

    /// `value` is one of the expressions that `argument` may stand for.
    fn check_argument(&mut self, call: &CollisionCall, parameter: &Parameter, argument: Node<'a>, value: Node<'a>) {
        let found = match (value.syntax(), parameter.role) {
            (Syntax::String(mode), Role::Mode) => {
                let modes = MODES.map(|(mode, _)| mode.as_bytes());
                if !modes.contains(&mode) {
                    let message = format!("`{}` is not a mode: there are \"screen\" and \"pixel\"", shown(mode));
                    self.findings.push(self.finding(Severity::Error, value, message).suggesting(value, &modes));
                }
                return;
            }
            (_, Role::Any)
            | (Syntax::Table(_), Role::Table | Role::Rules)
            | (Syntax::Number(_) | Syntax::String(_), Role::Number | Role::BoxName) => return,
            (Syntax::Nil, _) if value == argument && !parameter.is_optional => "nil",
            (Syntax::Boolean(true), _) => "a boolean",
            (Syntax::Number(_), _) => "a number",
            (Syntax::String(_), _) => "a string",
            (Syntax::Table(_), _) => "a table",
            (Syntax::Function { .. }, _) => "a function",
            _ => return,
        };
        let wanted = match parameter.role {
            Role::Number => "a number",
            Role::Mode | Role::BoxName => "a string",
            _ => "a table",
        };
        let message =
            format!("`{}` takes {wanted} for `{}`, and this is {found}", call.function.name(), parameter.name);
        // Something that is not seen here may set a variable, or keep an alternative from being chosen.
        self.report(if value == argument { Severity::Error } else { Severity::Warning }, argument, message);
    }

    fn check_rule(&mut self, key: Node<'a>) {
        let rules = RULES.map(|(rule, _)| rule.as_bytes());
        // A table of rules may be a class.
        if let Some(name) = key.as_key().filter(|name| !rules.contains(name) && !name.starts_with(b"__")) {
            let message = format!("`{}` is not a rule", shown(name));
            let mut finding = self.finding(Severity::Error, key, message).suggesting(key, &rules);
            finding
                .diagnostic
                .help
                .get_or_insert_with(|| format!("there are {}", RULES.map(|(rule, _)| rule).join(", ")));
            self.findings.push(finding);
        }
    }

    /// An object whose box has a name that no sprite knows hits nothing, and says nothing of it.
    fn check_box_names(&mut self, calls: &[CollisionCall<'a>]) {
        let (known, true) = box_names(&self.game.cart.hitboxes, calls, self.variables) else { return };
        let values = values_with_roles(self.tree, calls, self.variables);
        for (value, _) in values.into_iter().filter(|&(_, role)| role == Role::BoxName) {
            let Some(name) = value.as_string().filter(|name| !known.contains(name)) else { continue };
            let message = format!("no sprite has a box called `{}`", shown(name));
            self.findings.push(self.finding(Severity::Warning, value, message).suggesting(value, &known));
        }
    }
}

fn shown(text: &[u8]) -> String {
    p8scii::to_unicode(text).escape_debug().to_string()
}
