//! What a cart does with the names that it does not declare.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::tree::{Access, Binding, Kind, Node, Tree};

/// What a cart does with one global name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The first place that reads it from the cart's real globals, and not through an `_ENV` of its own.
    pub first_read: Option<Range<usize>>,
    pub called: bool,
    pub assigned: bool,
}

pub type Globals = HashMap<Vec<u8>, Usage>;

const ENV: &[u8] = b"_ENV";

/// Those that are written as plain names, and those that are written as keys of `_ENV`.
pub fn globals(tree: &Tree) -> (Globals, Globals) {
    let (mut plain, mut uses_env) = (Globals::new(), false);
    for node in tree.nodes() {
        let Kind::Name(binding) = node.kind() else { continue };
        uses_env |= node.name() == ENV;
        if matches!(binding, Binding::Global | Binding::EnvField(_)) {
            note(&mut plain, node.name(), node, binding == Binding::Global);
        }
    }
    let keyed = if uses_env { keyed_globals(tree, &plain) } else { Globals::new() };
    (plain, keyed)
}

/// `_ENV.name`, `_ENV["name"]` and `rawget(_ENV,"name")`, and the same of a variable that is set to `_ENV`.
fn keyed_globals(tree: &Tree, plain: &Globals) -> Globals {
    let names = || tree.nodes().filter(|node| matches!(node.kind(), Kind::Name(_)));
    let aliases: HashSet<&[u8]> = names().filter(|node| node.name() == ENV).filter_map(receiver).chain([ENV]).collect();
    let (mut keyed, mut reads_any, mut writes_any) = (Globals::new(), false, false);
    for (key, is_write) in names().filter(|node| aliases.contains(node.name())).filter_map(key_into) {
        match key.as_key() {
            Some(name) => keyed.entry(name.to_vec()).or_default().assigned |= is_write,
            None if is_write => writes_any = true,
            None => reads_any = true,
        }
    }
    for node in tree.nodes() {
        // With `_ENV[key]`, any string may name a global.
        if let Some(string) = node.as_string().filter(|_| reads_any && !writes_any) {
            keyed.entry(string.to_vec()).or_default();
        }
        // A name that is only read under an object's `_ENV` is the field that the cart sets on its objects.
        if let Some(field) = assigned_field(node)
            && plain.get(field).is_some_and(|usage| usage.first_read.is_none())
        {
            keyed.entry(field.to_vec()).or_default().assigned = true;
        }
    }
    keyed
}

/// The name of the variable that a statement gives this value to.
fn receiver(value: Node<'_>) -> Option<&[u8]> {
    let statement = value.parent().filter(|parent| matches!(parent.kind(), Kind::Local | Kind::Assign { .. }))?;
    let is_target = |node: &Node| node.access() == Access::Assign;
    let mut pairs = statement.children().take_while(is_target).zip(statement.children().skip_while(is_target));
    pairs.find(|&(_, given)| given == value).map(|(target, _)| target.name())
}

/// The key with which this table is read or written here, and whether it is written.
fn key_into(table: Node<'_>) -> Option<(Node<'_>, bool)> {
    let (parent, key) = (table.parent()?, table.next_sibling()?);
    let first = parent.first_child()?;
    match (parent.kind(), first.text()) {
        (Kind::Field | Kind::Index, _) => Some((key, parent.access().is_write())),
        (Kind::Call, name @ (b"rawget" | b"rawset")) if first.next_sibling() == Some(table) => {
            Some((key, name == b"rawset"))
        }
        _ => None,
    }
}

/// The name in `a.name=1` or `{name=1}`.
fn assigned_field(node: Node<'_>) -> Option<&[u8]> {
    match node.kind() {
        Kind::Entry => node.first_child()?.as_key(),
        _ => node.as_field().filter(|_| node.access().is_write()).map(|(_, name)| name),
    }
}

fn note(globals: &mut Globals, name: &[u8], place: Node, is_real: bool) {
    let usage = match globals.get_mut(name) {
        Some(usage) => usage,
        None => globals.entry(name.to_vec()).or_default(),
    };
    let access = place.access();
    usage.assigned |= access.is_write();
    usage.called |= access == Access::Call;
    if is_real && access != Access::Assign && usage.first_read.is_none() {
        usage.first_read = Some(place.span());
    }
}
