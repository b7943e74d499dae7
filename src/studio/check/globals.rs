//! Globals that are read, and that nothing sets.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::certainty::certain_callees;
use super::{Checker, Severity};
use crate::compiler::{Access, Binding, Kind, Node};
use crate::lua::api;
use crate::spec::p8scii;
use crate::studio::flow::{Effort, Flow};
use crate::studio::reference;

/// Looking for near names takes long enough to be worth a limit.
const MOST_SUGGESTIONS: usize = 100;

impl Checker<'_> {
    /// Each is reported once. It is an error only if the game cannot help calling it: many games test for a function
    /// before they call it, or keep one that they no longer use.
    pub(super) fn check_globals(&mut self) {
        let (tree, globals) = (self.tree, &self.game.program.globals);
        let glyphs: Vec<[u8; 1]> = api::glyph_constants().map(|(glyph, _)| [glyph]).collect();
        let mut known: Vec<&[u8]> = glyphs.iter().map(|glyph| &glyph[..]).collect();
        known.extend(reference::functions().map(|function| function.name().as_bytes()));
        known.extend(globals.iter().filter(|(_, usage)| usage.assigned).map(|(name, _)| &name[..]));
        known.push(b"_ENV");
        known.sort_unstable();

        let mut unknown: BTreeMap<&[u8], Vec<Node>> = BTreeMap::new();
        for node in tree.nodes().filter(|node| node.kind() == Kind::Name(Binding::Global)) {
            if known.binary_search(&node.name()).is_err() {
                unknown.entry(node.name()).or_default().push(node);
            }
        }
        let mut unknown: Vec<_> = unknown.into_values().collect();
        unknown.sort_by_key(|reads| reads[0].id());
        // Such a cart can make globals that no line assigns.
        if globals.contains_key(&b"_ENV"[..]) {
            let flow = LazyCell::new(|| Flow::of(tree, usize::MAX, Effort::Quick));
            unknown.retain(|reads| !flow.may_be_set(tree, reads[0]));
        }

        let certain = LazyCell::new(|| certain_callees(tree, self.variables));
        for (position, reads) in unknown.into_iter().enumerate() {
            let fatal = reads.iter().find(|read| read.access() == Access::Call && certain.contains(&read.id()));
            let (read, severity) = fatal.map_or((reads[0], Severity::Warning), |&call| (call, Severity::Error));
            let verb = if read.access() == Access::Call { "called" } else { "read" };
            let message = format!("`{}` is {verb} but never set", p8scii::to_unicode(read.name()));
            let candidates = if position < MOST_SUGGESTIONS { &known[..] } else { &[] };
            let finding = self.finding(severity, read, message).suggesting(read, candidates);
            self.findings.push(finding);
        }
    }
}
