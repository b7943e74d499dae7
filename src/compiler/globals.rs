//! What a cart does with the names that it does not declare.

use std::collections::HashMap;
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

/// Those that are written as plain names, and those that are written as `_ENV.name` or `_ENV["name"]`.
pub fn globals(tree: &Tree) -> (Globals, Globals) {
    let (mut plain, mut keyed) = Default::default();
    for node in tree.nodes() {
        let Kind::Name(binding) = node.kind() else { continue };
        let (name, is_real) = (node.name(), binding == Binding::Global);
        if matches!(binding, Binding::Global | Binding::EnvField(_)) {
            note(&mut plain, name, node, is_real);
        }
        if name == b"_ENV"
            && let Some(field) = node.parent()
            && let Some((_, key)) = field.as_field()
        {
            note(&mut keyed, key, field, is_real);
        }
    }
    (plain, keyed)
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
