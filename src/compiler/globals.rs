//! What a cart does with the names that it does not declare.

use std::collections::{BTreeSet, HashMap};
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
    let (mut plain, mut envs) = (Globals::new(), Vec::new());
    for node in tree.nodes() {
        let Kind::Name(binding) = node.kind() else { continue };
        let name = node.name();
        if name == ENV {
            envs.push(node);
        }
        if matches!(binding, Binding::Global | Binding::EnvField(_)) {
            note(&mut plain, name, node, binding == Binding::Global);
        }
    }
    let keyed = if envs.is_empty() { Globals::new() } else { keyed_globals(tree, &plain, envs) };
    (plain, keyed)
}

/// `_ENV.name`, `_ENV["name"]` and `rawget(_ENV,"name")`, and the same of a variable that is set to `_ENV`.
/// `tables` are the places that name `_ENV` itself.
fn keyed_globals<'a>(tree: &'a Tree, plain: &Globals, mut tables: Vec<Node<'a>>) -> Globals {
    let aliases: BTreeSet<&[u8]> = tables.iter().copied().filter_map(receiver).filter(|&name| name != ENV).collect();
    if !aliases.is_empty() {
        tables
            .extend(tree.nodes().filter(|node| matches!(node.kind(), Kind::Name(_)) && aliases.contains(node.name())));
    }
    let (mut keyed, mut reads_any, mut writes_any) = (Globals::new(), false, false);
    for (key, is_write) in tables.into_iter().filter_map(key_into) {
        match key.as_key() {
            Some(name) => keyed.entry(name.to_vec()).or_default().assigned |= is_write,
            None if is_write => writes_any = true,
            None => reads_any = true,
        }
    }
    for node in tree.nodes() {
        // With `_ENV[key]`, any string may name a global.
        if reads_any
            && !writes_any
            && node.kind() == Kind::Literal
            && let Some(string) = node.as_string()
        {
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
        Kind::Field | Kind::Index if node.access().is_write() => node.as_field().map(|(_, name)| name),
        _ => None,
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
