//! Which names are local, and what the cart does with the others.

use std::collections::HashMap;
use std::ops::Range;

use super::outline::Notes;

/// What a cart does with one global name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The first place that reads it from the cart's real globals, and not through an `_ENV` of its own.
    pub first_read: Option<Range<usize>>,
    pub called: bool,
    pub assigned: bool,
}

pub type Globals = HashMap<Vec<u8>, Usage>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Call,
    Assign,
}

#[derive(Default)]
pub struct Scopes<'a> {
    locals: Vec<&'a [u8]>,
    globals: HashMap<&'a [u8], Usage>,
    /// Only while an outline is being made.
    pub(super) notes: Option<Notes>,
}

impl<'a> Scopes<'a> {
    pub fn declare(&mut self, name: &'a [u8]) {
        self.locals.push(name);
    }

    /// The count of locals in scope, which [`Self::leave`] goes back to.
    pub fn depth(&self) -> usize {
        self.locals.len()
    }

    pub fn leave(&mut self, depth: usize, at: usize) {
        if let Some(notes) = &mut self.notes {
            notes.leave(depth, at);
        }
        self.locals.truncate(depth);
    }

    pub fn access(&mut self, name: &'a [u8], span: Range<usize>, access: Access) {
        let depth = self.locals.iter().rposition(|&local| local == name);
        if let Some(notes) = &mut self.notes {
            notes.access(span.start, depth, access);
        }
        if depth.is_some() {
            return;
        }
        let usage = self.globals.entry(name).or_default();
        usage.assigned |= access == Access::Assign;
        usage.called |= access == Access::Call;
        if access != Access::Assign && usage.first_read.is_none() && !self.locals.contains(&&b"_ENV"[..]) {
            usage.first_read = Some(span);
        }
    }

    pub fn into_globals(self) -> Globals {
        self.globals.into_iter().map(|(name, usage)| (name.to_vec(), usage)).collect()
    }
}
